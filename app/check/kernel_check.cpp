#include "check/kernel_check.h"
#include "common/mat.h"
#include "user_code/checker/analysis.h"

#include <fmt/format.h>
#include <opencv2/imgproc.hpp>

namespace kernelcam {
namespace {

using Kind = KernelFinding::Kind;

constexpr std::string_view checkedStep = "checked";

// A grey picture equals a colour one that has it in all three channels.
cv::Mat asColour(const Image& image)
{
    cv::Mat pixels = asMat(image);
    if (pixels.channels() == 1)
        cv::cvtColor(asMat(image), pixels, cv::COLOR_GRAY2BGR);
    return pixels;
}

std::string valueText(cv::Vec3b pixel)
{
    return pixel[0] == pixel[1] && pixel[1] == pixel[2]
               ? std::to_string(pixel[0])
               : fmt::format("R {} G {} B {}", pixel[2], pixel[1], pixel[0]);
}

// Returns words about the first pixel that differs, if any does.
std::string compare(const Image& made, const Image& expected, const CheckReference& reference,
                    std::size_t& differing)
{
    const cv::Mat_<cv::Vec3b> own = asColour(made);
    const cv::Mat_<cv::Vec3b> right = asColour(expected);
    if (own.size() != right.size()) {
        differing += right.total();
        return fmt::format("Its picture is {}×{}, and should be {}×{}.", own.cols, own.rows, right.cols,
                           right.rows);
    }
    std::string first;
    for (int y = reference.margin; y < own.rows - reference.margin; ++y) {
        for (int x = reference.margin; x < own.cols - reference.margin; ++x) {
            if (cv::norm(cv::Vec3i(own(y, x)) - cv::Vec3i(right(y, x)), cv::NORM_INF) <= reference.tolerance)
                continue;
            ++differing;
            if (first.empty())
                first = fmt::format("In a picture of {}×{}, pixel ({}, {}) is {}, and should be {}.",
                                    own.cols, own.rows, x, y, valueText(own(y, x)), valueText(right(y, x)));
        }
    }
    return first;
}

void compareAll(const Chain& chain, const CheckReference& reference, int line, CheckedFile& checked)
try {
    CodeTrust trust;
    trust.allowAll();
    Engine engine({.backend = Backend::Cpu});
    std::string first;
    for (const auto& [frame, expected] : reference.samples) {
        const std::string words =
            compare(viewOnCpu(engine, frame, {chain, {std::string(checkedStep)}}, trust), expected, reference,
                    checked.differing);
        first = first.empty() ? words : first;
    }
    if (!first.empty())
        checked.findings.push_back(
            {Kind::Differs, {line, fmt::format("{} pixels differ. {}", checked.differing, first)}});
} catch (const Error& error) {
    checked.findings.push_back({Kind::Crash, {line, error.what()}});
}

} // namespace

Image viewOnCpu(Engine& engine, const Image& frame, const ChainViews& wanted, const CodeTrust& trust)
{
    const Output output = engine.process({.frame = frame,
                                          .wanted = wanted,
                                          .continuity = Continuity::Fresh,
                                          .wantsReadings = true,
                                          .trust = &trust});
    if (const StepReport* refused = output.firstRefusal())
        throw Error(refused->status.reason);
    return output.views.front().image;
}

Chain chainForFile(const std::string& file, const std::vector<Edit::Setting>& sliders)
{
    Chain chain = withEdit({}, {.steps = {{std::string(checkedStep), "code"}},
                                .settings = {{fmt::format("{}.file", checkedStep), file}}});
    for (const Edit::Setting& slider : sliders) {
        if (const std::string key = fmt::format("{}.{}", checkedStep, slider.key);
            std::ranges::count(chain.controls(), key, &Control::key) > 0)
            chain = withSetting(chain, key, slider.value);
    }
    return chain;
}

CheckedFile checkKernelFile(const std::string& file, const CheckReference& reference)
{
    CheckedFile checked{file};
    Chain chain;
    try {
        chain = chainForFile(file, reference.sliders);
    } catch (const UsageError& error) {
        checked.findings.push_back({Kind::Compile, {1, error.what()}});
        return checked;
    }
    const auto program = AllowedProgram::ofUsersOwn(chain.steps().back().code());
    const KernelAnalysis analysis = analyseKernel(program).get();
    if (!analysis.trouble.empty())
        throw Error(analysis.trouble);
    for (const Diagnostic& error : analysis.errors)
        checked.findings.push_back({Kind::Compile, error});
    checked.findings.insert(checked.findings.end(), analysis.findings.begin(), analysis.findings.end());
    for (const Diagnostic& problem : checked.hasPassed() ? analysis.problems : Diagnostics())
        checked.findings.push_back({Kind::Unwritten, problem});
    const std::shared_ptr<const KernelFile> parsed = parseKernel(program.text());
    checked.costs = analysis.costs;
    checked.remarks = parsed->notes;
    checked.remarks.insert(checked.remarks.end(), analysis.warnings.begin(), analysis.warnings.end());
    if (analysis.isChecked() && !analysis.isUnsafe && analysis.problems.empty() && !reference.samples.empty())
        compareAll(chain, reference, parsed->line(), checked);
    return checked;
}

} // namespace kernelcam
