#include "cpu/cpu_runner.h"
#include "filters/code/code_pass.h"
#include "user_code/checker/analysis.h"
#include "user_code/checker/thread_probe.h"

namespace kernelcam {
namespace {

struct CpuExchange {
    static KernelTarget open(std::size_t bytes) { return {"", {-1, bytes, false, {}}}; }
    static std::uint8_t* arena(const KernelHost& host) { return host.pages(); }
    static void copyRows(const CpuRunner& /*runner*/, const ImageView& from, Plane to)
    {
        copyPixels(from, {from.layout, {to}});
    }
    static void send(const Job& /*job*/, const KernelHost& /*host*/, std::size_t /*bytes*/) {}
    static void receive(const Job& /*job*/, const KernelHost& /*host*/, std::size_t /*bytes*/) {}
};

} // namespace

std::unique_ptr<Pass> makeCpuCode()
{
    return std::make_unique<CodePass<CpuRunner, CpuExchange>>();
}

bool settleCode(const Settings& settings, const CodeTrust* trust, Urgency urgency)
{
    const std::optional<AllowedProgram> program = AllowedProgram::admit(settings.text(codeText), trust);
    if (!program)
        return false;
    const std::shared_future<KernelAnalysis> analysis = analyseKernel(*program);
    if (urgency != Urgency::Streaming)
        analysis.wait();
    return finishedAnalysisOf(program->text()).has_value();
}

KernelReading readingOf(const Settings& settings)
{
    const std::string program = settings.text(codeText);
    const auto finished = finishedAnalysisOf(program);
    return finished ? finished->get().reading : parseKernel(program)->reading;
}

bool isUnsafeCode(const Settings& settings)
{
    const auto finished = finishedAnalysisOf(settings.text(codeText));
    return finished && finished->get().isUnsafe;
}

Explanation explainCode(const Probe& probe)
{
    return explainThread(probe.settings.text(codeText), probe);
}

} // namespace kernelcam
