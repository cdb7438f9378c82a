#pragma once

#include "core/geometry.h"

#include <span>
#include <string>

namespace kernelcam {

class Settings;
struct Pictures;

// A legend is the key to a view whose colours mean directions.
struct Legend {
    Colour (*colourAt)(float x, float y); // The position is within the unit disc, with y pointing down.
    std::string caption;
};

// Declares something that a filter can make: a picture, a plane of numbers, or a table.
struct View {
    std::string_view name; // Presets and takes store this name, so it can never change.
    std::string_view title;
    std::string_view help;
    PixelFormat format = PixelFormat::Grey;
    bool keepsChannels = false; // It is grey if its step's input is, and otherwise in colour.
    bool isMontage = false; // It sets pictures side by side, so a place in it is not that place in the frame.
    // If this view is a picture of numbers that a screen cannot show as they are, this view holds those.
    const View* numbers = nullptr;
    Legend (*legend)(const Settings&) = nullptr;

    // Returns the setting that matters most, as it follows the title on a tile: ", σ 2" or ": emboss".
    std::string (*detail)(const Settings&) = nullptr;

    // A view has this if its format depends on more than its first input. `inputs` are the formats that its
    // pass reads.
    PixelFormat (*chooseFormat)(const Settings&, std::span<const PixelFormat> inputs) = nullptr;

    // A view has this unless its pixels lie where those of its step's main input do. `pictures` may be null.
    Geometry (*chooseGeometry)(const Settings&, const Geometry& input, const Pictures* pictures) = nullptr;

    // A view has this if the settings give it its name. While that is empty, the step does not offer the
    // view.
    std::string (*chooseName)(const Settings&) = nullptr;

    bool isPicture() const { return format == PixelFormat::Grey || format == PixelFormat::Bgr; }
    const View* vectors() const
    {
        return numbers != nullptr && numbers->format == PixelFormat::Vectors ? numbers : nullptr;
    }
    bool isTable() const { return format == PixelFormat::Table; }

    PixelFormat formatFrom(const Settings& settings, std::span<const PixelFormat> inputs) const
    {
        if (chooseFormat != nullptr)
            return chooseFormat(settings, inputs);
        return keepsChannels ? inputs.front() : format;
    }
};

} // namespace kernelcam
