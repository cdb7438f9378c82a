#pragma once

#include "core/image.h"
#include <map>
#include <string>

namespace kernelcam {

// A picture is an image that a step uses besides the frame, such as the one that it looks for. It never
// changes.
struct Picture {
    Image bgr{};
    std::string problem{}; // If there are no pixels, this says why.
};

// A name that begins with "scene:" is a built-in picture, and one that begins with "given:" was handed to the
// library by a program. Any other name is a file's.
inline bool namesPictureFile(std::string_view name)
{
    return !name.empty() && !name.starts_with("scene:") && !name.starts_with("given:");
}

using SharedPicture = std::shared_ptr<const Picture>;

// A chain holds only the names of such images, and the engine reads no image files. So whoever calls the
// engine gives it their pixels, by those names.
struct Pictures {
    std::map<std::string, SharedPicture> byName{};

    // Returns null if there is no picture of that name.
    SharedPicture find(const std::string& name) const
    {
        const auto found = byName.find(name);
        return found == byName.end() ? nullptr : found->second;
    }
};

} // namespace kernelcam
