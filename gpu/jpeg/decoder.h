#pragma once

#include "core/pass.h"
#include <span>

namespace kernelcam {

// Decodes baseline JPEGs on one processor. It is written for the GPU, where libjpeg cannot run. On the CPU it
// is several times slower than that library, and serves the tests and a frame that the GPU has just failed
// on.
class BaselineDecoder {
public:
    BaselineDecoder() = default;
    BaselineDecoder(const BaselineDecoder&) = delete;
    BaselineDecoder& operator=(const BaselineDecoder&) = delete;
    virtual ~BaselineDecoder() = default;

    // Returns BGR in the decoder's own memory, which is valid until the next call. It returns nothing for
    // another kind of JPEG, or for one with any sign of damage.
    virtual std::optional<ImageView> decode(std::span<const std::uint8_t> jpeg, CUstream_st* stream) = 0;
};

std::unique_ptr<BaselineDecoder> makeCpuJpegDecoder();
std::unique_ptr<BaselineDecoder> makeCudaJpegDecoder();

} // namespace kernelcam
