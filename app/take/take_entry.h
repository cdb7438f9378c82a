#pragma once

#include "common/ffmpeg.h"
#include "take/recorded_call.h"

// A take attaches an entry to each video packet. docs/file-formats.md describes the format.
namespace kernelcam {

inline constexpr const char* takeVersionTag = "KERNELCAM_TAKE";
inline constexpr std::string_view takeVersion = "2";
inline constexpr std::array<std::string_view, 2> readableTakeVersions{"1", takeVersion};

using TakeBytes = std::vector<std::uint8_t>;

// Holds a frame without loss, and all that is needed to decode it.
struct CodedFrame {
    Layout layout;
    std::string codec{}; // This is "jpeg", "ffvhuff" or "ffv1".
    TakeBytes header{};
    TakeBytes data{};
};

// Describes an image that a step uses. Only the first frame that needs it holds its bytes.
struct StoredPicture {
    std::string name;
    std::int64_t storedAt; // This is that frame's time in milliseconds.
    TakeBytes png{};
};

struct TakeEntry {
    // This counts from 0. A take of version 1 has no numbers, and no checksums.
    std::optional<std::uint64_t> number;
    RecordedCall call;
    CodedFrame frame; // This has no data if the frame is in the packet itself.
    std::vector<StoredPicture> pictures;
};

void attachEntry(AVPacket& packet, std::uint64_t number, const RecordedCall& call, const CodedFrame& frame,
                 bool dataIsInPacket, const std::vector<StoredPicture>& pictures);

bool hasEntry(const AVPacket& packet);

// Throws Error if it is missing or damaged. Its checksum covers the packet's own bytes too.
TakeEntry readEntry(const AVPacket& packet);

} // namespace kernelcam
