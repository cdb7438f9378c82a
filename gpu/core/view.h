#pragma once

#include "core/image_view.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace kernelcam {

struct Param;
struct View;
class Settings;

// A key to a view whose colours mean directions.
struct Legend {
    Colour (*colourAt)(float x, float y); // Over the unit disc, with y downwards.
    std::string caption;
};

// Another view under one other choice, made on a lane of its own, so that several can stand side by side.
struct Variant {
    const View* of = nullptr;
    const Param* param = nullptr;
    std::string_view choice{};
};

// A plane that a filter can make. Each is declared once, and known by its address.
struct View {
    std::string_view name;
    std::string_view title;
    std::string_view help;
    std::string_view workspace;
    PixelFormat format = PixelFormat::Grey;
    PixelFormat (*formatFollows)(const Settings&) = nullptr; // Then `format` is the widest.
    const View* numbers = nullptr;                           // The plane that it is a picture of.
    Legend (*legend)(const Settings&) = nullptr;
    Variant variant{};

    PixelFormat formatUnder(const Settings& settings) const
    {
        return formatFollows != nullptr ? formatFollows(settings) : format;
    }
    bool isPicture() const { return format != PixelFormat::Vectors; }
    const View& plain() const { return variant.of != nullptr ? *variant.of : *this; }
};

using Views = std::vector<const View*>;

// Views that belong side by side.
struct Workspace {
    std::string_view title;
    Views views;
};

template <typename T> bool contains(const std::vector<const T*>& list, const T& item)
{
    return std::ranges::find(list, &item) != list.end();
}

template <typename T> void addMissing(std::vector<const T*>& list, const std::vector<const T*>& more)
{
    for (const T* item : more) {
        if (!contains(list, *item))
            list.push_back(item);
    }
}

} // namespace kernelcam
