#pragma once

#include "core/pass.h"

// The edge chain takes the grey, blurs it, and then finds the size of the gradient.
namespace kernelcam {

std::string blurDetail(const Settings& settings);
std::string gradientDetail(const Settings& settings);

inline constexpr View blurredView{
    .name = "blurred",
    .title = "Blurred",
    .help = "Its input, smoothed so that noise makes no edges.",
    .keepsChannels = true,
    .detail = blurDetail,
};

inline constexpr View sobelView{
    .name = "sobel",
    .title = "Sobel",
    .help = "How steeply its input changes at each pixel.",
    .detail = gradientDetail,
};

inline constexpr Param blurInput = mainInput("blur.input", InputForm::AsItIs, "grey");
inline constexpr Param sobelInput = mainInput("sobel.input", InputForm::Grey, "blurred");

inline constexpr int maxBlurSize = 63;

inline constexpr std::array<std::string_view, 4> blurKinds{"classic", "gaussian", "box", "none"};
inline constexpr Param blurKind{
    .key = "blur.kind",
    .label = "Kind",
    .help =
        "Classic is the 5x5 kernel that sums to 159. Setting a size or a sigma changes the kind to Gaussian.",
    .type = ParamType::Choice,
    .initial = "classic",
    .choices = blurKinds,
};

inline constexpr Condition whileBlurring{&blurKind, std::span(blurKinds).first(3)};
Assignments leavesClassicBlur(const Settings& settings, const Value& value);
bool boxHasItsOwnSize(const Settings& settings);

inline constexpr Param blurSigma{
    .key = "blur.sigma",
    .label = "Sigma",
    .help = "The Gaussian's standard deviation. Larger values keep only broad edges.",
    .initial = 1.4,
    .min = 0.1,
    .max = 10,
    .decimals = 2,
    .scale = NumberScale::Logarithmic,
    .unit = "px",
    .appliesWhen = whileBlurring,
    .isIdle = boxHasItsOwnSize,
    .implies = leavesClassicBlur,
};

inline constexpr Param blurSize{
    .key = "blur.size",
    .label = "Size",
    .help = "The side of the blur's window. At 0, the window reaches three times sigma each way.",
    .initial = 0.0,
    .min = 0,
    .max = maxBlurSize,
    .scale = NumberScale::OddOrZero,
    .unit = "px",
    .zeroMeans = "auto",
    .appliesWhen = whileBlurring,
    .implies = leavesClassicBlur,
};

inline constexpr std::array<std::string_view, 3> sobelOperators{"sobel3", "sobel5", "scharr"};
inline constexpr std::array<std::string_view, 3> sobelOperatorTitles{"Sobel 3×3", "Sobel 5×5", "Scharr"};
inline constexpr Param sobelOperator{
    .key = "sobel.operator",
    .label = "Operator",
    .help =
        "The derivative's kernel. Sobel 5×5 responds 16 times as strongly as Sobel 3×3, and Scharr 4 times.",
    .type = ParamType::Choice,
    .initial = "sobel3",
    .choices = sobelOperators,
    .choiceTitles = sobelOperatorTitles,
};

inline constexpr std::array<std::string_view, 2> sobelNorms{"l2", "l1"};
inline constexpr std::array<std::string_view, 2> sobelNormTitles{"Euclidean (L2)", "Manhattan (L1)"};
inline constexpr Param sobelNorm{
    .key = "sobel.norm",
    .label = "Norm",
    .help = "L2 is the gradient's length; L1 is |gx| + |gy|, which favours diagonals.",
    .type = ParamType::Choice,
    .initial = "l2",
    .choices = sobelNorms,
    .choiceTitles = sobelNormTitles,
};

inline constexpr Param sobelGain{
    .key = "sobel.gain",
    .label = "Gain",
    .help = "Multiplies the magnitude before it is cut off at 255.",
    .initial = 1.0,
    .min = 0.05,
    .max = 16,
    .decimals = 2,
    .scale = NumberScale::Logarithmic,
    .unit = "×",
};

struct Plan;

Filter blurFilter();
Filter sobelFilter();

// This rewrite puts one pass in the place of three: reading the frame, the classic blur of its grey, and the
// 3x3 Sobel of that.
void fuseEdgeChain(Plan& plan);

std::unique_ptr<Pass> makeCpuBlur();
std::unique_ptr<Pass> makeCpuSobel();
std::unique_ptr<Pass> makeCpuFusedEdges();
std::unique_ptr<Pass> makeCudaBlur();
std::unique_ptr<Pass> makeCudaSobel();
std::unique_ptr<Pass> makeCudaFusedEdges();

} // namespace kernelcam
