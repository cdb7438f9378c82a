#pragma once

#include "core/pass.h"
#include "params/matrix.h"

// This filter applies the user's own convolution.
namespace kernelcam {

std::string convolutionDetail(const Settings& settings);

inline constexpr View convolutionView{
    .name = "kernel",
    .title = "Kernel",
    .help = "Its input, filtered with your own weights.",
    .format = PixelFormat::Bgr,
    .keepsChannels = true,
    .detail = convolutionDetail,
};

inline constexpr std::array<Example, 11> convolutionGallery{{
    {"Sharpen", "0 -1 0; -1 5 -1; 0 -1 0"},
    {"Identity", "0 0 0; 0 1 0; 0 0 0"},
    {"Box blur", "1 1 1 1 1; 1 1 1 1 1; 1 1 1 1 1; 1 1 1 1 1; 1 1 1 1 1"},
    {"Gaussian blur", "1 4 6 4 1; 4 16 24 16 4; 6 24 36 24 6; 4 16 24 16 4; 1 4 6 4 1"},
    {"Motion blur", "1 1 1 1 1 1 1 1 1 1 1 1 1 1 1"},
    {"Unsharp mask",
     "-1 -4 -6 -4 -1; -4 -16 -24 -16 -4; -6 -24 476 -24 -6; -4 -16 -24 -16 -4; -1 -4 -6 -4 -1"},
    {"Emboss", "-2 -1 0; -1 1 1; 0 1 2"},
    {"Laplacian", "0 1 0; 1 -4 1; 0 1 0"},
    {"Outline", "-1 -1 -1; -1 8 -1; -1 -1 -1"},
    {"Sobel x", "-1 0 1; -2 0 2; -1 0 1"},
    {"Sobel y", "-1 -2 -1; 0 0 0; 1 2 1"},
}};

inline constexpr Param convolutionWeights{
    .key = "kernel.weights",
    .label = "Weights",
    .help = "Each pixel becomes the sum of its neighbours times these. As in OpenCV, they are not flipped.",
    .type = ParamType::Matrix,
    .initial = convolutionGallery[0].text,
    .gallery = convolutionGallery,
};

inline constexpr Param convolutionInput = mainInput("kernel.input", InputForm::AsItIs, "grey");

inline constexpr Param convolutionNormalize{
    .key = "kernel.normalize",
    .label = "Divide by the sum",
    .help = "Keeps the brightness, by dividing the weights by their sum unless that is zero.",
    .type = ParamType::Switch,
    .initial = true,
};

inline constexpr Param convolutionOffset{
    .key = "kernel.offset",
    .label = "Offset",
    .help = "This is added to every result. Set it to 128 to see negative results too.",
    .initial = 0.0,
    .min = -255,
    .max = 255,
    .decimals = 1,
    .unit = "of 255",
};

// Holds the weights that are not zero, row by row. Every engine adds them up in this order.
struct Convolution {
    struct Tap {
        std::int16_t dx;
        std::int16_t dy;
        float weight;
    };

    Size reach; // The weights go this far from the centre.
    int channels;
    float offset;
    int count;
    std::array<Tap, maxMatrixSide * maxMatrixSide> taps;

    static Convolution from(const Settings& settings, int channels);
};

// Reads the weights again only when the settings have changed.
class LatestConvolution {
public:
    const Convolution& of(const Job& job);

private:
    std::optional<Settings> settings_;
    Convolution convolution_{};
};

Filter convolveFilter();
std::unique_ptr<Pass> makeCpuConvolve();
std::unique_ptr<Pass> makeCudaConvolve();

} // namespace kernelcam
