#pragma once

class QWidget;

namespace kernelcam {

class ChainEditor;
class PresetBar;

// Opens a box in which any command, button, filter or preset is found by typing.
void showSearchBox(QWidget& window, ChainEditor& editor, PresetBar& presets);

} // namespace kernelcam
