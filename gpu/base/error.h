#pragma once

#include <stdexcept>

namespace kernelcam {

// Something failed while running. The message names the thing, the cause and the remedy.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// What was asked for is wrong: a flag, a key, a value or a preset.
class UsageError : public Error {
public:
    using Error::Error;
};

// The GPU cannot be used, or failed. The engine answers by going on with the CPU.
class CudaError : public Error {
public:
    using Error::Error;
};

} // namespace kernelcam
