#include "base/error.h"
#include "core/explanation.h"
#include "filters/code/code.h"
#include "user_code/reading/kernel_file.h"

namespace kernelcam {

// A user's kernel runs in a separate process, and that has been written only for Linux.
std::unique_ptr<Pass> makeCpuCode()
{
    throw UsageError("A code step runs only on Linux. Remove it from the chain, or use WSL2.");
}

bool settleCode(const Settings& /*settings*/, const CodeTrust* /*trust*/, Urgency /*urgency*/)
{
    return true;
}

KernelReading readingOf(const Settings& settings)
{
    return parseKernel(settings.text(codeText))->reading;
}

bool isUnsafeCode(const Settings& /*settings*/)
{
    return false;
}

Explanation explainCode(const Probe& /*probe*/)
{
    return {};
}

} // namespace kernelcam
