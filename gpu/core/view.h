#pragma once

#include "core/image_view.h"

#include <string>

namespace kernelcam {

class Settings;

// A key to a view whose colours mean directions.
struct Legend {
    Colour (*colourAt)(float x, float y); // Over the unit disc, with y downwards.
    std::string caption;
};

// Declares a plane that a filter can make: a picture, or a field of vectors.
struct View {
    std::string_view name; // Presets and takes store it, so it can never change.
    std::string_view title;
    std::string_view help;
    PixelFormat format = PixelFormat::Grey;
    bool keepsChannels = false;    // It is grey if its step's input is, and otherwise in colour.
    const View* numbers = nullptr; // The vectors that this view is a picture of.
    Legend (*legend)(const Settings&) = nullptr;

    // The setting that matters most, as it follows the title on a tile: ", σ 2" or ": emboss".
    std::string (*detail)(const Settings&) = nullptr;

    bool isPicture() const { return format != PixelFormat::Vectors; }
};

} // namespace kernelcam
