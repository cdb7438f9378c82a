#pragma once

#include "core/image_view.h"

#include <functional>
#include <memory>

namespace kernelcam {

// Calls work(top, bottom) for bands of rows that cover a picture, in parallel where that pays.
void runInBands(Size size, const std::function<void(int, int)>& work);

template <typename Work> void forEachBand(Size size, const Work& work)
{
    runInBands(size, std::cref(work)); // By reference, so that std::function does not allocate.
}

int cpuThreadCount();

// Caps the process's worker threads until the handle is released.
[[nodiscard]] std::shared_ptr<void> limitCpuThreads(int count);

} // namespace kernelcam
