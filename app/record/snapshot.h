#pragma once

#include "common/files.h"
#include "pipeline/result.h"

#include <QImage>
#include <opencv2/core/mat.hpp>

namespace kernelcam {

// Returns the visible views at full size, tiled if there are several, or else the stage if the result has
// one. The settings are attached.
QImage snapshotOf(const Result& result);

// Saves it under a name made of the date and the time, and returns that. Throws Error.
Path saveSnapshot(const Result& result, const Path& folder);

QImage imageWithPreset(const cv::Mat& picture, const Result& result, const Views& views);
QImage bgrAsQImage(const ImageView& bgr); // It borrows the pixels.
std::string encodeImage(const QImage& image, const char* format);

} // namespace kernelcam
