#include "core/host_buffer.h"

#include "base/system.h"
#include "core/portable.h"

namespace kernelcam {
namespace {

constexpr std::size_t largestBasePage = 64 << 10;

} // namespace

HostBuffer::HostBuffer(std::size_t bytes)
    : size_(roundUp(bytes, largestBasePage)), pages_(allocatePages(size_), ReleasePages{size_})
{
}

void HostBuffer::ReleasePages::operator()(std::uint8_t* pages) const
{
    releasePages(pages, bytes);
}

} // namespace kernelcam
