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

struct TakeEntry {
    RecordedCall call;
    CodedFrame frame; // With no data when that is the packet's own.
};

void attachEntry(AVPacket& packet, const RecordedCall& call, const CodedFrame& frame, bool dataIsInPacket);

// Throws Error if it is missing or damaged.
TakeEntry readEntry(const AVPacket& packet);

} // namespace kernelcam
