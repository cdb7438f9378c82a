// This decodes a JPEG's Huffman codes in parallel, as Weißenberger and Schmidt (2021) describe.
// A thread for each chunk guesses that a block begins at the chunk's first bit. Huffman codes soon fall back
// into step, so the thread's state at the end of the chunk is often right even after a wrong guess. The
// thread then starts again from the state in which the chunk before it ended, until no state changes. Prefix
// sums then tell each chunk its first block and its DC values.
#pragma once

#include "core/atomics.h"
#include "jpeg/format.h"

namespace kernelcam {

// Holds what a decoder knows between two symbols. It is packed into a word, so that threads can pass it on
// atomically.
struct ScanState {
    int bit;         // This counts from the start of the chunk.
    int block;       // This counts within the MCU.
    int coefficient; // This counts in zigzag order.

    KERNELCAM_HOST_DEVICE unsigned packed() const { return bit << 16 | block << 8 | coefficient; }
    KERNELCAM_HOST_DEVICE static ScanState of(unsigned word)
    {
        return {static_cast<int>(word >> 16), static_cast<int>(word >> 8 & 255),
                static_cast<int>(word & 255)};
    }
};

// Counts the blocks that end in some chunks, and sums the DC differences there. A wrong guess may make these
// numbers wrap round.
struct alignas(16) Tally {
    unsigned blocks = 0;
    unsigned luma = 0;
    unsigned blue = 0;
    unsigned red = 0;

    KERNELCAM_HOST_DEVICE void add(const Tally& other, unsigned times = 1)
    {
        *this = {blocks + times * other.blocks, luma + times * other.luma, blue + times * other.blue,
                 red + times * other.red};
    }
};

struct ChunkStates {
    // This is the state that the chunk was last decoded from, plus one. So 0 means that it has not been
    // decoded.
    unsigned entry;
    unsigned exit;
};

struct Chunk {
    int index;
    int segment;
    int firstOfSegment;
    int bitsLeft; // This counts from the chunk's start to the end of its segment.
};

// Threads set these to 1.
struct JpegVerdict {
    int isUnsettled;
    int isIrregular;
};

struct EntropyDecoder {
    static constexpr int fanOut = 32;
    static constexpr int chunkBits = 8 * chunkBytes;

    JpegGeometry geometry;
    const JpegTables* tables;
    const JpegSegment* segments;
    int segmentCount;
    int chunkCount;
    const std::uint32_t* words; // The first bit is the highest. One more chunk after the last may be read.
    ChunkStates* states;
    // These are the tallies of each chunk, of each 32 chunks, and of each 1024.
    std::array<Tally*, 3> tallies;
    std::int16_t* coefficients;
    JpegVerdict* verdict;

    KERNELCAM_HOST_DEVICE Chunk chunkAt(int index) const
    {
        int low = 0;
        for (int high = segmentCount; high - low > 1;) {
            const int middle = (low + high) / 2;
            (segments[middle].firstChunk <= index ? low : high) = middle;
        }
        const JpegSegment segment = segments[low];
        return {index, low, segment.firstChunk, 8 * segment.bytes - (index - segment.firstChunk) * chunkBits};
    }

    KERNELCAM_HOST_DEVICE unsigned entryOf(const Chunk& chunk) const
    {
        return chunk.index == chunk.firstOfSegment ? 0 : sharedLoad(states[chunk.index - 1].exit);
    }

    // Decodes the chunk, unless it has already been decoded from this state. Returns true if it now ends in a
    // different state.
    KERNELCAM_HOST_DEVICE bool settle(const Chunk& chunk, unsigned entry) const
    {
        ChunkStates& own = states[chunk.index];
        if (own.entry == entry + 1)
            return false;
        Tally tally;
        const unsigned exit = walk(chunk, entry, tally, [](int, int, bool) {});
        const bool hasChanged = exit != sharedLoad(own.exit);
        own.entry = entry + 1;
        sharedStore(own.exit, exit);
        tallies[0][chunk.index] = tally;
        return hasChanged;
    }

    KERNELCAM_HOST_DEVICE static void sumGroup(const Tally* from, int count, Tally* to, int group)
    {
        Tally sum;
        for (int i = group * fanOut; i < lesser((group + 1) * fanOut, count); ++i)
            sum.add(from[i]);
        to[group] = sum;
    }

