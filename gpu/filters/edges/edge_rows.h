#pragma once

#include "filters/edges/blur.h"
#include "filters/edges/gradient.h"

// Each of these SIMD kernels makes one row. They use whole vectors, so every row must have room for a
// multiple of 64 pixels.
namespace kernelcam {

// Holds the input rows around the row that is being made, with the top and bottom borders already reflected.
class RowWindow {
public:
    template <typename RowAt> RowWindow(int y, int radius, int height, RowAt rowAt)
    {
        for (int offset = -radius; offset <= radius; ++offset)
            rows_[centre + offset] = rowAt(reflect101(y + offset, height));
        upcoming.fill(rows_[centre]);
    }
    const std::uint8_t* operator[](int offset) const { return rows_[centre + offset]; }

    // These rows will soon be needed. A kernel prefetches them as it goes, so that memory access and
    // arithmetic overlap.
    using Upcoming = std::array<const std::uint8_t*, 3>;
    Upcoming upcoming;

private:
    static constexpr int centre = maxBlurSize / 2;
    std::array<const std::uint8_t*, maxBlurSize> rows_;
};

void classicBlurRow(const RowWindow& rows, int width, int channels, std::uint8_t* out);
// The taps must add up to 256.
void gaussianBlurRow(const RowWindow& rows, int width, int channels, const SeparableBlur& blur,
                     std::uint8_t* out);
void magnitudeRow(const RowWindow& rows, int width, GradientOperator kind, Magnitude magnitude,
                  std::uint8_t* out);

} // namespace kernelcam
