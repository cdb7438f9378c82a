// Runs a CUDA kernel that the user has written, in a process of its own: see gpu/user_code.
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

struct Explanation;
struct KernelReading;
struct Probe;

// Returns the reading that a trial has settled, or else the first guess.
KernelReading readingOf(const Settings& settings);
// See PassInfo::settle.
bool settleCode(const Settings& settings, const CodeTrust* trust, Urgency urgency);
bool isUnsafeCode(const Settings& settings);
Explanation explainCode(const Probe& probe);

// Returns the slot that one of the step's views shows, if the reading has it.
std::optional<int> slotBehind(const View& view, const KernelReading& reading);

PixelFormat formatOfCode(const Settings& settings, std::span<const PixelFormat> inputs);
Geometry geometryOfCode(const Settings& settings, const Geometry& input, const Pictures* pictures);
std::string differenceDetail(const Settings& settings);

inline constexpr View codeView{
    .name = "code",
    .title = "Code",
    .help = "What your kernel writes.",
    .format = PixelFormat::Bgr,
    .chooseFormat = formatOfCode,
    .chooseGeometry = geometryOfCode,
};

inline constexpr View codeDifferenceView{
    .name = "difference",
    .title = "Difference",
    .help = "Black where the kernel equals the view that it is checked against. Elsewhere it is 80 plus "
            "four times the difference.",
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

inline constexpr Param codeInsist{
    .key = "code.insist",
    .label = "Run it even if unsafe",
    .help = "Runs a kernel on the GPU although it hung in its trial, or reached far beyond its buffers.",
    .type = ParamType::Switch,
    .initial = false,
    .isIdle = [](const Settings& settings) { return !isUnsafeCode(settings); },
};

inline constexpr Quantity kernelResult{"result {:g}"};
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
std::unique_ptr<Pass> makeCudaCode();

} // namespace kernelcam
