#include "filters/code/slot_views.h"

#include <cmath>
#include <fmt/format.h>

namespace kernelcam {

DigitPainter DigitPainter::of(double value, Size size)
{
    // Each octal digit is one row of a glyph, from the top.
    constexpr std::string_view letters = "0123456789-.+einfa";
    constexpr std::array<std::uint16_t, letters.size()> shapes{
        075557, 026227, 071747, 071717, 055711, 074717, 074757, 071111, 075757,
        075717, 000700, 000002, 002720, 074647, 020222, 000655, 034644, 003553};
    const std::string text = value == std::floor(value) && std::abs(value) < 1e15
                                 ? fmt::format("{:.0f}", value)
                                 : fmt::format("{:.7g}", value);
    DigitPainter painter{{}, static_cast<int>(text.size()), size};
    std::ranges::transform(text, painter.glyphs.begin(),
                           [&](char letter) { return shapes.at(letters.find(letter)); });
    return painter;
}

} // namespace kernelcam
