#pragma once

#include "core/image.h"
#include <map>
#include <string>

namespace kernelcam {

// An image that a step uses besides the frame, such as the one that it looks for. It never changes.
struct Picture {
    Image bgr{};
    std::string problem{}; // Why there are no pixels, if there are none.
};

// Other names are those of files. "scene:" begins that of a built-in picture, and "given:" that of one which
// a program has handed to the library.
inline bool namesPictureFile(std::string_view name)
{
    return !name.empty() && !name.starts_with("scene:") && !name.starts_with("given:");
}

using SharedPicture = std::shared_ptr<const Picture>;

// A chain holds only the names of such images, and the engine reads no image files. So whoever calls the
// engine gives it their pixels, by those names.
struct Pictures {
    std::map<std::string, SharedPicture> byName{};

    // Null if there is none of that name.
    SharedPicture find(const std::string& name) const
    {
        const auto found = byName.find(name);
        return found == byName.end() ? nullptr : found->second;
    }
};

} // namespace kernelcam
