#include "base/error.h"
#include "filters/code/code_pass.h"

// A user's kernel runs in a separate process, and that has been written only for Linux.
namespace kernelcam {

std::unique_ptr<Pass> makeCpuCode()
{
    throw UsageError("A code step runs only on Linux. Remove it from the chain, or use WSL2.");
}

std::unique_ptr<Pass> makeCpuCodeCheck()
{
    return makeCpuCode();
}

} // namespace kernelcam
