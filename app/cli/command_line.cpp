#include "cli/command_line.h"

#include "base/error.h"
#include "base/text.h"
#include "bench/workloads.h"
#include "settings/preset_file.h"
#include "show/show_file.h"
#include "user_code/gallery.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

namespace kernelcam {
namespace {

struct Subcommand {
    Command command;
    std::string_view name;
    std::string_view help;
};

constexpr std::array<Subcommand, 7> subcommands{{
    {Command::Window, "", "Shows what a GPU does to a live picture."},
    {Command::Process, "process", "Runs the same pipeline with no window, and drops nothing."},
    {Command::Check, "check",
     "Finds faults in CUDA kernels, with no GPU. It runs the files, and is no sandbox."},
    {Command::Devices, "devices", "Lists cameras with their modes, and GPUs."},
    {Command::Params, "params", "Lists every filter, parameter and view."},
    {Command::Bench, "bench", "Times the engines against OpenCV and the bus."},
    {Command::Doctor, "doctor", "Says what works on this computer, and how to fix what does not."},
}};

// Every value is taken as text and read here, so that each complaint has the same form.
class Flags {
public:
    using Reader = std::function<void(const std::string&)>;

    explicit Flags(CLI::App& app) : app_(app) {}

    void flag(const std::string& name, bool& target, const std::string& help)
    {
        app_.add_flag(name, target, help);
    }

    // An option that is given twice is read twice.
    CLI::Option* option(const std::string& name, const std::string& valueName, const std::string& help,
                        const Reader& read)
    {
        const auto readEach = [read](const CLI::results_t& values) {
            std::ranges::for_each(values, read);
            return true;
        };
        return app_.add_option(name, readEach, help)
            ->type_name(valueName)
            ->multi_option_policy(name.starts_with('-') ? CLI::MultiOptionPolicy::TakeAll
                                                        : CLI::MultiOptionPolicy::Throw);
    }

    // A word after it that does not begin with a hyphen is its value.
    void optionalValue(const std::string& name, const std::string& valueName, const std::string& help,
                       std::optional<std::string>& target)
    {
        option(name, valueName, help, [&target](const std::string& text) { target = text; })
            ->expected(0, 1)
            ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
    }

    template <typename Enum>
    void choice(const std::string& name, const std::vector<std::string_view>& words, const std::string& help,
                Enum& target)
    {
        option(name, fmt::format("{}", fmt::join(words, "|")), help,
               [name, words, &target](const std::string& text) {
                   const auto found = std::ranges::find(words, lowerCase(text));
                   if (found == words.end())
                       throw UsageError(fmt::format("{} cannot be {}. Give one of {}.", name, inQuotes(text),
                                                    fmt::join(words, ", ")));
                   target = static_cast<Enum>(found - words.begin());
               });
    }

