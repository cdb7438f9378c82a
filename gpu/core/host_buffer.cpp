#include "core/host_buffer.h"

#include "core/portable.h"

#include <sys/mman.h>

#include <new>

namespace kernelcam {
namespace {

constexpr std::size_t hugePage = 2 << 20;

// Straight from the kernel: through malloc, freed frames would stay resident in its arenas.
std::uint8_t* allocatePages(std::size_t bytes)
{
    const std::size_t slack = bytes >= hugePage ? hugePage : 0;
    void* memory = mmap(nullptr, bytes + slack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        throw std::bad_alloc();
    auto* first = static_cast<std::uint8_t*>(memory);
    if (slack == 0)
        return first;

    // Huge pages spare both processors most address translations, and need an aligned start.
    const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(first) % hugePage;
    if (skipped > 0)
        munmap(first, skipped);
    munmap(first + skipped + bytes, slack - skipped);
    madvise(first + skipped, bytes, MADV_HUGEPAGE);
    return first + skipped;
}

constexpr std::size_t largestBasePage = 64 << 10;

} // namespace

HostBuffer::HostBuffer(std::size_t bytes)
    : size_(roundUp(bytes, largestBasePage)), pages_(allocatePages(size_), ReleasePages{size_})
{
}

void HostBuffer::ReleasePages::operator()(std::uint8_t* pages) const
{
    munmap(pages, bytes);
}

} // namespace kernelcam
