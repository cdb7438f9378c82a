#pragma once

#include "common/files.h"
#include "show/slide.h"
#include <functional>

namespace kernelcam {

inline constexpr std::size_t maxSlides = 500;
inline constexpr std::size_t maxShowBytes = 16 << 20;
inline constexpr int showVersion = 2;

// Throws UsageError, which names `origin` and the line. The files that it names are looked for in `folder`.
Slides parseShow(std::string_view text, std::string_view origin, const Path& folder);

// Loads the file at that path, or else the built-in show of that name. Throws UsageError.
Slides loadShow(const std::string& nameOrPath);

// Tells a show from a preset, which is TOML too.
bool looksLikeShow(const Path& file);

// A show holds its kernels' code, so it does not need their files.
enum class ShowNeeds : std::uint8_t { Contents, NameOnly };

// `nameOf` gives the name under which each file is written. By default, that is its whole path.
using FileNamer = std::function<std::string(const Path&, ShowNeeds)>;
std::string formatShow(
    const Slides& slides,
    const FileNamer& nameOf = [](const Path& file, ShowNeeds) { return file.string(); });

// The pictures and videos that the slides use are copied into a folder beside the show, unless they are
// beside it or below it already, so the two can be moved together. Throws Error.
void saveShowWithFiles(Slides slides, const Path& file);

} // namespace kernelcam
