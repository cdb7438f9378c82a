#pragma once

#include "common/files.h"
#include "source/source.h"

namespace kernelcam {

bool isImageName(const Path& path);

// Upright, 8-bit, grey or BGR, with anything transparent laid on white. Throws CorruptFrame if the
// file cannot be decoded, and Error if it cannot be read or is too large.
Image readImageFile(const Path& path, const SourceContext& context);

// Decodes a camera's JPEG straight into the pool. Throws CorruptFrame if any of it is missing.
Image decodeJpeg(std::span<const std::uint8_t> jpeg, const ImagePool& pool);

} // namespace kernelcam
