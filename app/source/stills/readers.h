#pragma once

#include "source/stills/image_file.h"

namespace kernelcam {

// There is a reader for each library. The table in image_file.cpp chooses among them.
std::unique_ptr<ImageFile> readWithLibjpeg(const Path& path);
std::unique_ptr<ImageFile> readWithLibpng(const Path& path);
std::unique_ptr<ImageFile> readWithLibtiff(const Path& path);
std::unique_ptr<ImageFile> readWithLibwebp(const Path& path);
std::unique_ptr<ImageFile> readWithLibheif(const Path& path);
std::unique_ptr<ImageFile> readWithFfmpeg(const Path& path);

// Returns the name of FFmpeg's demuxer for a file that starts like this, such as "apng". It is empty if there
// is none.
std::string ffmpegFormatOf(std::string_view start);

std::string readWholeImage(const Path& path);

// Returns the orientation in a JPEG, or in a bare block of EXIF. It is 1 if there is none.
int orientationIn(std::string_view bytes);

} // namespace kernelcam
