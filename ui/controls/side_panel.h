#pragma once

#include "controls/control_rows.h"
#include "studio/studio.h"

#include <QScrollArea>

class QVBoxLayout;

namespace kernelcam {

class CameraSection;
class EngineSwitch;
class HistogramPanel;
class MatrixEditor;
class PresetBar;

// The controls of the views on screen, made from their declarations, with the presets above them.
class SidePanel final : public QScrollArea {
public:
    SidePanel(Studio& studio, QWidget& window);

    PresetBar& presets() const { return *presets_; }
    HistogramPanel& histogram() const { return *histogram_; }

    void refresh(const SourceStatus& source, const StatisticsSnapshot& statistics);

private:
    struct Section {
        QWidget* widget;
        std::vector<const Param*> params;
    };

    void addSections(QVBoxLayout& column, const Filter& filter, QWidget& window);
    QWidget* makeControl(const Param& param, QWidget& window);
    void refreshFilters();

    Studio& studio_;
    PresetBar* presets_;
    HistogramPanel* histogram_;
    EngineSwitch* engine_;
    CameraSection* camera_;
    std::vector<Section> sections_;
    std::map<const Param*, ControlRow*> rows_;
    std::map<const Param*, MatrixEditor*> matrices_;
    std::pair<Settings, Views> shownFor_;
    std::vector<const Param*> relevant_;
};

} // namespace kernelcam
