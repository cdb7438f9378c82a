#include "user_code/compiler.h"

#include "base/file_reading.h"
#include "base/lists.h"
#include "base/text.h"
#include "user_code/recent_results.h"
#include "user_code/worker/protocol.h"
#include "user_code/worker_process.h"

#include <charconv>
#include <filesystem>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fstream>

namespace kernelcam {
namespace {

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
        std::error_code ignored;
        return std::filesystem::exists(path_ / name, ignored) ? readFile(path_ / name, 64 << 20) : "";
    }

private:
    std::filesystem::path path_;
};

// For the CPU, the kernels are followed by a function for each launch.
std::string unitFor(const KernelFile& file, bool isForCpu)
{
    std::string unit = isForCpu ? "#include \"kernelcam_cpu.h\"\n" : "";
    unit += "#include \"kernelcam_standard.h\"\n";
    for (const std::string& library : file.libraries)
        unit += fmt::format("#include \"{}.h\"\n", library);
    unit += fmt::format("#line 1 \"{}\"\n{}\n", sourceName,
                        (isForCpu ? file.cpuSources : file.gpuSources).front().text);
    for (std::size_t i = 0; isForCpu && i < file.reading.launches.size(); ++i)
        unit += fmt::format("#line {}\nKERNELCAM_ENTRY({}, {})\n", file.reading.launches[i].line, i,
                            file.reading.launches[i].function);
    return unit;
}

// GCC and Clang write "kernel.cu:3:5: error: ...", and NVRTC writes "kernel.cu(3): error: ...".
Diagnostics messagesIn(std::string_view log, std::string_view severity, const KernelFile& file)
{
    constexpr std::size_t mostMessages = 10;
    Diagnostics messages;
    Diagnostic place{file.line(), ""};
    for (std::string_view entry : split(log, '\n')) {
        // A message from within one of our headers belongs to the last line of the user's that was named.
        entry.remove_prefix(entry.starts_with("./") ? 2 : 0);
        for (const SourceFile& source : file.gpuSources) {
            const std::string_view name = source.name.empty() ? sourceName : source.name;
            if (entry.starts_with(name) && entry.size() > name.size() &&
                std::from_chars(entry.data() + name.size() + 1, entry.data() + entry.size(), place.line).ec ==
                    std::errc())
                place.file = source.name;
        }
        // Notes and the lines that name a function quote the user's names, which may hold any word.
        if (entry.find(": note: ") != std::string_view::npos ||
            entry.find(": In ") != std::string_view::npos || entry.starts_with(' ') ||
            entry.starts_with("collect2"))
            continue;
        const std::size_t colon = entry.find(": ");
        const std::size_t end = colon == std::string_view::npos ? colon : entry.find(": ", colon + 2);
        if (const std::size_t undefined = entry.find("undefined reference");
            undefined != std::string_view::npos && severity == "error")
            addMissing(messages, {{file.line(), std::string(entry.substr(undefined))}});
        else if (end != std::string_view::npos &&
                 entry.substr(colon, end - colon).find(severity) != std::string_view::npos)
            addMissing(messages, {{place.line,
                                   std::string(entry.substr(
                                       end + 2, std::min<std::size_t>(400, entry.rfind(" [-W") - end - 2))),
                                   place.file}});
        if (messages.size() == mostMessages)
            break;
    }
    return messages;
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

} // namespace

std::span<const Example> compilerHeaders()
{
    static constexpr std::array headers{
#include "compiler_headers.inc"
    };
    return headers;
}

CompiledKernel compileNow(const AllowedProgram& program, const std::string& target)
try {
    if (program.text().size() > maxCodeBytes)
        return {
            .errors = {{1, fmt::format("The code is over {} KiB. Make it shorter.", maxCodeBytes >> 10)}}};
    const std::shared_ptr<const KernelFile> file = parseKernel(program.text());
    const bool isForCpu = target.empty() || target == tracedTarget;
    if (!file->problems.empty() || (isForCpu && !file->cpuProblems.empty()))
        return {.errors = file->problems.empty() ? file->cpuProblems : file->problems};

    const ScratchFolder folder;
    for (const auto& [name, header] : compilerHeaders())
        folder.write(fmt::format("{}.h", name), header);
    for (const SourceFile& header : std::span(isForCpu ? file->cpuSources : file->gpuSources).subspan(1))
        folder.write(header.name, header.text);
    folder.write(compiledSource, unitFor(*file, isForCpu));

    // The worker's limit on processor time ends a compiler that runs away. This limit ends a compiler that
    // waits for ever.
    constexpr std::chrono::seconds patience{30};
    std::vector<std::string> arguments{"compile", folder.path(), target};
    std::ranges::transform(file->reading.launches, std::back_inserter(arguments), &Launch::function);
    WorkerProcess compiler(arguments);
    std::byte nothing{};
    const auto giveUp = std::chrono::steady_clock::now() + patience;
    while (compiler.receive({&nothing, 1}, std::chrono::seconds(1)) != WorkerProcess::Heard::End &&
           std::chrono::steady_clock::now() < giveUp) {
    }
    const int status = compiler.endStatus();
    const std::string log = folder.read("log");
    if (status == 0)
        return {.binary = folder.read(compiledBinary), .warnings = messagesIn(log, "warning", *file)};
    if (status == compilerIsMissing)
        return {.trouble = std::string(trimmed(log))};
    if (status < 0 || saysItWasStopped(log))
        return {.errors = {
                    {file->line(), fmt::format("The compiler was stopped, as it needed over {} s or too much "
                                               "memory. Look for a macro or a template that never ends.",
                                               compilerSeconds)}}};
    Diagnostics errors = messagesIn(log, "error", *file);
    if (errors.empty())
        errors = {{file->line(), "The compiler failed: " + inQuotes(trimmed(log))}};
    if (!file->missingHeaders.empty())
        errors.front().message +=
            fmt::format(" (The cause may be that {} is not beside the file, or is too large.)",
                        fmt::join(file->missingHeaders, " or "));
    return {.errors = std::move(errors)};
} catch (const Error& error) {
    return {.trouble = error.what()};
}

std::shared_future<CompiledKernel> compileKernel(const AllowedProgram& program, const std::string& target)
{
    // Destroying this at exit waits for any running compiler, which then leaves no files behind.
    static RecentResults<CompiledKernel> recent;
    // A missing compiler may have been installed since.
    return recent.get(
        target + ' ' + program.text(), [=] { return compileNow(program, target); },
        [](const CompiledKernel& old) { return !old.trouble.empty(); });
}

} // namespace kernelcam
