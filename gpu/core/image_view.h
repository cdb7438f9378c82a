#pragma once

#include "core/portable.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace kernelcam {

inline constexpr int maxFrameSide = 8192;

// A frame has one of the first five formats. Filters also make vectors, which are two floats a pixel, planes
// of 32-bit floats or integers, and hand masks to each other as bits. A table has no pixels, and is listed
// here so that it can be planned like any other view. Pictures for a screen are BGRA.
enum class PixelFormat : std::uint8_t { Grey, Bgr, Yuyv, Nv12, I420, Vectors, Float, Int, Bits, Table, Bgra };
enum class ColourMatrix : std::uint8_t { Bt601, Bt709 };
enum class ColourRange : std::uint8_t { Limited, Full };

struct Size {
    int width = 0;
    int height = 0;

    bool operator==(const Size&) const = default;
};

struct Point {
    int x = 0;
    int y = 0;

    bool operator==(const Point&) const = default;
};

struct Rect {
    int x = 0;
    int y = 0;
    Size size{};

    bool operator==(const Rect&) const = default;
};

// This is one pixel of a BGR plane.
struct Colour {
    std::uint8_t b;
    std::uint8_t g;
    std::uint8_t r;
};

// Blends two colours. `share` is the weight of the second one, in 256ths.
KERNELCAM_HOST_DEVICE Colour mixed(const Colour& one, const Colour& other, int share)
{
    const auto mix = [share](int from, int to) {
        return static_cast<std::uint8_t>((from * (256 - share) + to * share) >> 8);
    };
    return {mix(one.b, other.b), mix(one.g, other.g), mix(one.r, other.r)};
}

// This is one pixel of a plane of vectors: a distance to the right, and a distance down.
struct alignas(8) Vector {
    float x;
    float y;
};

// A layout says what the bytes of an image mean. Matrix and range matter to the YUV formats only.
struct Layout {
    int width = 0;
    int height = 0;
    PixelFormat format = PixelFormat::Bgr;
    ColourMatrix matrix = ColourMatrix::Bt601;
    ColourRange range = ColourRange::Limited;

    bool operator==(const Layout&) const = default;
    Size size() const { return {width, height}; }

    // The size of a chroma plane is rounded up, so that it covers every pixel of a picture with odd sides.
    int planeCount() const;
    int rowBytes(int plane) const;
    int rowCount(int plane) const { return plane == 0 ? height : divideRoundingUp(height, 2); }
};

// A plane borrows rows of bytes. It is plain data, so a kernel can take it by value.
struct Plane {
    std::uint8_t* data = nullptr;
    std::ptrdiff_t pitch = 0; // This is the distance between rows in bytes, because rows may be padded.

    KERNELCAM_HOST_DEVICE std::uint8_t* row(int y) const { return data + y * pitch; }
    template <typename Pixel> KERNELCAM_HOST_DEVICE Pixel* rowOf(int y) const
    {
        return reinterpret_cast<Pixel*>(row(y));
    }
    KERNELCAM_HOST_DEVICE explicit operator bool() const { return data != nullptr; }
};

struct ImageView {
    Layout layout;
    std::array<Plane, 3> planes{};
};

std::string_view formatName(PixelFormat format);

// Throws Error, naming `what`, for a size that is empty or past maxFrameSide.
void checkFrameSize(Size size, std::string_view what);

// The project's own images are padded: planes follow each other, rows start on a 128-byte line,
// and each row has room for a multiple of 64 pixels. Kernels rely on it to use whole vectors.
std::size_t paddedByteCount(const Layout& layout);
ImageView paddedView(const Layout& layout, std::uint8_t* memory);

// These two are for an image whose planes follow each other. One gives the number of bytes from its first row
// to the end of its last, and the other gives the same image at another address.
std::size_t byteSpanOf(const ImageView& image);
ImageView movedTo(ImageView image, std::uint8_t* memory);

void copyPixels(const ImageView& from, const ImageView& to);
bool samePixels(const ImageView& first, const ImageView& second);

} // namespace kernelcam
