#pragma once

#include "chain/step.h"
#include "common/files.h"

#include <functional>

namespace kernelcam {

class FileClaims;
struct Soundtrack;

enum class Quality : std::uint8_t { Small, Standard, High, Lossless };
inline constexpr std::array<std::string_view, 4> qualityNames{"small", "standard", "high", "lossless"};

// What is drawn onto the recorded picture.
struct BurnIn {
    bool titles = false;
    bool timing = false;

    bool operator==(const BurnIn&) const = default;
};

struct RecordingOptions {
    // Its ending picks the format. "{view}" asks for a file a view, "{step}" for a file a table, and "%04d"
    // for an image a frame, or with `when` for a clip an event. "{name}" stands for the stem of `input`.
    Path path{};
    bool isTake = false;
    bool isTable = false;
    Views views{}; // If empty, those that are visible. For a table, they are the names of tables.
    Quality quality = Quality::Standard;
    Size canvasLimit{}; // For tiled views. If empty, 1920x1080 for lossy video, and otherwise none.
    Size canvas{};      // Unless it is given, the recorder sets it once it has had the engine render for it.
    BurnIn burnIn{};
    IfExists ifExists = IfExists::Refuse;
    std::function<Path()> anotherPath{};  // If set, it is asked when `path` turns out to be taken.
    std::shared_ptr<FileClaims> claims{}; // If set, each file is claimed there before it is opened.

    // Live, it runs on the wall clock and never holds up the picture. Otherwise it keeps the
    // source's times, and drops nothing.
    bool live = true;

    Path input{};
    bool namesEachStill = false; // Each image of a folder is the input in its turn, and has its own files.
    double start = 0;            // The source's time that becomes time 0. It is not for a live recording.

    // If `when` names a table, frames are recorded only while that has rows, and for `pad` seconds around
    // that.
    std::string when{};
    double pad = 0;

    bool asShown =
        false; // It holds the stage, at the size of `canvas`, and gets its results through a StageFeed.
    bool hasVoice = false;                     // It has a track for a microphone: see Recorder::hear().
    std::shared_ptr<const Soundtrack> voice{}; // The recorder sets this for its writers.

    // Replaced by tests, to have a disk that fills.
    std::filesystem::space_info (*diskSpace)(const Path&, std::error_code&) = std::filesystem::space;

    std::string flagName() const
    {
        return isTake ? "--take" : isTable ? "--table" : live ? "--record" : "-o";
    }
};

} // namespace kernelcam
