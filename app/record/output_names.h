#pragma once

#include "record/recording_options.h"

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

// Before anything is written: refuses, with UsageError, options that contradict each other and
// outputs that exist or are among `inputs`. Then makes the folders, and checks that they take files.
void checkOutputs(const RecordingOptions& options, const Views& views, const std::vector<Path>& inputs);

// Such as "FOLDER/Kernelcam 2026-03-14 15.09.26.mp4", numbered if any file starts like that.
Path datedPath(const Path& folder, std::string_view ending);

} // namespace kernelcam
