#pragma once

class QUrl;

namespace kernelcam {

class PresetBar;
class Studio;

// Opens what the user has dropped on the window as a show, a preset, a kernel or a source, going by its name.
void openDropped(const QUrl& url, Studio& studio, PresetBar& presets);

} // namespace kernelcam
