#include "filters/code/compiler.h"

#include "base/error.h"
#include "base/lists.h"
#include "base/text.h"
#include "filters/code/worker_process.h"
#include "worker/protocol.h"

#include <charconv>
#include <filesystem>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fstream>
#include <list>

namespace kernelcam {
namespace {

constexpr std::array compilerHeaders{
#include "compiler_headers.inc"
};

// Code from a textbook includes these headers. A kernel already has all that it needs from them, so each is
// provided as an empty file.
constexpr std::array emptyHeaders{"cuda.h",
                                  "cuda_runtime.h",
                                  "cuda_runtime_api.h",
                                  "device_launch_parameters.h",
                                  "vector_types.h",
                                  "math.h",
                                  "cmath",
                                  "stdint.h",
                                  "cstdint",
                                  "stddef.h",
                                  "cstddef",
                                  "stdio.h",
                                  "cstdio",
                                  "stdlib.h",
                                  "cstdlib"};

constexpr std::string_view sourceName = "kernel.cu";

class ScratchFolder {
public:
    ScratchFolder()
    {
        std::error_code ignored;
        std::string name = std::filesystem::temp_directory_path(ignored) / "kernelcam-XXXXXX";
        if (mkdtemp(name.data()) == nullptr)
            throw Error(fmt::format("Cannot make a folder for the compiler: {}. Check TMPDIR.",
                                    std::generic_category().message(errno)));
        path_ = std::filesystem::absolute(name, ignored);
    }
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder()
    {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    std::string path() const { return path_; }

    void write(std::string_view name, std::string_view text) const
    {
        if (!(std::ofstream(path_ / name, std::ios::binary) << text << std::flush))
            throw Error(fmt::format("Cannot write for the compiler in {}. Check that its disk has room.",
                                    inQuotes(path())));
    }

    std::string read(std::string_view name) const
    {
        std::ifstream file(path_ / name, std::ios::binary);
        return {std::istreambuf_iterator<char>(file), {}};
    }

private:
    std::filesystem::path path_;
};

// For the CPU, the kernel is followed by a function that calls it with the arguments of a launch.
std::string unitFor(const std::string& text, const KernelFile& file, bool isForCpu)
{
    std::string unit = fmt::format("#include \"{}\"\n#line 1 \"{}\"\n{}\n",
                                   isForCpu ? "cuda_on_cpu.h" : "kernel_types.h", sourceName, text);
    if (!isForCpu)
        return unit;
    std::vector<std::string> arguments;
    std::vector<PixelFormat> pictures = file.inputs;
    pictures.push_back(file.output);
    const auto add = [&](std::string_view type) {
        arguments.push_back(fmt::format("kernelcam_argument<{}>({})", type, arguments.size()));
    };
    for (const PixelFormat format : pictures)
        add(format == PixelFormat::Bgr ? "uchar3*" : "unsigned char*");
    add("int");
    add("int");
    for (const Param* slider : file.sliders)
        add(slider->decimals == 0 ? "int" : "float");
    return unit + fmt::format("\n#line {}\nKERNELCAM_ENTRY({}({}))\n", file.line, file.function,
                              fmt::join(arguments, ", "));
}

// GCC and Clang write "kernel.cu:3:5: error: ...", and NVRTC writes "kernel.cu(3): error: ...".
Diagnostics errorsIn(std::string_view log, int fallbackLine)
{
    constexpr std::size_t mostErrors = 10;
    Diagnostics errors;
    int line = fallbackLine;
    for (const std::string_view entry : split(log, '\n')) {
        // An error within one of our headers belongs to the last line of the user's that was named.
        if (entry.starts_with(sourceName) && entry.size() > sourceName.size())
            std::from_chars(entry.data() + sourceName.size() + 1, entry.data() + entry.size(), line);
        // Notes and the lines that name a function quote the user's names, which may hold the word "error".
        if (entry.find(": note: ") != std::string_view::npos || entry.find(": In ") != std::string_view::npos)
            continue;
        const std::size_t mark = entry.find("error");
        const std::size_t undefined = entry.find("undefined reference");
        const std::size_t colon = entry.find(": ", mark);
        if (undefined != std::string_view::npos)
            addMissing(errors, {{fallbackLine, std::string(entry.substr(undefined))}});
        else if (colon != std::string_view::npos && !entry.starts_with(' ') && !entry.starts_with("collect2"))
            addMissing(errors, {{line, std::string(entry.substr(colon + 2, 400))}});
        if (errors.size() == mostErrors)
            break;
    }
    return errors;
}

// Looks only at what the compiler says about itself. Other lines quote the user's code, which may hold any
// words.
bool saysItWasStopped(std::string_view log)
{
    return std::ranges::any_of(split(log, '\n'), [](std::string_view entry) {
        const auto says = [&](std::string_view words) { return entry.find(words) != std::string_view::npos; };
        return !entry.starts_with(' ') && !says(sourceName) &&
               (says("signal terminated program") || says("failed due to signal") ||
                says(": out of memory") || says("memory exhausted"));
    });
}

CompiledKernel compileNow(const std::string& text, const std::string& architecture)
try {
    if (text.size() > maxCodeBytes)
        return {
            .errors = {{1, fmt::format("The code is over {} KiB. Make it shorter.", maxCodeBytes >> 10)}}};
    const std::shared_ptr<const KernelFile> file = parseKernel(text);
    if (!file->problems.empty() || (architecture.empty() && !file->cpuProblems.empty()))
        return {.errors = file->problems.empty() ? file->cpuProblems : file->problems};

    const ScratchFolder folder;
    for (const char* name : emptyHeaders)
        folder.write(name, "");
    for (const auto& [name, header] : compilerHeaders)
        folder.write(fmt::format("{}.h", name), header);
    folder.write(compiledSource, unitFor(text, *file, architecture.empty()));

    // The worker's limit on processor time ends a compiler that runs away. This limit ends a compiler that
    // waits for ever.
    constexpr std::chrono::seconds patience{15};
    WorkerProcess compiler({"compile", folder.path(), architecture, file->function});
    std::byte nothing{};
    const auto giveUp = std::chrono::steady_clock::now() + patience;
    while (compiler.receive({&nothing, 1}, std::chrono::seconds(1)) != WorkerProcess::Heard::End &&
           std::chrono::steady_clock::now() < giveUp) {
    }
    const int status = compiler.endStatus();
    const std::string log = folder.read("log");
    if (status == 0)
        return {folder.read(compiledBinary), folder.read(compiledSymbol)};
    if (status == compilerIsMissing)
        return {.trouble = std::string(trimmed(log))};
    if (status < 0 || saysItWasStopped(log))
        return {.errors = {
                    {file->line, fmt::format("The compiler was stopped, as it needed over {} s or too much "
                                             "memory. Look for a macro or a template that never ends.",
                                             compilerSeconds)}}};
    const Diagnostics errors = errorsIn(log, file->line);
    return {.errors = errors.empty()
                          ? Diagnostics{{file->line, "The compiler failed: " + inQuotes(trimmed(log))}}
                          : errors};
} catch (const Error& error) {
    return {.trouble = error.what()};
}

} // namespace

std::shared_future<CompiledKernel> compileKernel(const std::string& text, const std::string& architecture)
{
    struct Remembered {
        std::string key;
        std::shared_future<CompiledKernel> result;
    };
    constexpr std::size_t mostRemembered = 80;
    static std::mutex mutex;
    // Destroying this at exit waits for any running compiler, which then leaves no files behind.
    static std::list<Remembered> recent;
    const std::scoped_lock lock(mutex);

    const std::string key = architecture + ' ' + text;
    const auto found = std::ranges::find(recent, key, &Remembered::key);
    if (found != recent.end()) {
        recent.splice(recent.begin(), recent, found);
        // A missing compiler may have been installed since.
        const auto& result = found->result;
        if (result.wait_for(std::chrono::seconds(0)) != std::future_status::ready ||
            result.get().trouble.empty())
            return result;
        recent.pop_front();
    }
    recent.push_front({key, std::async(std::launch::async, compileNow, text, architecture)});
    recent.resize(std::min(recent.size(), mostRemembered));
    return recent.front().result;
}

} // namespace kernelcam
