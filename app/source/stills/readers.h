#pragma once

#include "source/stills/image_file.h"

namespace kernelcam {

// A reader for each library. The table in image_file.cpp chooses among them.
std::unique_ptr<ImageFile> readWithLibjpeg(const Path& path);
std::unique_ptr<ImageFile> readWithLibpng(const Path& path);
std::unique_ptr<ImageFile> readWithLibtiff(const Path& path);
std::unique_ptr<ImageFile> readWithLibwebp(const Path& path);
std::unique_ptr<ImageFile> readWithFfmpeg(const Path& path);

// The name of FFmpeg's demuxer for a file that starts like this, such as "apng". Empty if it has none.
std::string ffmpegFormatOf(std::string_view start);

std::string readWholeImage(const Path& path);

// Of a JPEG, or of a bare block of EXIF. It is 1 if there is none.
int orientationIn(std::string_view bytes);

} // namespace kernelcam
