#pragma once

#include "common/ffmpeg.h"
#include "take/recorded_call.h"

// What a take attaches to each video packet. docs/file-formats.md describes the format.
namespace kernelcam {

inline constexpr const char* takeVersionTag = "KERNELCAM_TAKE";
inline constexpr std::string_view takeVersion = "2";
inline constexpr std::array<std::string_view, 2> readableTakeVersions{"1", takeVersion};

using Bytes = std::vector<std::uint8_t>;

// A frame without loss, and all that is needed to decode it.
struct CodedFrame {
    Layout layout;
    std::string codec{}; // "jpeg", "ffvhuff" or "ffv1".
    Bytes header{};
    Bytes data{};
};

// An image that a step uses. Only the first frame that needs it holds its bytes.
struct StoredPicture {
    std::string name;
    std::int64_t storedAt; // That frame's time in milliseconds.
    Bytes png{};
};

struct TakeEntry {
    std::optional<std::uint64_t> number; // From 0. A take of version 1 has none, and no checksums.
    RecordedCall call;
    CodedFrame frame; // With no data when that is the packet's own.
    std::vector<StoredPicture> pictures;
};

void attachEntry(AVPacket& packet, std::uint64_t number, const RecordedCall& call, const CodedFrame& frame,
                 bool dataIsInPacket, const std::vector<StoredPicture>& pictures);

bool hasEntry(const AVPacket& packet);

// Throws Error if it is missing or damaged. Its checksum covers the packet's own bytes too.
TakeEntry readEntry(const AVPacket& packet);

} // namespace kernelcam
