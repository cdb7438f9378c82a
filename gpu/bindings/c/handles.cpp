#include "bindings/c/handles.h"
#include "base/lists.h"

namespace kernelcam {
namespace {

// This has a fixed size, so that even a failure to allocate memory can be reported.
thread_local std::array<char, 2048> lastError{};

} // namespace

kernelcam_status fail(kernelcam_status status, std::string_view message)
{
    lastError[message.copy(lastError.data(), lastError.size() - 1)] = '\0';
    return status;
}

static_assert(KERNELCAM_BGR == static_cast<int>(PixelFormat::Bgr) &&
              KERNELCAM_INT == static_cast<int>(PixelFormat::Int));
static_assert(KERNELCAM_REPEAT == static_cast<int>(Continuity::Repeat) &&
              KERNELCAM_FRESH == static_cast<int>(Continuity::Fresh));

Layout layoutOf(int width, int height, int format)
{
    if (format < KERNELCAM_GREY || format > KERNELCAM_I420)
        throw UsageError(
            fmt::format("A frame cannot have the format {}. Give KERNELCAM_BGR or one of its like.", format));
    try {
        checkFrameSize({width, height}, "The frame");
    } catch (const Error& error) {
        throw UsageError(error.what());
    }
    return {width, height, static_cast<PixelFormat>(format)};
}

kernelcam_image describe(const ImageView& view)
{
    kernelcam_image image{
        view.layout.width, view.layout.height, static_cast<int>(view.layout.format), {}, {}};
    for (int plane = 0; plane < view.layout.planeCount(); ++plane) {
        image.planes[plane] = view.planes[plane].data;
        image.strides[plane] = view.planes[plane].pitch;
    }
    return image;
}

Image imageOf(const kernelcam_image& given, const kernelcam_engine& engine)
{
    Image image{{layoutOf(given.width, given.height, given.format)}};
    for (int plane = 0; plane < image.layout.planeCount(); ++plane) {
        image.planes[plane] = {required(given.planes[plane], "image->planes"), given.strides[plane]};
        if (image.layout.rowCount(plane) > 1 &&
            std::abs(given.strides[plane]) < image.layout.rowBytes(plane)) {
            throw UsageError(fmt::format("The frame's stride is {} bytes, and each of its rows needs {}.",
                                         given.strides[plane], image.layout.rowBytes(plane)));
        }
    }
    const auto samePlane = [](Plane one, Plane other) {
        return one.data == other.data && one.pitch == other.pitch;
    };
    for (const auto& [view, buffer] : engine.lent) {
        if (view.layout == image.layout && std::ranges::equal(view.planes, image.planes, samePlane) &&
            !buffer.expired())
            image.buffer = buffer.lock();
    }
    return image;
}

void separate(std::vector<ViewImage>& views, const Image& frame, const ImagePool& pool)
{
    std::vector<const HostBuffer*> taken{frame.buffer.get()};
    for (ViewImage& made : views) {
        if (contains(taken, made.image.buffer.get()))
            made.image = pool.copyOf(made.image);
        taken.push_back(made.image.buffer.get());
    }
}

const char* literal(std::string_view text)
{
    return text.data(); // NOLINT(bugprone-suspicious-stringview-data-usage)
}

} // namespace kernelcam

const char* kernelcam_last_error()
{
    return kernelcam::lastError.data();
}
