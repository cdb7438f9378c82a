#include "painter/look.h"
#include <QGuiApplication>
#include <array>
#include <cmath>

namespace kernelcam {

QFont fontOfHeight(int pixels, bool bold)
{
    QFont font;
    font.setPixelSize(pixels);
    font.setBold(bold);
    return font;
}

void prepareFonts()
{
    if (QCoreApplication::instance() != nullptr)
        return;
    static std::array<std::string, 3> words{"kernelcam", "-platform", "offscreen"};
    static std::array arguments{words[0].data(), words[1].data(), words[2].data()};
    static int count = arguments.size();
    // It is never destroyed, because Qt's own statics may have gone by then.
    [[maybe_unused]] static const auto* const application = new QGuiApplication(count, arguments.data());
}

QColor colourOfWeight(double share)
{
    const QColor full = share < 0 ? QColor(40, 96, 176) : QColor(168, 92, 28);
    const auto mix = [amount = std::sqrt(std::abs(share))](int from, int to) {
        return qRound(from + amount * (to - from));
    };
    using colours::field;
    return {mix(field.red(), full.red()), mix(field.green(), full.green()), mix(field.blue(), full.blue())};
}

} // namespace kernelcam
