#pragma once

#include "source/source.h"

namespace kernelcam {

inline constexpr std::string_view demoSceneName = "scene:demo";

// The proper spelling of "scene:NAME". Throws UsageError if there is no such scene.
std::string sceneNamed(std::string_view name);

std::unique_ptr<Source> openScene(const std::string& name, const Mode& request, const SourceContext& context);

} // namespace kernelcam
