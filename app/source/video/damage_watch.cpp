#include "source/video/damage_watch.h"

#include <cmath>
#include <fmt/format.h>
#include <utility>

namespace kernelcam {

void DamageWatch::noteFrame(double time, double gap, double period, bool isConcealed)
{
    isSuspect_ = isSuspect_ || isConcealed;
    if (isConcealed)
        lose_(Loss::Concealed, 1, message(time));
    if (isSuspect_ && gap > 0.75 * period)
        lose_(Loss::Damaged, std::llround(gap / period), message(time - gap));
}

void DamageWatch::noteEnd(double time, double secondsMissing, double period, bool isCutOff,
                          bool hasSkippedData)
{
    if (std::exchange(hasEnded_, true))
        return;
    if (isCutOff) {
        lose_(Loss::CutOff, 1,
              fmt::format(
                  "{} is cut off after {:.1f} s: the rest is missing or damaged. Copy or download it again.",
                  name_, time));
        lose_(Loss::Damaged, std::llround(secondsMissing / period), "");
    } else if (hasSkippedData && !hasSaid_) {
        lose_(Loss::Concealed, 1,
              name_ + " is damaged, and a part of it was stepped over. Copy or download it again.");
    }
}

std::string DamageWatch::message(double time)
{
    if (std::exchange(hasSaid_, true))
        return {};
    return fmt::format("{} is damaged at about {:.1f} s, so some frames are missing or have been patched up. "
                       "--stats counts them.",
                       name_, time);
}

} // namespace kernelcam
