#pragma once

#include "display/stage_state.h"
#include "record/recording_options.h"
#include "source/source.h"

namespace kernelcam {

enum class RecordFormat : std::uint8_t { Mp4, Matroska, Lossless, Take };

struct RecordingPreferences {
    RecordFormat format = RecordFormat::Mp4;
    Quality quality = Quality::Standard; // This applies to the two lossy formats.
    // This is empty for the visible views tiled, "each" for a file of each, or a view's name.
    std::string content{};
    BurnIn burnIn{};
    Path videosFolder{}; // If this or the next is empty, the user's usual folder is taken.
    Path picturesFolder{};
    std::string when{};  // If it names a table, a clip is kept only while that has rows.
    bool asShown = true; // The stage is recorded, in place of `content`.
    Size stageSize = usualStageSize;

    bool operator==(const RecordingPreferences&) const = default;
};

// Says which views are on screen.
struct Tiling {
    std::string workspace{};
    // There is an entry for each workspace in which views have been chosen.
    std::map<std::string, Views> tiles{};

    bool operator==(const Tiling&) const = default;
};

inline constexpr double smallestTextScale = 0.75;
inline constexpr double largestTextScale = 2;

struct SavedLayout {
    Tiling tiling{};
    std::vector<std::string> visitedWorkspaces{}; // Only workspaces that start with a preset are listed.
    std::string geometry{};                       // This is Qt's own format, in base 64.
    bool showsPanel = true;
    OverlayDetail overlay = OverlayDetail::Brief;
    double textScale = 1;
    bool docksArithmetic = false;

    bool operator==(const SavedLayout&) const = default;
};

inline constexpr int smallestCodeFont = 9;
inline constexpr int largestCodeFont = 48;

struct SavedCode {
    // A draft is text that has been typed and does not compile yet. Its key is its step's name and a digest
    // of that step's code.
    std::vector<std::pair<std::string, std::string>> drafts{};
    // These are digests of code that the user has written or agreed to, oldest first.
    std::vector<std::string> trusted{};
    // The user has opened or saved these files. No others are watched or written.
    std::vector<std::string> files{};
    int fontSize = 16;
    bool showsEditor = true;
    // This has a digest of each of those files, as it was when the window last read or wrote it.
    std::map<std::string, std::string> fileDigests{};
    // An exercise is known by the digest of its starter. These are the learner's answers, and those that
    // passed.
    std::map<std::string, std::string> answers{};
    std::vector<std::string> passed{};

    bool operator==(const SavedCode&) const = default;
};

// Holds what the window remembers between runs.
struct SavedState {
    std::string lastSource{}; // A camera is named by its id. This never holds a password.
    std::vector<std::string> recentFiles{};
    CameraMemories cameras{};
    RecordingPreferences recording{};
    bool loop = true;
    Chain chain{};
    SavedLayout layout{};
    SavedCode code{};

    bool operator==(const SavedState&) const = default;

    // Notes a source that has played.
    void remember(const SourceInfo& source);
};

// Returns a name that will open the source again from anywhere. There is none for a pipe, or if the name may
// hold a secret.
std::optional<std::string> rememberedName(const SourceInfo& source);

Path savedStatePath();

// Never fails: a damaged file is set aside, and `notice` then says so.
SavedState loadState(const Path& path, std::string& notice);

// The file is replaced atomically. Throws Error.
void saveState(const Path& path, const SavedState& state);

} // namespace kernelcam