    template <typename Number, typename Target>
    void number(const std::string& name, Number min, Number max, const std::string& help, Target& target,
                const std::string& unit = "SECONDS")
    {
        constexpr bool whole = std::is_integral_v<Number>;
        option(name, whole ? "N" : unit, help, [=, &target](const std::string& text) {
            if (whole)
                refuseThousandsComma(text, name);
            const double value = parseNumber(text).value_or(-1);
            if (value < static_cast<double>(min) || value > static_cast<double>(max) ||
                (whole && value != std::floor(value))) {
                throw UsageError(fmt::format("{} cannot be {}. Give a {}number from {} to {}.", name,
                                             inQuotes(text), whole ? "whole " : "", min, max));
            }
            target = static_cast<Number>(value);
        });
    }

private:
    CLI::App& app_;
};

// These flags have meaning only in combination, so they are gathered first.
struct OutputFlags {
    RecordingOptions recording;
    Path take;
    Path table;
    Path summary;
    // Each file comes with the position of its step.
    std::vector<std::pair<std::size_t, std::string>> codeFiles;
    bool lossless = false;
};

Size parseSize(const std::string& text)
{
    const Mode mode = parseMode(text);
    if (mode != Mode{.size = mode.size})
        throw UsageError(fmt::format("The size {} is not valid. Write it as 1920x1080.", inQuotes(text)));
    return mode.size;
}

void addGpuFlag(Flags& flags, CommandLine& line)
{
    flags.number("--gpu", 0, 255, "Which GPU, as `kernelcam devices` numbers them", line.engine.gpu);
}

void addChainFlags(Flags& flags, CommandLine& line)
{
    flags
        .option("--add", "NAME=FILTER[:INPUT]",
                "Adds a step, which reads the one before it; can be given several times",
                [&](const std::string& text) { line.edit.steps.push_back(parseNewStep(text)); })
        ->trigger_on_parse();
    flags.flag("--allow-code", line.allowsCode, "Runs code that a preset, snapshot, take or show holds");
    flags.option("--set", "KEY=VALUE", "Sets a parameter; repeatable. See `kernelcam params`",
                 [&](const std::string& text) { line.edit.settings.push_back(parseSetting(text)); });
    flags.option("--preset", "NAME|FILE",
                 "Starts from a preset: a built-in one, one of your own, a TOML file or a saved PNG",
                 [&](const std::string& text) { line.preset = presetFromFileOrName(text); });
}

void addCheckFlags(Flags& flags, CommandLine& line)
{
    flags
        .option("FILE.cu", "", "The kernels, each of which is checked by itself",
                [&](const std::string& text) { line.checkedFiles.push_back(text); })
        ->required()
        ->expected(1, -1)
        ->allow_extra_args()
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    flags.option("--against", "VIEW|FILE.cu", "Each file's picture must equal this view's, or this kernel's",
                 [&](const std::string& text) { line.against = text; });
    flags.number("--tolerance", 0, 255, "How many levels a pixel may differ by (default 0)", line.tolerance);
    flags.number("--margin", 0, maxFrameSide,
                 "Leaves this many pixels at the border out of the comparison (default 0)", line.margin);
    flags.option("--source", "SOURCE", "Compares on this source's first frame, and not on noise",
                 [&](const std::string& text) { line.source = text; });
    addChainFlags(flags, line);
}

void addPipelineFlags(Flags& flags, CommandLine& line, OutputFlags& gathered)
{
    const bool isBatch = line.command == Command::Process;
    CLI::Option* source = flags.option(
        "SOURCE", "",
        std::string(
            "A camera, file, folder, %04d pattern, URL, gst:PIPELINE, scene:demo, or - for standard input") +
            (isBatch ? "; several are taken in turn" : ""),
        [&](const std::string& text) {
            if (line.source)
                line.laterSources.push_back(text);
            else
                line.source = text;
        });
    if (isBatch)
        source->required()->expected(1, -1)->allow_extra_args()->multi_option_policy(
            CLI::MultiOptionPolicy::TakeAll);
    flags.option("--views", "A,B", "The views (default source,grey,blurred,sobel)",
                 [&](const std::string& text) { line.views = text; });
    addChainFlags(flags, line);
    flags
        .option(
            "--code", "FILE.cu",
            "Adds a step that runs this CUDA kernel, and is named after its file; can be given several times",
            [&](const std::string& text) {
                gathered.codeFiles.emplace_back(line.edit.steps.size(), text);
                line.edit.steps.push_back({"", "code"});
            })
        ->trigger_on_parse();
    flags.choice("--backend", {"auto", "cuda", "cpu"}, "auto falls back to the CPU; cuda fails instead",
                 line.engine.backend);
    flags.choice("--memory", {"zero-copy", "copy"}, "How frames reach the GPU", line.engine.memory);
    addGpuFlag(flags, line);
    flags.option("--mode", "WxH@FPS[:FORMAT]", "A camera's mode, or a scene's size and rate",
                 [&](const std::string& text) { line.mode = parseMode(text); });
    flags.number("--start", 0.0, 1e6, "Where in a file to begin", line.start);
    flags.choice("--deinterlace", {"auto", "off"},
                 "auto removes the combs of video that is marked as interlaced", line.reading.deinterlacing);
    if (line.command == Command::Process)
        flags.choice("--decoder", {"auto", "cpu"},
                     "auto decodes H.264 and HEVC on the GPU, if that runs the chain", line.decoder);
    flags.number("--time-scale", 1e-6, 1e6, "Multiplies the times in tables, for slow motion or a time lapse",
                 line.reading.timeScale, "FACTOR");
    flags.number<std::uint64_t>("--frames", 1, 1000000000000, "Stops after that many frames", line.frames);
    flags.number("--duration", 0.001, 1e6, "Stops that long after the first frame", line.duration);
    flags.option("--stats", "FILE", "Writes statistics as JSON on exit; - is standard output",
                 [&](const std::string& text) { line.stats = text; });
}

void addOutputFlags(Flags& flags, CommandLine& line, OutputFlags& gathered)
{
    RecordingOptions& recording = gathered.recording;
    const bool window = line.command == Command::Window;
    flags.option(window ? "--record" : "-o,--output", "PATH",
                 window ? "Records to .mp4 or .mkv; {view} gives each view its own file"
                        : "Writes .mp4, .mkv, .png, .jpg or .flo, or - for YUV4MPEG on standard output; %04d "
                          "numbers images; {view} gives each view its own file, and {name} each source",
                 [&](const std::string& text) { recording.path = text; });
    flags.option("--take", "PATH", "Records frames and settings to an .mkv that replays exactly",
                 [&](const std::string& text) { gathered.take = text; });
    flags.option("--table", "PATH",
                 "Writes the chain's last table as .csv or .jsonl; - is standard output; {step} gives each "
                 "table its own file",
                 [&](const std::string& text) { gathered.table = text; });
    flags.option("--summary", "PATH",
                 "Writes a row for every frame, with how many rows that table has for it",
                 [&](const std::string& text) { gathered.summary = text; });
    flags.option(
        "--when", "STEP",
        "Records only while that step has rows; %03d in a video's name gives each event its own clip",
        [&](const std::string& text) { line.when = text; });
    flags.number("--pad", 0.0, 3600.0, "With --when, also records this long before and after (default 0)",
                 recording.pad);
    flags.choice("--quality", {qualityNames.begin(), qualityNames.end()}, "Of video (default standard)",
                 recording.quality);
    flags.flag("--lossless", gathered.lossless, "Writes an .mkv that decodes to the exact pixels");
    flags.option("--canvas", "WxH", "Fits tiled views within this (default 1920x1080 for lossy video)",
                 [&](const std::string& text) { recording.canvasLimit = parseSize(text); });
    flags.flag("--burn-titles", recording.burnIn.titles, "Draws each view's title into the output");
    flags.flag("--burn-timing", recording.burnIn.timing, "Draws the engine's time into the output");
    flags.flag("--overwrite", line.overwrites, "Replaces outputs that exist");
}

void addFlags(Flags& flags, CommandLine& line, OutputFlags& gathered)
{
    if (line.command == Command::Window || line.command == Command::Process) {
        addPipelineFlags(flags, line, gathered);
        addOutputFlags(flags, line, gathered);
    } else {
        flags.flag("--json", line.json, "Prints JSON");
    }
    if (line.command == Command::Window) {
        flags.flag("--fullscreen", line.fullscreen, "Starts in full screen");
        flags.flag("--as-shown", line.recordsAsShown,
                   "Records the stage as it is on screen, at 1280x720 or at --canvas");
        flags.optionalValue("--microphone", "[NAME]",
                            "Records sound from the default microphone, or from this one", line.microphone);
        flags.optionalValue("--virtual-camera", "[NODE]",
                            "Sends the stage to the first free v4l2loopback device, or to this one",
                            line.virtualCamera);
        flags.option("--show", "FILE.toml",
                     "Opens these slides, or the built-in show named tour, learn or booth",
                     [&](const std::string& text) {
                         line.slides = loadShow(text);
                         line.showName = text;
                     });
        flags.flag("--kiosk", line.isKiosk,
                   "Fills the screen, locks the window, and starts again when it is left alone");
        flags.number("--history", 0, 1 << 20,
                     "MiB of a live source to keep for rewinding (default 512); 0 is off", line.historyMib);
        flags.option("--screenshot", "FILE", "Saves a picture of the whole window on exit",
                     [&](const std::string& text) { line.screenshot = text; });
    } else if (line.command == Command::Check) {
        addCheckFlags(flags, line);
    } else if (line.command == Command::Bench) {
        flags.option("--workload", "NAME",
                     "Can be given several times. The default is all of " + workloadNames() +
                         ". There are also chain, filters, filters/NAME, person, video and zones",
                     [&](const std::string& text) { line.workloads.push_back(lowerCase(text)); });
        flags.option("--footage", "SOURCE", "Real frames, scaled to each size, instead of a built-in scene",
                     [&](const std::string& text) { line.source = text; });
        flags.option("--size", "WxH",
                     "Can be given several times. The default is 640x480, 720p, 1080p and 4K",
                     [&](const std::string& text) { line.sizes.push_back(parseSize(text)); });
        flags.number("--learn", 1, 100000, "How many frames a model sees before it is timed (default 60)",
                     line.learningFrames);
        flags.flag("--gpu-only", line.gpuOnly,
                   "Skips the CPU engine and OpenCV, which take up most of a run");
        flags.flag("--avx2", line.limitsToAvx2, "Makes the CPU engine do without AVX-512");
        flags.number("--threads", 1, 1024, "CPU threads, for Kernelcam and OpenCV alike", line.threads);
        addGpuFlag(flags, line);
    }
    flags.flag("-v,--verbose", line.verbose, "Logs everything to standard error");
}

// A kernel's step is named last, once all the names that it must avoid are known.
void linkSteps(const OutputFlags& gathered, CommandLine& line)
{
    std::vector<Edit::NewStep>& steps = line.edit.steps;
    std::vector<std::string> taken;
    for (const Edit* edit : {line.preset ? &line.preset->edit : &line.edit, &line.edit}) {
        for (const Edit::NewStep& step : edit->steps)
            taken.push_back(lowerCase(trimmed(step.name)));
    }
    for (const auto& [place, file] : gathered.codeFiles) {
        if (file.empty())
            throw UsageError("--code needs the name of a .cu file.");
        steps[place].name =
            taken.emplace_back(stepNameFor(Path(kernelFileName(file)).stem().string(), taken));
        line.edit.settings.insert(line.edit.settings.begin(), {steps[place].name + ".file", file});
    }
    for (std::size_t i = 1; i < steps.size(); ++i)
        steps[i].after = steps[i - 1].name;
}

void combine(OutputFlags gathered, CommandLine& line)
{
    linkSteps(gathered, line);
    RecordingOptions& recording = gathered.recording;
    recording.live = line.command == Command::Window;
    recording.ifExists = line.overwrites ? IfExists::Replace : IfExists::Refuse;
    if (gathered.lossless)
        recording.quality = Quality::Lossless;
    line.fullscreen = line.fullscreen || line.isKiosk;
    if (line.recordsAsShown && !recording.path.empty()) {
        recording.kind = RecordingKind::AsShown;
        recording.canvas =
            recording.canvasLimit == Size{} ? usualStageSize : std::exchange(recording.canvasLimit, {});
        if (std::min(recording.canvas.width, recording.canvas.height) < 240)
            throw UsageError("The stage needs 240 pixels each way. Give a larger --canvas.");
        if (recording.burnIn != BurnIn{})
            line.warnings.emplace_back(
                "The --burn flags have no effect with --as-shown: the stage has its own titles and timing.");
    }
    if (std::error_code ignored;
        line.microphone && std::filesystem::is_regular_file(*line.microphone, ignored))
        throw UsageError(
            fmt::format("{} is a file, and was taken for the microphone's name. Put it before --microphone.",
                        inQuotes(*line.microphone)));
    if (line.microphone && recording.path.empty() && !gathered.take.empty())
        line.warnings.emplace_back("A take has no sound. Add --record to keep what the microphone hears.");
    if (!recording.path.empty())
        line.outputs.push_back(recording);
    if (!gathered.take.empty())
        line.outputs.push_back({.path = gathered.take,
                                .kind = RecordingKind::Take,
                                .ifExists = recording.ifExists,
                                .live = recording.live});
    for (const Path* table : {&gathered.table, &gathered.summary}) {
        if (!table->empty())
            line.outputs.push_back({.path = *table,
                                    .kind = RecordingKind::Rows,
                                    .ifExists = recording.ifExists,
                                    .live = recording.live,
                                    .isSummary = table == &gathered.summary});
    }
    if (std::ranges::count(std::array<Path, 4>{recording.path, gathered.table, gathered.summary, line.stats},
                           standardOutputName) > 1)
        throw UsageError(fmt::format("Only one of {}, --table, --summary and --stats can go to standard "
                                     "output. Give the others a file each.",
                                     recording.flagName()));
    if (!line.when.empty() && recording.path.empty())
        line.warnings.push_back("--when has no effect without " + recording.flagName() +
                                ": a take and a table have every frame.");
    if (recording.pad > 0 && line.when.empty())
        line.warnings.emplace_back("--pad has no effect without --when.");
    if (line.command == Command::Process && line.outputs.empty() && line.stats.empty())
        throw UsageError("There is nothing to write. Give -o PATH, as in -o edges.mp4 or -o frames/%04d.png, "
                         "or --table PATH.");
    const bool shapesVideo = recording.canvasLimit != Size{} || recording.burnIn != BurnIn{} ||
                             recording.quality != Quality::Standard;
    if (recording.path.empty() && shapesVideo)
        line.warnings.push_back(
            "--canvas, --quality, --lossless and the --burn flags have no effect without " +
            recording.flagName() + ".");
}

// Newer versions of CLI11 would otherwise reflow the footer's columns.
void keepFooterColumns(auto& formatter)
{
    if constexpr (requires { formatter.enable_footer_formatting(false); })
        formatter.enable_footer_formatting(false);
}

} // namespace

std::optional<CommandLine> parseCommandLine(std::vector<std::string> arguments)
{
    const auto* chosen = subcommands.begin();
    if (!arguments.empty() && !arguments.front().empty()) {
        if (const auto* named = std::ranges::find(subcommands, arguments.front(), &Subcommand::name);
            named != subcommands.end()) {
            chosen = named;
            arguments.erase(arguments.begin());
        }
    }
    CLI::App app(std::string(chosen->help), std::string(trimmed(fmt::format("kernelcam {}", chosen->name))));
    CommandLine line;
    line.command = chosen->command;
    line.hasWindow = line.command == Command::Window;
    OutputFlags gathered;
    Flags flags(app);
    addFlags(flags, line, gathered);
    if (line.command == Command::Window) {
        app.set_version_flag("--version", "kernelcam " KERNELCAM_VERSION);
        std::string footer = "Other commands, each with its own --help:";
        for (const Subcommand& other : std::span(subcommands).subspan(1))
            footer += fmt::format("\n  kernelcam {:<9} {}", other.name, other.help);
        app.footer(footer);
        keepFooterColumns(*app.get_formatter());
    }

    try {
        std::ranges::reverse(arguments); // CLI11 wants them in reverse order.
        app.parse(arguments);
    } catch (const CLI::Success& request) {
        app.exit(request);
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        throw UsageError(fmt::format("{}. See `{} --help`.", error.what(), app.get_name()));
    }
    combine(std::move(gathered), line);
    return line;
}

} // namespace kernelcam
