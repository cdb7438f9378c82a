// The engine and kernelcam-worker exchange these messages. The two are built together, so the structures are
// sent as they are.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace kernelcam {

// The worker starts with these descriptors open.
inline constexpr int workerSocket = 3;
// This shared memory holds a WorkerProgress, and then the pictures from `picturesOffset` on.
inline constexpr int workerPages = 4;
inline constexpr int workerBinary = 5; // This file holds the compiled kernel.
inline constexpr std::size_t picturesOffset = 4096;

inline constexpr int mostThreadsInABlock = 1024;
inline constexpr std::size_t mostSliders = 16;
inline constexpr std::size_t longestFunctionName = 200;

// A compiler works in a folder of its own, on these files.
inline constexpr const char* compiledSource = "unit.cpp";
inline constexpr const char* compiledBinary = "unit.bin";
// This file holds the kernel's name within a GPU's binary.
inline constexpr const char* compiledSymbol = "unit.symbol";
inline constexpr int compilerSeconds = 2;
inline constexpr int compilerIsMissing = 3; // This is an exit status.

using WorkerProgress = std::uint32_t; // It rises with each block that the CPU finishes.
using DeviceMemoryHandle = std::array<char, 64>;
using WorkerText = std::array<char, 512>;

// This is the first message, and it is answered once the worker is ready.
struct WorkerSetup {
    int gpu; // It is -1 for the CPU.
    // The output is the first picture, and the inputs follow. Each has this much room, and its rows are
    // packed.
    std::size_t pictureBytes;
    bool offersDeviceMemory; // If the worker can open that, the pictures are there and not in the pages.
    DeviceMemoryHandle deviceMemory;
};

// Says what the output holds when the kernel starts.
enum class OutputStart : std::uint8_t { LastResult, AsLastTime, Zeros };

struct WorkerLaunch {
    std::size_t newBinaryBytes; // It is 0 if the kernel is the same as last time.
    WorkerText symbol;
    int width;
    int height;
    int blockWidth;
    int blockHeight;
    int inputCount;
    std::array<int, 3> channels; // The output's count comes first, and then each input's.
    int sliderCount;
    std::array<std::uint32_t, mostSliders> sliders; // Each entry holds the bits of a `float` or an `int`.
    bool synchronises;
    OutputStart start;
};

struct WorkerReply {
    WorkerText failure; // It is empty if all went well. Otherwise the worker ends.
    bool usesDeviceMemory;
    double ms;
    // Only a GPU has these.
    int registers;
    int sharedBytes;
    double occupancy;
    double peakBytesASecond;
};

} // namespace kernelcam
