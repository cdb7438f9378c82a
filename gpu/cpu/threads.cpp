#include "cpu/threads.h"

#include "base/system.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>

namespace kernelcam {

void runInBands(Size size, const std::function<void(int, int)>& work)
{
    // Each band repeats its neighbours' border rows, and waking a thread costs about as much as filtering
    // `fewestPixels`, so bands must not be small. A few bands for each thread still even out the load when
    // one core is busy.
    constexpr int fewestRows = 32;
    constexpr int fewestPixels = 1 << 15;
    const int threads = cpuThreadCount();
    const int bands =
        std::min({size.height / fewestRows, size.width * size.height / fewestPixels, 3 * threads});
    if (threads == 1 || bands < 2) {
        work(0, size.height);
        return;
    }
    tbb::parallel_for(0, bands,
                      [&](int band) { work(size.height * band / bands, size.height * (band + 1) / bands); });
}

int cpuThreadCount()
{
#ifdef __SANITIZE_THREAD__
    return 1; // ThreadSanitizer cannot see how the threads of oneTBB, OpenCV and FFmpeg synchronise.
#endif
    if (isForkedChild()) // One of oneTBB's threads may have held a lock at that moment.
        return 1;
    return static_cast<int>(tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
}

std::shared_ptr<void> limitCpuThreads(int count)
{
    return std::make_shared<tbb::global_control>(tbb::global_control::max_allowed_parallelism, count);
}

} // namespace kernelcam
