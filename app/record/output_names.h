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

// One file of a recording, or one numbered series. A name that has been put into it is only text, whatever
// marks it may seem to have.
struct OutputName {
    Path path;
    std::optional<NumberedName> series; // It numbers a video's clips, or else the images.
    std::string owner;                  // Who writes it, for FileClaims.

    static OutputName of(const RecordingOptions& options, std::string_view view, const Path& input);

    Path numbered(std::uint64_t number) const
    {
        return series ? path.parent_path() / series->with(number) : path;
    }

    // The files that writing it could replace.
    std::vector<Path> existingFiles() const;
};

// Empty unless the recording is of an image a frame, or of a clip an event.
std::optional<NumberedName> seriesOf(const RecordingOptions& options);

// Throws UsageError for an address, which would otherwise become a folder named "http:".
void refuseUrl(const Path& path);

// Refuses, with UsageError, options that contradict each other, and files that exist or that the run uses
// already. It writes nothing, and returns the folders that must then be prepared. `stills` are the inputs if
// each still is named.
std::set<Path> checkOutputs(const RecordingOptions& options, const Views& views,
                            std::span<const Path> stills = {});

// Such as "FOLDER/Kernelcam 2026-03-14 15.09.26.mp4", numbered if any file starts like that.
Path datedPath(const Path& folder, std::string_view ending);

} // namespace kernelcam
