#pragma once

#include "core/colour.h"
#include "core/runner.h"
#include "filters/convert/convert.h"

namespace kernelcam {

struct GreyOfColour {
    Plane colours;

    KERNELCAM_HOST_DEVICE std::uint8_t operator()(int x, int y) const
    {
        const Colour& colour = colours.rowOf<Colour>(y)[x];
        return static_cast<std::uint8_t>(greyOf({colour.b, colour.g, colour.r}));
    }
};

struct ColourOfGrey {
    Plane levels;

    KERNELCAM_HOST_DEVICE Colour operator()(int x, int y) const
    {
        const std::uint8_t level = levels.row(y)[x];
        return {level, level, level};
    }
};

// This is for a pass whose form of input depends on its settings. A picture that has the other form is
// converted into `buffer`.
template <PassRunner Runner>
ImageView converted(const Job& job, const ImageView& image, PixelFormat format,
                    typename Runner::Buffer& buffer)
{
    if (image.layout.format == format)
        return image;
    const Plane plane = buffer.plane(job.size, format);
    if (format == PixelFormat::Grey)
        Runner(job).paint(job.size, {plane}, GreyOfColour{image.planes[0]});
    else
        Runner(job).paint(job.size, {plane}, ColourOfGrey{image.planes[0]});
    return {{job.size.width, job.size.height, format}, {plane}};
}

template <PassRunner Runner> class ToGreyPass final : public Pass {
public:
    void run(const Job& job) override
    {
        Runner(job).paint(job.size, job.output(), GreyOfColour{job.input()});
    }
};

template <PassRunner Runner> class ToColourPass final : public Pass {
public:
    void run(const Job& job) override
    {
        Runner(job).paint(job.size, job.output(), ColourOfGrey{job.input()});
    }
};

KERNELCAM_GPU_PASS(ToGreyPass)
KERNELCAM_GPU_PASS(ToColourPass)

} // namespace kernelcam
