#include "source/filter_once.h"
#include "engine/engine.h"
#include "source/jpeg.h"

namespace kernelcam {

Output filterOnce(const Image& frame, const Chain& chain, const Views& views)
{
    return Engine({.backend = Backend::Cpu})
        .process(frame.isCompressed() ? decodeJpeg(frame, ImagePool()) : frame, chain, views);
}

Image bgrOf(const Image& frame)
{
    return filterOnce(frame, {}, {"source"}).views.front().image;
}

} // namespace kernelcam
