#include "show/slide.h"

namespace kernelcam {

namespace {

void forEachPart(const auto& visit)
{
    std::apply([&](auto... parts) { (visit(parts), ...); },
               std::tuple(&Slide::source, &Slide::position, &Slide::chain, &Slide::views, &Slide::zoom,
                          &Slide::centre, &Slide::probe, &Slide::pinned, &Slide::wipe, &Slide::engine,
                          &Slide::timing, &Slide::caption));
}

} // namespace

Slide Slide::after(const Slide& earlier) const
{
    Slide whole = *this;
    forEachPart([&](auto part) {
        if (!(whole.*part))
            whole.*part = earlier.*part;
    });
    return whole;
}

Slide Slide::limitedTo(const Slide& other) const
{
    Slide limited = *this;
    forEachPart([&](auto part) {
        if (!(other.*part))
            (limited.*part).reset();
    });
    return limited;
}

} // namespace kernelcam
