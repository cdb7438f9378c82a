#pragma once

#include "document/code_session.h"
#include "studio/player.h"
#include "studio/slide_show.h"

class QUrl;

namespace kernelcam {

class PresetBar;

// Opens what the user has dropped on the window as a show, a preset, a kernel or a source, going by its name.
void openDropped(const QUrl& url, Player& player, SlideShow& show, CodeSession& code, PresetBar& presets);

} // namespace kernelcam
