#pragma once

#include "core/image_view.h"

#include <functional>
#include <memory>

namespace kernelcam {

// Calls work(top, bottom) for bands of rows that cover a picture, in parallel where that pays.
void runInBands(Size size, const std::function<void(int, int)>& work);

template <typename Work> void forEachBand(Size size, const Work& work)
{
    runInBands(size, std::cref(work)); // Passing a reference stops std::function from allocating.
}

// This is for work other than filtering. Up to 1080p one thread is quick enough, and more threads would take
// cores from the filters.
template <typename Work> void forEachBandIfLarge(Size size, const Work& work)
{
    if (size.width * size.height > 3'000'000)
        forEachBand(size, work);
    else
        work(0, size.height);
}

int cpuThreadCount();

// Caps the process's worker threads until the handle is released.
[[nodiscard]] std::shared_ptr<void> limitCpuThreads(int count);

} // namespace kernelcam
