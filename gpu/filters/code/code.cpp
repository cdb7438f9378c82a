#include "filters/code/code.h"

#include "core/filter.h"
#include "filters/code/gallery.h"
#include "filters/code/kernel_file.h"

namespace kernelcam {

PixelFormat formatOfCode(const Settings& settings, std::span<const PixelFormat> /*inputs*/)
{
    return parseKernel(settings.text(codeText))->output;
}

std::string differenceDetail(const Settings& settings)
{
    return " from " + settings.text(settings.text(codeCheck).empty() ? codeInput : codeCheck);
}

Filter codeFilter()
{
    static constexpr CodeParams params{
        .text = &codeText,
        .file = &codeFile,
        .declaredBy = [](const std::string& text) { return parseKernel(text)->params(); },
        .locate = locateKernel,
        .load = loadKernel,
    };
    return {
        .name = "code",
        .title = "Your own kernel",
        .group = "Code",
        .help = "Runs CUDA code that you write, on the GPU or on the CPU.",
        .passes = {{
                       .title = "Code",
                       .reads = {&codeInput, &codeWith},
                       .params = {&codeFile, &codeText},
                       .views = {&codeView},
                       .makeCpuPass = makeCpuCode,
                       .makeCudaPass = KERNELCAM_CUDA_PASS(makeCudaCode),
                   },
                   {
                       .title = "Check",
                       .reads = {&codeView, &codeCheck},
                       .views = {&codeDifferenceView},
                       .makeCpuPass = makeCpuCodeCheck,
                       .makeCudaPass = KERNELCAM_CUDA_PASS(makeCudaCodeCheck),
                   }},
        .code = &params,
    };
}

} // namespace kernelcam
