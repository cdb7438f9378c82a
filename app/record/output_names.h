#pragma once

#include "common/numbered_name.h"
#include "record/recording_options.h"

#include <set>

namespace kernelcam {

enum class OutputFormat : std::uint8_t { Mp4, Matroska, Png, Jpeg, Flo, Y4m, Csv, JsonLines };

// Throws UsageError for any other ending.
OutputFormat outputFormatOf(const Path& path);
OutputFormat outputFormatOf(const RecordingOptions& options); // This one knows tables too.
inline bool isVideo(OutputFormat format)
{
    return format == OutputFormat::Mp4 || format == OutputFormat::Matroska;
}

bool wantsFilePerView(const RecordingOptions& options);
bool wantsFilePerInput(const Path& path);

// Puts the input's stem in the place of "{name}".
Path pathForInput(const Path& path, const Path& input);

// Names one file of a recording, or one numbered series. A name that has been substituted into it is only
// text, even if it looks like a placeholder.
struct OutputName {
    Path path;
    std::optional<NumberedName> series; // It numbers a video's clips, or else the images.
    std::string owner;                  // This tells FileClaims who writes it.

    static OutputName of(const RecordingOptions& options, std::string_view view, const Path& input);

    Path numbered(std::uint64_t number) const
    {
        return series ? path.parent_path() / series->with(number) : path;
    }

    // Returns the files that writing it could replace.
    std::vector<Path> existingFiles() const;
};

// Returns nothing unless the recording writes an image for each frame, or a clip for each event.
std::optional<NumberedName> seriesOf(const RecordingOptions& options);

// Throws UsageError for an address, which would otherwise become a folder named "http:".
void refuseUrl(const Path& path);

// Throws UsageError for options that contradict each other, and for files that exist or that the run uses
// already. It writes nothing, and returns the folders that must then be prepared. `stills` are the inputs, if
// each still has its own outputs.
std::set<Path> checkOutputs(const RecordingOptions& options, const Views& views,
                            std::span<const Path> stills = {});

// Returns a path such as "FOLDER/Kernelcam 2026-03-14 15.09.26.mp4". A number is added if any file's name
// starts like that.
Path datedPath(const Path& folder, std::string_view ending);

} // namespace kernelcam
