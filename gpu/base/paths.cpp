#include "base/paths.h"

#include "base/system.h"

#include <algorithm>

namespace kernelcam {

std::string locateFile(const std::string& name, const std::filesystem::path& folder)
{
    std::error_code error;
    std::filesystem::path path = std::filesystem::absolute(
        name.starts_with("~/") ? homeFolder() / name.substr(2) : folder / name, error);
    // After a link, ".." leads to the parent of the link's target, and only the file system knows that.
    if (std::find(path.begin(), path.end(), "..") != path.end()) {
        if (const auto parent = std::filesystem::weakly_canonical(path.parent_path(), error); !error)
            path = parent / path.filename();
    }
    return path.lexically_normal().string();
}

std::string portableName(const std::filesystem::path& file, const std::filesystem::path& folder)
{
    // The current folder is known without its links, so a file's path may lack those that the home folder's
    // has.
    std::error_code ignored;
    const auto real = [&](const std::filesystem::path& path) {
        return std::filesystem::weakly_canonical(path, ignored);
    };
    const std::filesystem::path place = real(file.parent_path()) / file.filename();
    if (!isWithin(place, real(folder))) {
        for (const auto& [path, home] : {std::pair{file, homeFolder()}, {place, real(homeFolder())}}) {
            if (isWithin(path, home))
                return "~/" + path.lexically_relative(home).generic_string();
        }
    }
    const std::string name = place.lexically_relative(real(folder)).generic_string();
    return name.starts_with("~/") ? "./" + name : name;
}

bool isWithin(const std::filesystem::path& file, const std::filesystem::path& folder)
{
    const std::filesystem::path relative = file.lexically_relative(folder);
    return !relative.empty() && *relative.begin() != "..";
}

} // namespace kernelcam
