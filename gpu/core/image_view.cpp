#include "core/image_view.h"

#include "base/error.h"

#include <fmt/format.h>

#include <cassert>
#include <cstring>

namespace kernelcam {
namespace {

std::ptrdiff_t paddedPitch(Layout layout, int plane)
{
    layout.width = roundUp(layout.width, 64);
    return roundUp(layout.rowBytes(plane), 128);
}

} // namespace

int Layout::planeCount() const
{
    if (format == PixelFormat::I420)
        return 3;
    return format == PixelFormat::Nv12 ? 2 : 1;
}

int Layout::rowBytes(int plane) const
{
    const int pairs = divideRoundingUp(width, 2);
    switch (format) {
    case PixelFormat::Bgr: return 3 * width;
    case PixelFormat::Float:
    case PixelFormat::Int:
    case PixelFormat::Bgra: return 4 * width;
    case PixelFormat::Yuyv: return 4 * pairs;
    case PixelFormat::Nv12: return plane == 0 ? width : 2 * pairs;
    case PixelFormat::I420: return plane == 0 ? width : pairs;
    case PixelFormat::Vectors: return 8 * width;
    case PixelFormat::Bits: return 4 * divideRoundingUp(width, 32);
    case PixelFormat::Table: return 0;
    case PixelFormat::Grey: break;
    }
    return width;
}

std::string_view formatName(PixelFormat format)
{
    constexpr std::array<std::string_view, 11> names{"GREY",  "BGR", "YUYV", "NV12",  "I420", "VECTORS",
                                                     "FLOAT", "INT", "BITS", "TABLE", "BGRA"};
    return names.at(static_cast<std::size_t>(format));
}

void checkFrameSize(Size size, std::string_view what)
{
    if (size.width < 1 || size.height < 1)
        throw Error(fmt::format("{} is {}x{}, so it has no pixels.", what, size.width, size.height));
    if (size.width > maxFrameSide || size.height > maxFrameSide) {
        throw Error(fmt::format("{} is {}x{}, and the limit is {} pixels a side. Scale it down first.", what,
                                size.width, size.height, maxFrameSide));
    }
}

std::size_t paddedByteCount(const Layout& layout)
{
    std::size_t bytes = 0;
    for (int plane = 0; plane < layout.planeCount(); ++plane)
        bytes += paddedPitch(layout, plane) * layout.rowCount(plane);
    return bytes;
}

ImageView paddedView(const Layout& layout, std::uint8_t* memory)
{
    ImageView view{layout};
    for (int plane = 0; plane < layout.planeCount(); ++plane) {
        view.planes[plane] = {memory, paddedPitch(layout, plane)};
        memory = view.planes[plane].row(layout.rowCount(plane));
    }
    return view;
}

std::size_t byteSpanOf(const ImageView& image)
{
    const int last = image.layout.planeCount() - 1;
    return image.planes[last].row(image.layout.rowCount(last)) - image.planes[0].data;
}

ImageView movedTo(ImageView image, std::uint8_t* memory)
{
    for (int plane = image.layout.planeCount() - 1; plane >= 0; --plane)
        image.planes[plane].data = memory + (image.planes[plane].data - image.planes[0].data);
    return image;
}

void copyPixels(const ImageView& from, const ImageView& to)
{
    const Layout& layout = from.layout;
    assert(layout.size() == to.layout.size() && layout.format == to.layout.format);
    for (int plane = 0; plane < layout.planeCount(); ++plane) {
        for (int y = 0; y < layout.rowCount(plane); ++y)
            std::memcpy(to.planes[plane].row(y), from.planes[plane].row(y), layout.rowBytes(plane));
    }
}

bool samePixels(const ImageView& first, const ImageView& second)
{
    const Layout& layout = first.layout;
    if (layout != second.layout)
        return false;
    for (int plane = 0; plane < layout.planeCount(); ++plane) {
        for (int y = 0; y < layout.rowCount(plane); ++y) {
            if (std::memcmp(first.planes[plane].row(y), second.planes[plane].row(y),
                            layout.rowBytes(plane)) != 0)
                return false;
        }
    }
    return true;
}

} // namespace kernelcam
