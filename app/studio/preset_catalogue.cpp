#include "studio/preset_catalogue.h"

#include "base/text.h"
#include "chain/preset_store.h"

namespace kernelcam {

std::vector<ListedPreset> listPresets()
{
    std::vector<ListedPreset> listed;
    const std::vector<std::filesystem::path> files = userPresetFiles();
    for (const auto& [title, text] : builtInPresets()) {
        if (std::ranges::none_of(
                files, [name = title](const auto& file) { return lowerCase(file.stem().string()) == name; }))
            listed.push_back(
                {std::string(title), std::string(trimmed(text.substr(1, text.find('\n') - 1))), false});
    }
    for (const std::filesystem::path& file : files)
        listed.push_back({file.stem().string(), "One of your own presets.", true});
    return listed;
}

} // namespace kernelcam
