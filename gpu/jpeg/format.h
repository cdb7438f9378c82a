#pragma once

#include "core/image_view.h"
#include <optional>
#include <span>
#include <vector>

namespace kernelcam {

// Finds the symbol with which some bits begin. Codes of up to `quickBits` are looked up directly.
struct HuffmanTable {
    static constexpr int quickBits = 10;
    static constexpr int longestCode = 16;

    // Each entry is the code's length times 256 plus its symbol, or 0 for a longer code.
    std::array<std::uint16_t, 1 << quickBits> quick;
    std::array<std::uint32_t, longestCode + 1>
        limits; // Sixteen bits below limits[n] begin with a code of up to n bits.
    std::array<std::int32_t, longestCode + 1>
        offsets; // A code of n bits plus offsets[n] is its place in `symbols`.
    std::array<std::uint8_t, 256> symbols;
};

inline constexpr int blockValues = 64;

struct JpegTables {
    std::array<HuffmanTable, 4> huffman; // Table n is at 2n for DC, and at 2n + 1 for AC.
    // Each component has one, in zigzag order.
    std::array<std::array<std::int32_t, blockValues>, 3> quantisers;
};

// Says how a picture is cut up. An MCU (minimum coded unit) has some 8x8 blocks of luma, and then one block
// of each chroma.
struct JpegGeometry {
    Size size;
    int components;
    Size sampling; // An MCU has this many luma blocks across and down.
    Size mcus;
    int restartInterval; // This counts MCUs. Without restart markers it is all of them.
    unsigned dcTables;   // Bit n is the number of the table for an MCU's block n.
    unsigned acTables;

    KERNELCAM_HOST_DEVICE int lumaBlocks() const { return sampling.width * sampling.height; }
    KERNELCAM_HOST_DEVICE int blocksInMcu() const { return lumaBlocks() + components - 1; }
    KERNELCAM_HOST_DEVICE int blockCount() const { return mcus.width * mcus.height * blocksInMcu(); }
    int segmentCount() const { return divideRoundingUp(mcus.width * mcus.height, restartInterval); }
    KERNELCAM_HOST_DEVICE int componentOf(int blockInMcu) const
    {
        return greater(blockInMcu - lumaBlocks() + 1, 0);
    }
};

struct JpegHeader {
    JpegGeometry geometry;
    JpegTables tables;
    std::span<const std::uint8_t> scan; // This is all that follows the header.
};

// Returns nothing unless this is a regular baseline JPEG in one scan: grey, or YCbCr at 4:4:4, 4:2:2 or
// 4:2:0.
std::optional<JpegHeader> readBaselineHeader(std::span<const std::uint8_t> jpeg);

// The coded data is decoded in chunks of this size, with a thread for each.
inline constexpr int chunkBytes = 64;

// A segment is the data of one restart interval. It starts at a chunk's first byte.
struct JpegSegment {
    int firstChunk;
    int bytes;
};

// Copies a scan without its markers and stuffed zeros, and returns its segments and then one more, which
// marks their end. It returns none if the markers are not those that the header calls for.
std::vector<JpegSegment> unstuffScan(const JpegHeader& header, std::uint8_t* to);
std::size_t roomToUnstuff(const JpegHeader& header);

} // namespace kernelcam
