#pragma once

#include "display/stage_state.h"
#include "record/recording_options.h"
#include "source/source.h"

namespace kernelcam {

enum class RecordFormat : std::uint8_t { Mp4, Matroska, Lossless, Take };

struct RecordingPreferences {
    RecordFormat format = RecordFormat::Mp4;
    Quality quality = Quality::Standard; // Of the two lossy formats.
    std::string content{};               // Empty for the visible views tiled, "each", or a view's name.
    BurnIn burnIn{};
    Path videosFolder{}; // Empty for the user's own, as is the next.
    Path picturesFolder{};
    std::string when{};  // If it names a table, a clip is kept only while that has rows.
    bool asShown = true; // The stage is recorded, in place of `content`.
    Size stageSize = usualStageSize;

    bool operator==(const RecordingPreferences&) const = default;
};

// Which views are on screen.
struct Tiling {
    std::string workspace{};
    std::map<std::string, Views> tiles{}; // For each workspace in which they have been chosen.

    bool operator==(const Tiling&) const = default;
};

inline constexpr double smallestTextScale = 0.75;
inline constexpr double largestTextScale = 2;

struct SavedLayout {
    Tiling tiling{};
    std::vector<std::string> visitedWorkspaces{}; // Of those that start with a preset.
    std::string geometry{};                       // The toolkit's own, in base 64.
    bool showsPanel = true;
    OverlayDetail overlay = OverlayDetail::Brief;
    double textScale = 1;
    bool docksArithmetic = false;

    bool operator==(const SavedLayout&) const = default;
};

inline constexpr int smallestCodeFont = 9;
inline constexpr int largestCodeFont = 48;

struct SavedCode {
    // Text that has been typed and does not compile yet. Its key is its step's name and a digest of that
    // step's code.
    std::vector<std::pair<std::string, std::string>> drafts{};
    std::vector<std::string>
        trusted{}; // Digests of code that the user has written or agreed to, oldest first.
    std::vector<std::string>
        files{}; // Those that the user has opened or saved. No others are watched or written.
    int fontSize = 16;
    bool showsEditor = true;

    bool operator==(const SavedCode&) const = default;
};

// What the window remembers between runs.
struct SavedState {
    std::string lastSource{}; // A camera by its id. Never anything with a password in it.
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

// A name that will open the source again from anywhere; none for a pipe, or if a secret may be in it.
std::optional<std::string> rememberedName(const SourceInfo& source);

Path savedStatePath();

// Never fails: a damaged file is set aside, and `notice` then says so.
SavedState loadState(const Path& path, std::string& notice);

// Atomically. Throws Error.
void saveState(const Path& path, const SavedState& state);

} // namespace kernelcam
