#pragma once

#include "controls/control_rows.h"
#include "studio/studio.h"

#include <QScrollArea>

namespace kernelcam {

// The controls of the views on screen, made from their declarations, and then the camera's own.
class SidePanel final : public QScrollArea {
public:
    explicit SidePanel(Studio& studio);

    void refresh(const SourceStatus& source);

private:
    QWidget* makeSection(const Filter& filter);
    void refreshFilters();
    void refreshCamera(const SourceStatus& source);
    void buildCameraRows(const std::vector<CameraControl>& controls);

    Studio& studio_;
    std::map<const Filter*, QWidget*> sections_;
    std::map<const Param*, ControlRow*> paramRows_;
    QWidget* cameraSection_;
    std::string cameraId_;
    std::vector<CameraControl> cameraControls_;
    std::map<std::uint32_t, ControlRow*> cameraRows_;
};

} // namespace kernelcam
