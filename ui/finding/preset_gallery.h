#pragma once

class QWidget;

namespace kernelcam {

class PresetBar;
class ViewGrid;

// Opens a dialog that shows every preset at work on the picture.
void showPresetGallery(QWidget& window, const ViewGrid& pictures, PresetBar& presets);

} // namespace kernelcam
