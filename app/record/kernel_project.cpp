#include "record/kernel_project.h"
#include "base/text.h"
#include "filters/code/gallery.h"
#include "filters/code/kernel_file.h"
#include <fmt/format.h>

namespace kernelcam {

namespace {

constexpr std::array projectFiles{
#include "project_files.inc"
};

std::string launchSettings(const Step& step, const KernelFile& file)
{
    const auto channels = [](PixelFormat format) { return format == PixelFormat::Bgr ? 3 : 1; };
    const auto typeOf = [](PixelFormat format) {
        return format == PixelFormat::Bgr ? "uchar3" : "unsigned char";
    };
    std::string arguments;
    for (std::size_t i = 0; i < file.inputs.size(); ++i)
        arguments += fmt::format("({}*)inputs[{}], ", typeOf(file.inputs[i]), i);
    arguments += fmt::format("({}*)output, width, height", typeOf(file.output));
    for (const Param* slider : file.sliders)
        arguments += fmt::format(", /* {} */ {}", slider->label, step.settings.text(*slider));
    return fmt::format(
        "// How the kernel is launched. Change this if you change its arguments.\n#pragma once\n\n"
        "// The channels of each picture: 1 for grey, and 3 for BGR.\n"
        "constexpr int inputChannels[] = {{{}{}}};\nconstexpr int outputChannels = {};\n\n"
        "constexpr int blockWidth = {};\nconstexpr int blockHeight = {};\n\n"
        "#define KERNEL {}\n#define ARGUMENTS {}\n",
        channels(file.inputs.front()),
        file.inputs.size() > 1 ? fmt::format(", {}", channels(file.inputs.back())) : "",
        channels(file.output), step.settings.whole(*file.blockWidth), step.settings.whole(*file.blockHeight),
        file.function, arguments);
}

} // namespace

void exportKernelProject(const Step& step, const Path& folder)
{
    const std::shared_ptr<const KernelFile> file = parseKernel(step.code());
    if (!file->problems.empty())
        throw UsageError(formatDiagnostics(kernelFileName(""), file->problems));
    if (std::error_code ignored; std::filesystem::exists(folder, ignored))
        throw FileExists(
            fmt::format("{} exists already. Give the project a new folder.", inQuotes(folder.string())));
    prepareFolder(folder);
    writeFile(folder / "kernel.cu", step.code(), IfExists::Refuse);
    writeFile(folder / "settings.h", launchSettings(step, *file), IfExists::Refuse);
    for (const auto& [name, text] : projectFiles)
        writeFile(folder / name, text, IfExists::Refuse);
}

} // namespace kernelcam
