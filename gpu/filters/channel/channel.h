#pragma once

#include "core/pass.h"

namespace kernelcam {

std::string channelDetail(const Settings& settings);

inline constexpr View channelView{
    .name = "channel",
    .title = "Channel",
    .help = "One channel of its input, as grey.",
    .detail = channelDetail,
};

inline constexpr Param channelInput = mainInput("channel.input", InputForm::Colour);

enum class Channel : std::uint8_t { Red, Green, Blue, Hue, Saturation, HsvValue };
inline constexpr std::array<std::string_view, 6> channelNames{"red", "green",      "blue",
                                                              "hue", "saturation", "value"};
inline constexpr Param channelChoice{
    .key = "channel.channel",
    .label = "Channel",
    .help = "The channel to take. Hue runs from 0 to 179, and the others to 255.",
    .type = ParamType::Choice,
    .initial = "red",
    .choices = channelNames,
};

Filter channelFilter();

} // namespace kernelcam
