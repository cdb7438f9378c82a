#include "filters/channel/channel.h"

#include "core/explanation.h"
#include "core/filter.h"
#include "core/hsv.h"
#include "cpu/cpu_runner.h"
#include "filters/channel/channel_pass.h"
#include <fmt/format.h>

namespace kernelcam {
namespace {

Explanation explainChannel(const Probe& probe)
{
    const auto [b, g, r] = probe.colour();
    const auto [hue, saturation, value] = hsvOf(b, g, r);
    const std::array<int, 6> levels{r, g, b, hue, saturation, value};
    return {{},
            {fmt::format("R {} G {} B {}", r, g, b), fmt::format("H {} S {} V {}", hue, saturation, value),
             "take " + probe.settings.text(channelChoice),
             fmt::format("→ {}", levels.at(probe.settings.choice<std::size_t>(channelChoice)))}};
}

std::string channelPython(const Settings& settings)
{
    const auto index = settings.choice<int>(channelChoice);
    return index < 3 ? fmt::format("$out = cv2.extractChannel($in, {})", 2 - index)
                     : fmt::format("$out = cv2.extractChannel(cv2.cvtColor($in, cv2.COLOR_BGR2HSV), {})",
                                   index - 3);
}

} // namespace

std::string channelDetail(const Settings& settings)
{
    return ": " + settings.text(channelChoice);
}

Filter channelFilter()
{
    return {
        .name = "channel",
        .title = "Channel",
        .group = "Detect",
        .help = "Takes the red, green, blue, hue, saturation or value of a picture.",
        .passes = {{
            .title = "Channel",
            .reads = {&channelInput},
            .params = {&channelChoice},
            .views = {&channelView},
            .explain = explainChannel,
            .python = channelPython,
            .makeCpuPass = onCpu<ChannelPass>,
            .makeCudaPass = KERNELCAM_CUDA_PASS(onGpu<ChannelPass>),
        }},
        .costliest = {{"hue", "channel=hue"}},
    };
}

} // namespace kernelcam
