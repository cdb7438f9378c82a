#pragma once

#include "studio/studio.h"
#include <QScrollArea>

namespace kernelcam {

class HistogramPanel;
class PresetBar;
class ViewGrid;

// This is the column beside the pictures, with the slides, the presets, the histogram, the steps, the engine
// and the camera.
class SidePanel final : public QScrollArea {
public:
    SidePanel(Studio& studio, ViewGrid& pictures, QWidget& window);

    PresetBar& presets() const { return *presets_; }
    HistogramPanel& histogram() const { return *histogram_; }

private:
    PresetBar* presets_;
    HistogramPanel* histogram_;
    const Workspace* workspace_ = nullptr;
};

} // namespace kernelcam
