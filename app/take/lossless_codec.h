#pragma once

#include "core/image.h"
#include "take/take_entry.h"

// These turn frames into bytes and back, in the frames' own format, including YUV.
namespace kernelcam {

class LosslessEncoder {
public:
    explicit LosslessEncoder(const Layout& layout);

    const Layout& layout() const { return layout_; }
    const AVCodecContext& context() const { return *context_; }
    CodedFrame encode(const ImageView& image);

private:
    Layout layout_;
    av::Codec context_;
    av::Picture planar_;
};

class LosslessDecoder {
public:
    Image decode(const CodedFrame& frame, std::span<const std::uint8_t> data, const ImagePool& pool);

private:
    void open(const CodedFrame& frame);

    CodedFrame openedFor_;
    av::Codec context_;
};

} // namespace kernelcam
