#include "panel/camera_section.h"

#include "look/widgets.h"

#include <QLayout>
#include <QPushButton>

namespace kernelcam {
namespace {

ControlRow* makeRow(const CameraControl& control, const ControlRow::OnEdit& set)
{
    const RowCaption caption{"camera." + qt(control.name), qt(control.name)};
    if (control.type == CameraControl::Type::Switch)
        return makeSwitchRow(caption, set);
    if (control.type == CameraControl::Type::Menu) {
        std::map<int, QString> choices;
        for (const auto& [key, text] : control.menu)
            choices[key] = qt(text);
        return makeChoiceRow(caption, choices, set);
    }
    return makeNumberRow(
        caption, {1.0 * control.min, 1.0 * control.max, 1.0 * control.defaultValue, 1.0 * control.step}, set);
}

} // namespace

CameraSection::CameraSection(Player& player) : player_(player)
{
    makeColumn(*this);
    hide();
    connect(&player, &Player::statusChanged, this, [this] { refresh(player_.status()); });
}

void CameraSection::refresh(const SourceStatus& source)
{
    const std::vector<CameraControl>& controls = source.info.controls;
    setVisible(!controls.empty());
    setEnabled(source.state == SourceState::Playing);
    if (source.info.cameraId != cameraId_ || controls.size() != controls_.size()) {
        cameraId_ = source.info.cameraId;
        build(controls);
    } else if (controls == controls_) {
        return; // An edit may be on its way to the camera, and the old value must not be shown meanwhile.
    }
    controls_ = controls;
    for (const CameraControl& control : controls) {
        if (const auto row = rows_.find(control.id); row != rows_.end()) {
            row->second->setEnabled(control.active);
            row->second->showValue(control.value);
        }
    }
}

void CameraSection::build(const std::vector<CameraControl>& controls)
{
    QLayout& layout = *this->layout();
    clearLayout(layout);
    rows_.clear();
    layout.addWidget(makeLabel("Camera", "heading"));
    for (const CameraControl& control : controls) {
        rows_[control.id] = makeRow(control, [this, id = control.id](double value) {
            player_.setCameraControls({{id, static_cast<int>(value)}});
        });
        layout.addWidget(rows_[control.id]);
    }
    layout.addWidget(
        makePushButton("resetCamera", "Reset the camera", [this] { player_.resetCameraControls(); }));
}

} // namespace kernelcam
