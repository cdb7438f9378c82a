#include "controls/side_panel.h"

#include "filters/registry.h"
#include "look/widgets.h"

#include <QPushButton>
#include <QVBoxLayout>

#include <cmath>

namespace kernelcam {
namespace {

QWidget* makeColumn()
{
    auto* column = new QWidget;
    auto* layout = new QVBoxLayout(column);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(8);
    return column;
}

ControlRow* makeRow(const Param& param, const std::function<void(Value)>& set)
{
    const RowCaption caption{qt(param.key), qt(param.label), qt(param.help) + " (" + qt(param.key) + ")"};
    if (param.type == ParamType::Switch)
        return makeSwitchRow(caption, [set](double on) { set(on != 0); });
    if (param.type == ParamType::Choice) {
        std::map<int, QString> choices;
        for (const std::string_view choice : param.choices)
            choices.emplace(choices.size(), qt(choice) + qt(param.unit));
        return makeChoiceRow(caption, choices,
                             [set, &param](double index) { set(std::string(param.choices[qRound(index)])); });
    }
    return makeNumberRow(
        caption,
        {param.min, param.max, std::get<double>(param.initial), std::pow(10, -param.decimals), param.decimals,
         param.scale == NumberScale::Logarithmic, param.scale == NumberScale::OddOrZero, qt(param.unit)},
        set);
}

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

double rowValueOf(const Settings& settings, const Param& param)
{
    if (param.type == ParamType::Switch)
        return settings.isOn(param) ? 1 : 0;
    return param.type == ParamType::Choice ? settings.choice<int>(param) : settings.number(param);
}

} // namespace

SidePanel::SidePanel(Studio& studio) : studio_(studio), cameraSection_(makeColumn())
{
    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(14, 4, 14, 14);
    column->setSpacing(10);
    for (const Filter& filter : allFilters()) {
        if (!filter.params.empty())
            column->addWidget(makeSection(filter));
    }
    column->addWidget(cameraSection_);
    column->addStretch();

    setObjectName("panel");
    setWidget(content);
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFixedWidth(fontMetrics().horizontalAdvance('x') * 38);
}

QWidget* SidePanel::makeSection(const Filter& filter)
{
    QWidget* section = sections_[&filter] = makeColumn();
    section->layout()->addWidget(makeLabel(qt(filter.title), "heading"));
    for (const Param* param : filter.params) {
        paramRows_[param] = makeRow(*param, [this, param](Value value) {
            studio_.pipeline().edit({{param, std::move(value)}});
            refreshFilters();
        });
        section->layout()->addWidget(paramRows_[param]);
    }
    return section;
}

void SidePanel::refresh(const SourceStatus& source)
{
    refreshFilters();
    refreshCamera(source);
}

void SidePanel::refreshFilters()
{
    const Settings settings = studio_.pipeline().settings();
    const Views views = studio_.pipeline().views();
    const Plan stages = makePlan(allFilters(), settings, views, StandIns::Ignored);
    for (const auto& entry : sections_) {
        const Filter* filter = entry.first;
        const bool couldStandIn =
            filter->standsIn != nullptr && stages.filters.size() > 1 &&
            std::ranges::any_of(views, [&](const View* view) { return contains(filter->views, *view); });
        entry.second->setVisible(couldStandIn || std::ranges::count(stages.filters, filter) > 0);
    }
    for (const auto& [param, row] : paramRows_) {
        row->setVisible(settings.applies(*param));
        row->showValue(rowValueOf(settings, *param));
    }
}

void SidePanel::refreshCamera(const SourceStatus& source)
{
    const std::vector<CameraControl>& controls = source.info.controls;
    cameraSection_->setVisible(!controls.empty());
    cameraSection_->setEnabled(source.state == SourceState::Playing);
    if (source.info.cameraId != cameraId_ || controls.size() != cameraControls_.size()) {
        cameraId_ = source.info.cameraId;
        buildCameraRows(controls);
    } else if (controls == cameraControls_) {
        return; // An edit may be on its way to the camera, and must not be drawn back.
    }
    cameraControls_ = controls;
    for (const CameraControl& control : controls) {
        if (const auto row = cameraRows_.find(control.id); row != cameraRows_.end()) {
            row->second->setEnabled(control.active);
            row->second->showValue(control.value);
        }
    }
}

void SidePanel::buildCameraRows(const std::vector<CameraControl>& controls)
{
    QLayout& layout = *cameraSection_->layout();
    clearLayout(layout);
    cameraRows_.clear();
    layout.addWidget(makeLabel("Camera", "heading"));
    for (const CameraControl& control : controls) {
        cameraRows_[control.id] = makeRow(control, [this, id = control.id](double value) {
            studio_.setCameraControls({{id, static_cast<int>(value)}});
        });
        layout.addWidget(cameraRows_[control.id]);
    }
    auto* reset = new QPushButton("Reset the camera");
    reset->setObjectName("resetCamera");
    reset->setFocusPolicy(Qt::TabFocus);
    connect(reset, &QPushButton::clicked, this, [this] { studio_.resetCameraControls(); });
    layout.addWidget(reset);
}

} // namespace kernelcam
