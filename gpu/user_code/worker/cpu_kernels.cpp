#include "user_code/worker/cpu_kernels.h"
#include "user_code/worker/device.h"

#include <algorithm>
#include <dlfcn.h>
#include <span>
#include <stdexcept>
#include <sys/mman.h>
#include <unistd.h>

namespace kernelcam {
namespace {

std::uint8_t* forbid(void* place, std::size_t bytes)
{
    void* memory =
        mmap(place, bytes, PROT_NONE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (place != nullptr ? MAP_FIXED : 0), -1, 0);
    if (memory == MAP_FAILED)
        throw std::bad_alloc();
    return static_cast<std::uint8_t*>(memory);
}

} // namespace

CpuKernels::CpuKernels() : zones_(forbid(nullptr, mostRegions * zoneBytes)) {}

// The loader knows a library by its name, so the new one is opened under another before the old one is
// closed.
void CpuKernels::load(const std::string& binary)
{
    const int file = memfd_create("kernel", 0);
    const std::string name = "/proc/self/fd/" + std::string(++loads_ % 1000, '/') + std::to_string(file);
    void* library = write(file, binary.data(), binary.size()) == std::ssize(binary)
                        ? dlopen(name.c_str(), RTLD_NOW)
                        : nullptr;
    if (library == nullptr)
        throw std::runtime_error("The compiled kernel could not be loaded.");
    if (library_ != nullptr) {
        dlclose(library_);
        close(file_);
    }
    library_ = library;
    file_ = file;
}

void* CpuKernels::symbol(const std::string& name) const
{
    void* found = dlsym(library_, name.c_str());
    if (found == nullptr)
        throw std::runtime_error("The compiled kernel could not be loaded.");
    return found;
}

KernelcamEntry* CpuKernels::entry(std::size_t launch) const
{
    return reinterpret_cast<KernelcamEntry*>(symbol("kernelcam_run_" + std::to_string(launch)));
}

std::string CpuKernels::path() const
{
    return "/proc/self/fd/" + std::to_string(file_);
}

void CpuKernels::map(const WorkerJob& job)
{
    const auto regions = std::span(job.regions).first(job.regionCount);
    if (std::ranges::equal(regions, regions_))
        return;
    regions_.assign(regions.begin(), regions.end());
    forbid(zones_, mostRegions * zoneBytes);
    for (std::size_t i = 0; i < regions.size(); ++i) {
        const WorkerRegion& region = regions[i];
        if (mmap(placeOf(i) - region.margin, region.end() - region.start(), PROT_READ | PROT_WRITE,
                 MAP_SHARED | MAP_FIXED, workerPages,
                 static_cast<off_t>(arenaOffset + region.start())) == MAP_FAILED)
            throw std::bad_alloc();
    }
}

KernelcamCall CpuKernels::callFor(WorkerLaunch& launch)
{
    textures_.clear();
    arguments_ = settleArguments(
        launch, [this](int region) { return reinterpret_cast<std::uintptr_t>(placeOf(region)); },
        [this](const WorkerArgument& argument) {
            const WorkerTexture& texture = argument.texture;
            textures_.push_back({placeOf(argument.region), regions_[argument.region].rowBytes, texture.width,
                                 std::max(texture.height, 1), texture.isLinear, texture.isNormalised,
                                 texture.edge});
            return reinterpret_cast<std::uintptr_t>(&textures_.back());
        });
    KernelcamCall call{};
    call.arguments = arguments_.data();
    std::ranges::copy(launch.block, std::begin(call.blockSize));
    std::ranges::copy(launch.grid, std::begin(call.gridSize));
    return call;
}

void chooseBlock(KernelcamCall& call, std::size_t number)
{
    for (int axis = 0; axis < 3; ++axis) {
        call.block[axis] = number % call.gridSize[axis];
        number /= call.gridSize[axis];
    }
}

} // namespace kernelcam
