#include "core/explanation.h"

#include "core/colour.h"

#include <fmt/format.h>
#include <numeric>

namespace kernelcam {

int Probe::level(int dx, int dy) const
{
    const int x = reflect101(at.x + dx, size.width);
    const int y = reflect101(at.y + dy, size.height);
    if (input.layout.format == PixelFormat::Grey)
        return input.planes[0].row(y)[x];
    const auto [b, g, r] = input.planes[0].rowOf<Colour>(y)[x];
    return takesGreyOfInput ? greyOf({b, g, r}) : g;
}

int Probe::repeatedLevel(int dx, int dy) const
{
    return level(clamped(dx, -at.x, size.width - 1 - at.x), clamped(dy, -at.y, size.height - 1 - at.y));
}

Colour Probe::colour() const
{
    if (input.layout.format == PixelFormat::Bgr)
        return input.planes[0].rowOf<Colour>(at.y)[at.x];
    const std::uint8_t grey = input.planes[0].row(at.y)[at.x];
    return {grey, grey, grey};
}

std::string Probe::resultLine(int level) const
{
    return (explainsGreen() ? "→ G " : "→ ") + std::to_string(level);
}

NumberGrid NumberGrid::around(const Probe& probe, Size size)
{
    return of(
        probe.explainsGreen() ? "green" : probe.inputName, size,
        [&](int dx, int dy) { return probe.level(dx, dy); }, Kind::Levels);
}

double NumberGrid::dot(const NumberGrid& other) const
{
    return std::inner_product(values.begin(), values.end(), other.values.begin(), 0.0);
}

Explanation explainResampling(const Probe& probe, const View& view)
{
    const auto [x, y] =
        probe.toInput({(probe.at.x + 0.5) / probe.size.width, (probe.at.y + 0.5) / probe.size.height});
    const Plane made = probe.made(view).planes[0];
    return {{},
            {"from " + probe.inputName,
             fmt::format("at x {:.1f}, y {:.1f}", x * probe.input.layout.width - 0.5,
                         y * probe.input.layout.height - 0.5),
             probe.resultLine(probe.explainsGreen() ? made.rowOf<Colour>(probe.at.y)[probe.at.x].g
                                                    : probe.madeLevel(view))}};
}

} // namespace kernelcam
