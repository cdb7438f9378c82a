#include "common/footprint.h"

#include <QThreadPool>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace kernelcam {

void limitFootprint()
{
#ifdef __GLIBC__
    // Otherwise each codec's threads take new heaps, up to eight for each core, and each heap stays at its
    // peak size.
    mallopt(M_ARENA_MAX, 2);
#endif
    // Qt converts images on this pool, and would add a thread now and then, up to one for each core.
    QThreadPool::globalInstance()->setMaxThreadCount(1);
    // By default, that thread would stay for 30 seconds after its last picture.
    QThreadPool::globalInstance()->setExpiryTimeout(1000);
}

void releaseFreedMemory()
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

} // namespace kernelcam
