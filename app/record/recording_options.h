#pragma once

#include "chain/step.h"
#include "common/files.h"

#include <functional>
#include <map>

namespace kernelcam {

class FileClaims;
struct Soundtrack;

enum class Quality : std::uint8_t { Small, Standard, High, Lossless };
inline constexpr std::array<std::string_view, 4> qualityNames{"small", "standard", "high", "lossless"};

// Says what is drawn onto the recorded picture.
struct BurnIn {
    bool titles = false;
    bool timing = false;

    bool operator==(const BurnIn&) const = default;
};

enum class RecordingKind : std::uint8_t {
    Tiles,
    AsShown, // It holds the stage, has the size of `canvas`, and gets its results through a StageFeed.
    Take,
    Rows,
};

// Gives a longer name to each file of a batch whose own name another has too.
using SourceNames = std::map<std::string, std::string>;

struct RecordingOptions {
    // The ending picks the format. "{view}" asks for one file for each view, and "{step}" for one for each
    // table. "%04d" asks for an image for each frame, or with `when` a clip for each event. "{name}" stands
    // for the stem of `input`.
    Path path{};
    RecordingKind kind = RecordingKind::Tiles;
    // If this is empty, the visible views are recorded. For a table, these are the names of tables.
    Views views{};
    Quality quality = Quality::Standard;
    // This limits tiled views. If it is empty, the limit is 1920x1080 for lossy video, and there is none
    // otherwise.
    Size canvasLimit{};
    // Unless this is given, the recorder sets it when it first asks the engine for a rendering.
    Size canvas{};
    BurnIn burnIn{};
    IfExists ifExists = IfExists::Refuse;
    std::function<Path()> anotherPath{};  // If set, it is asked when `path` turns out to be taken.
    std::shared_ptr<FileClaims> claims{}; // If set, each file is claimed there before it is opened.

    // A live recording runs on the wall clock, and never holds up the picture. Any other keeps the source's
    // times, and drops nothing.
    bool live = true;

    Path input{};
    bool namesEachStill = false; // Each image of a folder is the input in its turn, and has its own files.
    double start = 0;            // This time in the source becomes time 0. A live recording does not use it.

    bool isSummary = false; // A table then has one row for each frame, which counts that frame's rows.
    std::shared_ptr<const SourceNames> sourceNames{};

    // If `when` names a table, frames are recorded only while that has rows, and for `pad` seconds around
    // that.
    std::string when{};
    double pad = 0;

    bool hasVoice = false;                     // It has a track for a microphone: see Recorder::hear().
    std::shared_ptr<const Soundtrack> voice{}; // The recorder sets this for its writers.

    // Tests replace this, to get a disk that fills.
    std::filesystem::space_info (*diskSpace)(const Path&, std::error_code&) = std::filesystem::space;

    bool isTake() const { return kind == RecordingKind::Take; }
    bool isTable() const { return kind == RecordingKind::Rows; }
    std::string flagName() const
    {
        return isTake()    ? "--take"
               : isSummary ? "--summary"
               : isTable() ? "--table"
               : live      ? "--record"
                           : "-o";
    }
};

} // namespace kernelcam
