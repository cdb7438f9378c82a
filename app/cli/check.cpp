#include "base/text.h"
#include "check/kernel_check.h"
#include "cli/commands.h"
#include "common/mat.h"
#include "common/signals.h"
#include "cpu/threads.h"
#include "run/chain_flags.h"
#include "run/json_output.h"
#include "source/filter_once.h"

#include <future>

namespace kernelcam {
namespace {

// The largest comes first, so that a kernel's worker starts only once.
constexpr std::array<Size, 3> comparedSizes{{{333, 201}, {131, 67}, {37, 53}}};

Image firstFrameOf(const std::string& name)
{
    const std::unique_ptr<Source> source = openerFor(resolveSource(name))({});
    const std::optional<Frame> frame = source->read();
    if (!frame)
        throw Error(fmt::format("{} has no frames.", inQuotes(name)));
    return ImagePool().copyOf(bgrOf(frame->image));
}

// Each frame is at most the source's size. One is all of it, and the others are parts from its middle.
std::vector<Image> framesFor(const CommandLine& line)
{
    const ImagePool pool;
    std::vector<Image> frames;
    if (line.source)
        frames.push_back(firstFrameOf(*line.source));
    cv::RNG random(1);
    for (const Size size : comparedSizes) {
        if (!line.source) {
            random.fill(asMat(frames.emplace_back(pool.acquire({size.width, size.height, PixelFormat::Bgr}))),
                        cv::RNG::UNIFORM, 0, 256);
        } else if (const cv::Mat whole = asMat(frames.front());
                   size.width < whole.cols && size.height < whole.rows) {
            frames.push_back(pool.copyOf(asImageView(whole(
                {(whole.cols - size.width) / 2, (whole.rows - size.height) / 2, size.width, size.height}))));
        }
    }
    return frames;
}

CheckReference referenceFor(const CommandLine& line)
{
    CheckReference reference{.tolerance = line.tolerance, .margin = line.margin};
    // A key with no step in it is the name of a slider.
    Edit edit = line.edit;
    const auto isSlider = [](const Edit::Setting& setting) {
        return setting.key.find('.') == std::string::npos;
    };
    std::ranges::copy_if(edit.settings, std::back_inserter(reference.sliders), isSlider);
    std::erase_if(edit.settings, isSlider);
    const Chain chain = withEdit(line.preset ? line.preset->chain : Chain(), edit);
    if (line.against.empty()) {
        if (line.source || line.preset || !line.edit.isEmpty() || line.tolerance > 0 || line.margin > 0)
            throw UsageError("These options are about a comparison, so they need --against.");
        return reference;
    }
    CodeTrust trust;
    if (line.allowsCode)
        trust.allowAll();
    ChainViews wanted;
    if (lowerCase(line.against).ends_with(".cu") || line.against.starts_with("gallery:")) {
        wanted.chain = chainForFile(line.against, reference.sliders);
        wanted.views = {wanted.chain.steps().back().name};
        trust.allowAll();
    } else {
        wanted = {chain, chain.parseViews(line.against)};
    }
    for (const Step* step : stepsWithNamedCode(line, chain))
        trust.allow(step->code());
    Engine engine({.backend = Backend::Cpu});
    for (const Image& frame : framesFor(line)) {
        if (2 * line.margin < std::min(frame.layout.width, frame.layout.height))
            reference.samples.push_back({frame, viewOnCpu(engine, frame, wanted, trust)});
    }
    if (reference.samples.empty())
        throw UsageError("The --margin leaves nothing to compare. Give a smaller one.");
    return reference;
}

Json jsonOf(const CheckedFile& checked)
{
    Json file{{"file", checked.file},      {"passed", checked.hasPassed()}, {"differing", checked.differing},
              {"findings", Json::array()}, {"advice", Json::array()},       {"remarks", Json::array()}};
    const auto placed = [](Json entry, const Diagnostic& where) {
        entry["line"] = where.line;
        if (!where.file.empty())
            entry["header"] = where.file;
        return entry;
    };
    for (const KernelFinding& finding : checked.findings) {
        Json entry = placed({{"kind", finding.kindName()}}, finding.where);
        if (finding.block && finding.thread)
            entry.update({{"block", *finding.block}, {"thread", *finding.thread}});
        entry["message"] = finding.where.message;
        file[finding.isAdvice() ? "advice" : "findings"].push_back(std::move(entry));
    }
    for (const Diagnostic& remark : checked.remarks)
        file["remarks"].push_back(placed({{"message", remark.message}}, remark));
    file["costs"] = Json::array();
    for (const LineCost& cost : checked.costs)
        file["costs"].push_back({{"line", cost.line},
                                 {"memory", cost.isShared ? "shared" : "global"},
                                 {"requests", cost.requests},
                                 {"transactions", cost.transactions}});
    return file;
}

// A file's name or text must not be able to write control codes to the terminal.
void printLine(std::string text)
{
    std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' ' || letter == 127; }, ' ');
    fmt::print("{}\n", text);
}

void printReport(const CheckedFile& checked)
{
    printLine(fmt::format("{}: {}", checked.file, checked.hasPassed() ? "passed" : "FAILED"));
    const auto print = [&](std::string_view kind, Diagnostic where) {
        where.message = fmt::format("{}: {}", kind, where.message);
        printLine("  " + formatDiagnostics(checked.file, {where}));
    };
    for (const KernelFinding& finding : checked.findings)
        print(finding.isAdvice() ? fmt::format("advice ({})", finding.kindName())
                                 : std::string(finding.kindName()),
              finding.where);
    for (const Diagnostic& remark : checked.remarks)
        print("remark", remark);
    std::fflush(stdout);
}

} // namespace

int runCheck(const CommandLine& line)
{
    const CheckReference reference = referenceFor(line);
    catchSignals();
    const std::size_t count = line.checkedFiles.size();
    std::vector<std::promise<CheckedFile>> results(count);
    std::atomic<std::size_t> next = 0;
    const auto work = [&](const std::stop_token& stop) {
        for (std::size_t i = next++; i < count; i = next++) {
            try {
                if (stop.stop_requested() || interrupted())
                    throw Error("The check was interrupted.");
                results[i].set_value(checkKernelFile(line.checkedFiles[i], reference));
            } catch (...) {
                results[i].set_exception(std::current_exception());
            }
        }
    };
    std::vector<std::jthread> threads;
    while (threads.size() < std::min<std::size_t>({count, static_cast<std::size_t>(cpuThreadCount()), 32}))
        threads.emplace_back(work);

    Json files = Json::array();
    std::size_t passed = 0;
    for (std::promise<CheckedFile>& result : results) {
        std::future<CheckedFile> future = result.get_future();
        future.wait();
        if (interrupted())
            return exitInterrupted;
        const CheckedFile checked = future.get();
        passed += checked.hasPassed() ? 1 : 0;
        if (line.json)
            files.push_back(jsonOf(checked));
        else
            printReport(checked);
    }
    if (line.json)
        printJson({{"files", files}});
    else if (count > 1)
        fmt::print("{} of {} files passed.\n", passed, count);
    return passed == count ? exitDone : exitFailed;
}

} // namespace kernelcam
