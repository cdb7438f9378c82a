#pragma once

#include "common/numbered_name.h"
#include "record/recording_options.h"

#include <set>

namespace kernelcam {

enum class OutputFormat : std::uint8_t { Mp4, Matroska, Png, Jpeg, Flo };

// Throws UsageError for any other ending.
OutputFormat outputFormatOf(const Path& path);
inline bool isVideo(OutputFormat format)
{
    return format == OutputFormat::Mp4 || format == OutputFormat::Matroska;
}

bool wantsFilePerView(const Path& path);
Path pathForView(const Path& path, std::string_view view);

// Empty unless the path asks for an image a frame.
std::optional<NumberedName> seriesOf(const Path& path);

// The files that writing to `path` could replace.
std::vector<Path> existingFiles(const Path& path);

// Throws UsageError for an address, which would otherwise become a folder named "http:".
void refuseUrl(const Path& path);

// Refuses, with UsageError, options that contradict each other, and files that exist or that the run uses
// already. It writes nothing, and returns the folders that must then be prepared.
std::set<Path> checkOutputs(const RecordingOptions& options, const Views& views);

// Such as "FOLDER/Kernelcam 2026-03-14 15.09.26.mp4", numbered if any file starts like that.
Path datedPath(const Path& folder, std::string_view ending);

} // namespace kernelcam
