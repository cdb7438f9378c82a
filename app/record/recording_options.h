#pragma once

#include "chain/step.h"
#include "common/files.h"

#include <functional>

namespace kernelcam {

class FileClaims;

enum class Quality : std::uint8_t { Small, Standard, High, Lossless };
inline constexpr std::array<std::string_view, 4> qualityNames{"small", "standard", "high", "lossless"};

// What is drawn onto the recorded picture.
struct BurnIn {
    bool titles = false;
    bool timing = false;

    bool operator==(const BurnIn&) const = default;
};

struct RecordingOptions {
    // Its ending picks the format. "{view}" asks for a file a view, and "%04d" for an image a frame.
    Path path{};
    bool isTake = false;
    Views views{}; // If empty, those that are visible.
    Quality quality = Quality::Standard;
    Size canvasLimit{}; // For tiled views. If empty, 1920x1080 for lossy video, and otherwise none.
    BurnIn burnIn{};
    IfExists ifExists = IfExists::Refuse;
    std::function<Path()> anotherPath{};  // If set, it is asked when `path` turns out to be taken.
    std::shared_ptr<FileClaims> claims{}; // If set, each file is claimed there before it is opened.

    // Live, it runs on the wall clock and never holds up the picture. Otherwise it keeps the
    // source's times, and drops nothing.
    bool live = true;

    // Replaced by tests, to have a disk that fills.
    std::filesystem::space_info (*diskSpace)(const Path&, std::error_code&) = std::filesystem::space;

    std::string flagName() const { return isTake ? "--take" : live ? "--record" : "-o"; }
};

} // namespace kernelcam