    // Stores the chunk's coefficients. Whatever follows a segment's last block is padding.
    KERNELCAM_HOST_DEVICE void write(int index) const
    {
        const Chunk chunk = chunkAt(index);
        const unsigned entry = entryOf(chunk);
        if (states[index].entry != entry + 1) {
            sharedStore(verdict->isUnsettled, 1);
            return;
        }
        const unsigned blocksInSegment = geometry.restartInterval * geometry.blocksInMcu();
        const unsigned end = lesser<unsigned>((chunk.segment + 1) * blocksInSegment, geometry.blockCount());
        Tally tally{chunk.segment * blocksInSegment};
        tally.add(tallyBefore(index));
        tally.add(tallyBefore(chunk.firstOfSegment), -1U);
        bool isIrregular = false;
        walk(chunk, entry, tally, [&](int coefficient, int value, bool isValid) {
            if (tally.blocks >= end)
                return;
            isIrregular = isIrregular || !isValid || value != static_cast<std::int16_t>(value);
            if (isValid && value != 0)
                coefficients[std::size_t{tally.blocks} * blockValues + coefficient] =
                    static_cast<std::int16_t>(value);
        });
        if (isIrregular || (chunk.bitsLeft <= chunkBits && tally.blocks < end))
            sharedStore(verdict->isIrregular, 1);
    }

private:
    KERNELCAM_HOST_DEVICE Tally tallyBefore(int index) const
    {
        Tally sum;
        KERNELCAM_UNROLL
        for (int level = 0; level < 3; ++level) {
            for (int i = level == 2 ? 0 : index - index % fanOut; i < index; ++i)
                sum.add(tallies[level][i]);
            index /= fanOut;
        }
        return sum;
    }

    // Returns the code's length times 256, plus its symbol. The length is 17 if there is no such code.
    KERNELCAM_HOST_DEVICE static int lookUp(const HuffmanTable& table, unsigned bits)
    {
        if (const int found = table.quick[bits >> (32 - HuffmanTable::quickBits)])
            return found;
        int length = HuffmanTable::quickBits + 1;
        KERNELCAM_UNROLL
        for (int n = HuffmanTable::quickBits + 1; n <= HuffmanTable::longestCode; ++n)
            length += bits >> 16 >= table.limits[n] ? 1 : 0;
        if (length > HuffmanTable::longestCode)
            return length << 8;
        return length << 8 |
               table.symbols[(table.offsets[length] + static_cast<int>(bits >> (32 - length))) & 255];
    }

    // Calls `visit(coefficient, value, isValid)` for each symbol that starts in the chunk, and returns the
    // state after them. Every symbol takes at least one bit, so this ends whatever the data is.
    template <typename Visit>
    KERNELCAM_HOST_DEVICE unsigned walk(const Chunk& chunk, unsigned entry, Tally& tally, Visit visit) const
    {
        ScanState at = ScanState::of(entry);
        const std::uint32_t* next = words + chunk.index * (chunkBytes / 4);
        std::uint64_t window = std::uint64_t{next[0]} << 32 | next[1];
        std::uint32_t ahead = next[2]; // It is loaded early, so that no symbol waits for it.
        next += 3;
        while (at.bit < chunkBits) {
            const auto bits = static_cast<unsigned>(window << (at.bit & 31) >> 32);
            const bool isDc = at.coefficient == 0;
            const unsigned table = (isDc ? geometry.dcTables : geometry.acTables) >> at.block & 1;
            const int found = lookUp(tables->huffman[2 * table + (isDc ? 0 : 1)], bits);
            const int length = found >> 8;
            const int zeros = found >> 4 & 15;
            const int size = found & 15;
            const int end = at.bit + length + size;
            if (end > chunk.bitsLeft)
                return 0;
            if ((end ^ at.bit) >= 32) {
                window = window << 32 | ahead;
                ahead = *next++;
            }
            at.bit = end;

            // A value whose first bit is 0 is negative.
            const auto raw = static_cast<int>(bits << length >> 1 >> (31 - size));
            int value = 2 * raw >= 1 << size ? raw : raw + 1 - (1 << size);
            if (isDc) {
                const int component = geometry.componentOf(at.block);
                tally.add({0, component == 0 ? 1U : 0, component == 1 ? 1U : 0, component == 2 ? 1U : 0},
                          value);
                value = static_cast<int>(component == 0   ? tally.luma
                                         : component == 1 ? tally.blue
                                                          : tally.red);
            }
            const bool endsBlock = !isDc && size == 0 && zeros != 15;
            at.coefficient = endsBlock ? blockValues - 1 : at.coefficient + zeros;
            visit(at.coefficient, value, length <= HuffmanTable::longestCode && at.coefficient < blockValues);
            if (++at.coefficient >= blockValues) {
                at.coefficient = 0;
                at.block = at.block + 1 == geometry.blocksInMcu() ? 0 : at.block + 1;
                ++tally.blocks;
            }
        }
        at.bit -= chunkBits;
        return at.packed();
    }
};

} // namespace kernelcam
