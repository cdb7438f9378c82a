#include "common/footprint.h"

#include <QThreadPool>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace kernelcam {

void limitFootprint()
{
#ifdef __GLIBC__
    // Otherwise each codec's threads take new heaps, up to eight a core, and each heap keeps its peak.
    mallopt(M_ARENA_MAX, 2);
#endif
    // Qt converts images on these, and would add one now and then, up to one a core.
    QThreadPool::globalInstance()->setMaxThreadCount(1);
}

void releaseFreedMemory()
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

} // namespace kernelcam
