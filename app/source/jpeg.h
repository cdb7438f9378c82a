#pragma once

#include "source/source.h"
#include <span>

namespace kernelcam {

inline constexpr std::string_view jpegStart = "\xFF\xD8\xFF";

struct JpegExtent {
    enum class Kind : std::uint8_t {
        Whole,
        Unfinished, // More bytes may complete it.
        Broken,     // Something else begins before it has ended.
    };

    Kind kind;
    std::size_t bytes = 0; // Of a whole one.
};

// Finds the end of the JPEG with which `bytes` begin. A camera's JPEGs may come back to back, with no
// lengths.
JpegExtent extentOfJpeg(std::string_view bytes);

// Decodes a camera's JPEG straight into the pool. Throws CorruptFrame if any of it is missing.
Image decodeJpeg(std::span<const std::uint8_t> jpeg, const ImagePool& pool);

// Many webcams pad between segments, or misname their header, and lose nothing by it.
bool isHarmlessJpegWarning(std::string_view warning);

} // namespace kernelcam
