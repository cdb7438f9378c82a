#pragma once

#include "core/image_view.h"

#include <algorithm>
#include <string_view>
#include <vector>

namespace kernelcam {

// A picture that a filter can make. Each is declared once, and known by its address.
struct View {
    std::string_view name;
    std::string_view title;
    std::string_view help;
    std::string_view workspace;
    PixelFormat format = PixelFormat::Grey;
};

using Views = std::vector<const View*>;

inline bool contains(const Views& views, const View& view)
{
    return std::ranges::find(views, &view) != views.end();
}

inline void addMissing(Views& views, const Views& more)
{
    for (const View* view : more) {
        if (!contains(views, *view))
            views.push_back(view);
    }
}

} // namespace kernelcam
