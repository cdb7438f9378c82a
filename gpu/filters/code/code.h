// Runs a CUDA kernel that the user has written, in a process of its own: see gpu/worker.
#pragma once

#include "core/pass.h"

namespace kernelcam {

inline constexpr std::string_view starterKernel = R"(// This runs once for each pixel. Change it, and watch.
// slider: gain 0 4 1.5

__global__ void brighten(const uchar3* in, uchar3* out,
                         int width, int height, float gain)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;

    // x is blue, y is green, and z is red.
    uchar3 pixel = in[y * width + x];
    pixel.x = fminf(pixel.x * gain, 255);
    pixel.y = fminf(pixel.y * gain, 255);
    pixel.z = fminf(pixel.z * gain, 255);
    out[y * width + x] = pixel;
}
)";

PixelFormat formatOfCode(const Settings& settings, std::span<const PixelFormat> inputs);
std::string differenceDetail(const Settings& settings);

inline constexpr View codeView{
    .name = "code",
    .title = "Code",
    .help = "What your kernel writes.",
    .format = PixelFormat::Bgr,
    .chooseFormat = formatOfCode,
};

inline constexpr View codeDifferenceView{
    .name = "difference",
    .title = "Difference",
    .help = "Black where the kernel equals the view that it is checked against. A difference of 1 is a dark "
            "grey, and larger ones are lighter.",
    .detail = differenceDetail,
};

inline constexpr Param codeInput{
    .key = "code.input",
    .label = "Input",
    .help =
        "The kernel's first picture. It is converted to grey or to colour, as the kernel's argument asks.",
    .type = ParamType::Input,
    .initial = "source",
};

inline constexpr Param codeWith{
    .key = "code.with",
    .label = "With",
    .help = "The second picture, for a kernel that takes two. If this is empty, the kernel gets its first "
            "picture twice.",
    .type = ParamType::Input,
    .initial = "",
};

inline constexpr Param codeFile{
    .key = "code.file",
    .label = "File",
    .help = "Reads the code from this file. The step also has the sliders that the code declares, and "
            "block_x and block_y.",
    .type = ParamType::CodeFile,
    .initial = "",
};

inline constexpr Param codeText{
    .key = "code.text",
    .label = "Code",
    .help = "The code itself. Presets and takes store it, so they work without its file.",
    .type = ParamType::Code,
    .initial = starterKernel,
};

inline constexpr Param codeCheck{
    .key = "code.check",
    .label = "Check against",
    .help = "The view that the kernel's picture is compared with. If this is empty, it is compared with the "
            "input.",
    .type = ParamType::Input,
    .initial = "",
};

inline constexpr Quantity kernelTime{"kernel {:.3f} ms"};
inline constexpr Quantity kernelThroughput{"{:.1f} GB/s"};
inline constexpr Quantity kernelShareOfPeak{"{:.0f}% of the card's peak"};
inline constexpr Quantity kernelRegisters{"{:.0f} registers"};
inline constexpr Quantity kernelSharedBytes{"{:.0f} bytes shared"};
inline constexpr Quantity kernelOccupancy{"{:.0f}% occupancy"};
inline constexpr Quantity differingPixels{"{:.0f} pixels differ"};
inline constexpr Quantity largestDifference{"by up to {:.0f}"};

Filter codeFilter();
std::unique_ptr<Pass> makeCpuCode();
std::unique_ptr<Pass> makeCpuCodeCheck();
std::unique_ptr<Pass> makeCudaCode();
std::unique_ptr<Pass> makeCudaCodeCheck();

} // namespace kernelcam
