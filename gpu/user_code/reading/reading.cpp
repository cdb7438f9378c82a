#include "user_code/reading/reading.h"

#include <fmt/format.h>

namespace kernelcam {
namespace {

std::string formOfPicture(const Slot& slot)
{
    const std::string order = slot.isRedFirst ? "rgb" : "bgr";
    return (slot.channels == 1   ? "grey"
            : slot.channels == 3 ? order
                                 : order + 'a') +
           (slot.isPlanar ? " planar" : "") + (slot.isTransposed ? " transposed" : "") +
           (isReal(slot.element.scalar) ? fmt::format(" 0..{}", slot.white) : "");
}

} // namespace

std::vector<int> KernelReading::buffers() const
{
    std::vector<int> places;
    for (int place = 0; place < std::ssize(slots); ++place) {
        if (slots[place].role == Slot::Role::Buffer)
            places.push_back(place);
    }
    return places;
}

int KernelReading::channelsOf(const Slot& slot) const
{
    const auto input = std::ranges::find(slots, Slot::Role::Input, &Slot::role);
    return slot.count == Slot::Count::Bytes && input != slots.end() ? std::max(input->channels, slot.channels)
                                                                    : slot.channels;
}

const Slot* KernelReading::firstPictureOf(const Launch& launch) const
{
    const Slot* first = nullptr;
    for (const Argument& argument : launch.arguments) {
        const Slot* slot = argument.meaning == Argument::Meaning::Slot ? &slots[argument.slot] : nullptr;
        if (slot != nullptr && slot->isPicture() && (first == nullptr || slot->role < first->role))
            first = slot;
    }
    return first;
}

std::string KernelReading::meaningOf(const Argument& argument) const
{
    constexpr std::array words{
        "",         "width",  "height",       "sides",          "pixels",       "bytes",
        "channels", "pitch",  "time",         "frame",          "mouse-x",      "mouse-y",
        "",         "slider", "weights-side", "weights-radius", "weights-count"};
    if (argument.meaning == Argument::Meaning::Number)
        return fmt::format("{}{}{}", argument.number, argument.laterNumbers.empty() ? "" : " ",
                           fmt::join(argument.laterNumbers, " "));
    if (argument.meaning != Argument::Meaning::Slot)
        return words.at(static_cast<std::size_t>(argument.meaning));
    constexpr std::array roles{"input", "input2", "previous", "output"};
    const Slot& slot = slots[argument.slot];
    if (slot.role == Slot::Role::Buffer || slot.role == Slot::Role::Weights)
        return slot.role == Slot::Role::Buffer ? slot.name : "weights";
    const bool isInPlace = slot.isFilledFromPicture() && argument.slot == shown;
    return fmt::format("{} {}", isInPlace ? "in-place" : roles.at(static_cast<std::size_t>(slot.role)),
                       formOfPicture(slot));
}

std::string KernelReading::describeArguments(const Launch& launch) const
{
    std::string text;
    for (const Argument& argument : launch.arguments)
        text += fmt::format("{}{} = {}", text.empty() ? "" : ", ", argument.name, meaningOf(argument));
    return text;
}

std::string KernelReading::describe(const Launch& launch) const
{
    const LaunchShape& shape = launch.shape;
    constexpr std::array flat{
        "one block", "a thread for each column", "a thread for each row", "a thread for each pixel",
        "",          "a thread for each byte"};
    const bool isPerValue = shape.across == Extent::RowValues || shape.down == Extent::RowValues;
    const std::string threads =
        launch.grid ? fmt::format("{}×{} blocks", (*launch.grid)[0], (*launch.grid)[1])
        : shape.isFlat() && shape.step[0] == 1 && shape.across == Extent::Height ? "a block for each row"
        : shape.isFlat() ? flat.at(static_cast<std::size_t>(shape.across))
                         : fmt::format("a thread for each {}{}", isPerValue ? "byte" : "pixel",
                                       shape.across == Extent::Height ? ", with x as the row" : "");
    return fmt::format(
        "{}: {}{}{}", launch.name, threads,
        shape.blockSpansRow ? "" : fmt::format(", in blocks of {}×{}", shape.block[0], shape.block[1]),
        fit == Fit::ShrinkBlock  ? ", shrunk to fit"
        : fit == Fit::PadPicture ? ", on a padded picture"
                                 : "");
}

} // namespace kernelcam
