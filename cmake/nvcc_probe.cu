// The set-up compiles this file to learn whether an nvcc can be used. One that is older than the system's C
// library or C++ compiler fails in the standard headers, so this includes those that the kernels' files do.
#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cmath>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

template <std::copy_constructible Function> __global__ void probeKernel(float* values, Function function)
{
    values[threadIdx.x] = function(values[threadIdx.x]);
}

void launchProbe(std::span<float> values)
{
    probeKernel<<<1, values.size()>>>(values.data(), [] __device__(float value) { return sqrtf(value); });
}
