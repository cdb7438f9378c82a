#include "filters/colour/colour.h"

#include "core/filter.h"
#include "cpu/cpu_runner.h"
#include "filters/colour/colour_pass.h"

#include <fmt/format.h>

namespace kernelcam {
namespace {

std::string colourPython(const Settings& settings)
{
    const auto [rows, offset] = ColourTransform::from(settings);
    std::string matrix;
    for (const auto [b, g, r] : rows)
        matrix += fmt::format("{}[{}, {}, {}, {}]", matrix.empty() ? "" : ", ", b, g, r, offset);
    return fmt::format("$out = cv2.transform($in, np.array([{}]))", matrix);
}

} // namespace

ColourTransform ColourTransform::from(const Settings& settings)
{
    constexpr std::array greyShares{0.114F, 0.587F, 0.299F};
    const float contrast = settings.real(colourContrast);
    const float saturation = settings.real(colourSaturation);
    const std::array gains{1 - settings.real(colourWarmth) / 4, 1.0F, 1 + settings.real(colourWarmth) / 4};
    ColourTransform transform{{}, 128 * (1 - contrast) + settings.real(colourBrightness)};
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 3; ++column)
            transform.rows[row][column] =
                contrast * gains[column] *
                ((1 - saturation) * greyShares[column] + (row == column ? saturation : 0));
    }
    return transform;
}

Filter colourFilter()
{
    return {
        .name = "colour",
        .title = "Colour",
        .group = "Looks",
        .help = "Adjusts brightness, contrast, saturation and warmth.",
        .passes = {{
            .title = "Colour",
            .reads = {&colourInput},
            .params = {&colourBrightness, &colourContrast, &colourSaturation, &colourWarmth},
            .views = {&colourView},
            .python = colourPython,
            .makeCpuPass = onCpu<ColourPass>,
            .makeCudaPass = KERNELCAM_CUDA_PASS(onGpu<ColourPass>),
        }},
    };
}

} // namespace kernelcam
