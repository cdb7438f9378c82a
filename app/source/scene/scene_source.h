#pragma once

#include "source/source.h"

namespace kernelcam {

class Scene;

struct SceneEntry {
    std::string_view name;
    std::string_view title;
    std::shared_ptr<Scene> (*make)(Size);
};

std::span<const SceneEntry> allScenes();

inline constexpr std::string_view demoSceneName = "scene:demo";
inline constexpr std::string_view matchSceneName = "scene:match";

// Returns the proper spelling of "scene:NAME". Throws UsageError if there is no such scene.
std::string sceneNamed(std::string_view name);

std::unique_ptr<Source> openScene(const std::string& name, const Mode& request, const SourceContext& context);

} // namespace kernelcam
