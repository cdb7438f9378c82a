#pragma once

#include "display/viewport.h"

#include <vector>

namespace kernelcam {

// Scales grey or BGR to opaque 32-bit BGRA. Each pixel is the mean of the area that it covers, so
// thin edges survive shrinking, and pixels stay square when enlarged. OpenCV's INTER_AREA does the
// same several times more slowly, except at whole ratios.
class Scaler {
public:
    void scale(const ImageView& image, Plane target, Size size);

    // Shows a part. Enlarged, each pixel is the nearest, so every value on screen is one that the
    // view has. Returns the part that it showed, which when shrunk is in whole pixels.
    Crop scale(const ImageView& image, Crop part, Plane target, Size size);

    // For one axis: output i is the sum of `count` inputs from first[i], times weights in 256ths.
    struct Taps {
        int from = 0;
        int to = 0;
        int count = 0;
        std::vector<int> first;
        std::vector<std::uint16_t> weights;

        void prepare(int inputs, int outputs);
    };

private:
    Taps across_;
    Taps down_;
    std::vector<int> nearestColumns_;
};

} // namespace kernelcam
