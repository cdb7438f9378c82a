#pragma once

#include "common/files.h"
#include "show/slide.h"
#include <functional>

namespace kernelcam {

inline constexpr std::size_t maxSlides = 500;

// Throws UsageError, which names `origin` and the line. The files that it names are looked for in `folder`.
Slides parseShow(std::string_view text, std::string_view origin, const Path& folder);

// Loads the file at that path, or else the built-in show of that name. Throws UsageError.
Slides loadShow(const std::string& nameOrPath);

// Tells a show from a preset, which is TOML too.
bool looksLikeShow(const Path& file);

// `nameOf` gives the name under which each file that a slide uses is written.
std::string formatShow(const Slides& slides, const std::function<std::string(const Path&)>& nameOf);

// Files that are not beside the show, or below it, are copied into a folder that is, so the two can be moved
// together. Throws Error.
void saveShowWithFiles(const Slides& slides, const Path& file);

} // namespace kernelcam
