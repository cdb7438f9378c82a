#include "bench/results.h"

#include "source/mode.h"

#include <algorithm>

namespace kernelcam {

std::vector<Size> sizesIn(const BenchResults& results)
{
    std::vector<Size> sizes;
    for (const BenchResult& result : results) {
        if (std::ranges::count(sizes, result.size) == 0)
            sizes.push_back(result.size);
    }
    std::ranges::sort(sizes, {}, [](Size size) { return size.width * size.height; });
    return sizes;
}

std::optional<double> gpuLeadAt(const BenchResults& results, Size size)
{
    double cpu = 0;
    std::optional<double> gpu;
    for (const BenchResult& result : results) {
        if (result.size == size && result.engine == "cpu")
            cpu = result.wallUs;
        else if (result.size == size && (result.engine == "cuda-zero-copy" || result.engine == "cuda-copy"))
            gpu = std::min(gpu.value_or(result.wallUs), result.wallUs);
    }
    return gpu && cpu > 0 ? std::optional(cpu / *gpu) : std::nullopt;
}

std::optional<Size> gpuWinsFrom(const BenchResults& results)
{
    std::optional<Size> from;
    for (const Size size : sizesIn(results))
        from = gpuLeadAt(results, size) > 1 ? std::optional(from.value_or(size)) : std::nullopt;
    return from;
}

std::string verdictOn(const BenchResults& results)
{
    const std::vector<Size> sizes = sizesIn(results);
    if (sizes.empty() || !gpuLeadAt(results, sizes.front()))
        return "No GPU was timed.";
    const std::optional<Size> from = gpuWinsFrom(results);
    if (!from)
        return "The CPU is faster at " + formatMode({sizes.back()}) + ".";
    return from == sizes.front() ? "The GPU is faster at every size."
                                 : "The GPU is faster from " + formatMode({*from}) + " up.";
}

} // namespace kernelcam
