#include "controls/side_panel.h"

#include "controls/camera_section.h"
#include "controls/engine_switch.h"
#include "controls/histogram_panel.h"
#include "controls/matrix_editor.h"
#include "controls/preset_bar.h"
#include "engine/relevance.h"
#include "filters/registry.h"
#include "look/widgets.h"

#include <QAction>
#include <QPushButton>
#include <QScrollBar>
#include <QVBoxLayout>

#include <cmath>

namespace kernelcam {
namespace {

QWidget* makeSection(const QString& title)
{
    auto* section = new QWidget;
    makeColumn(*section).addWidget(makeLabel(title, "heading"));
    return section;
}

std::string_view groupOf(const Param& param)
{
    return param.key.substr(0, param.key.find('.'));
}

// One step below its range, a number that can be automatic is.
double automaticPlaceOf(const Param& param)
{
    return param.min - std::pow(10, -param.decimals);
}

double rowValueOf(const Settings& settings, const Param& param)
{
    if (param.type == ParamType::Switch)
        return settings.isOn(param) ? 1 : 0;
    return param.type == ParamType::Choice
               ? settings.choice<int>(param)
               : settings.unlessAutomatic(param).value_or(automaticPlaceOf(param));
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
    const bool automatic = param.canBeAutomatic();
    return makeNumberRow(caption,
                         {automatic ? automaticPlaceOf(param) : param.min, param.max, rowValueOf({}, param),
                          std::pow(10, -param.decimals), param.decimals, param.scale, qt(param.unit),
                          qt(automatic ? automaticValue : param.zeroMeans)},
                         [set, &param](double value) {
                             set(value < param.min ? Value(std::string(automaticValue)) : Value(value));
                         });
}

// What a workspace is about comes first, then the edge chain that it builds on, and last the input.
std::vector<const Filter*> inPanelOrder()
{
    const std::vector<const Filter*> chain = stagesOf({}, defaultViews());
    std::vector<const Filter*> filters;
    for (const Filter& filter : allFilters()) {
        const auto isInChain = [&](const Param* param) {
            return std::ranges::any_of(chain,
                                       [&](const Filter* stage) { return contains(stage->params, *param); });
        };
        if (filter.standsIn == nullptr && !std::ranges::all_of(filter.params, isInChain))
            filters.push_back(&filter);
    }
    filters.insert(filters.end(), chain.begin() + 1, chain.end());
    filters.push_back(chain.front());
    return filters;
}

} // namespace

SidePanel::SidePanel(Studio& studio, QWidget& window)
    : studio_(studio), presets_(new PresetBar(studio, window)),
      histogram_(new HistogramPanel(studio, window)), engine_(new EngineSwitch(studio, window)),
      camera_(new CameraSection(studio))
{
    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(14, 0, 12, 14);
    column->setSpacing(6);
    column->addWidget(presets_);
    column->addWidget(histogram_);
    for (const Filter* filter : inPanelOrder())
        addSections(*column, *filter, window);

    QWidget* engineSection = makeSection("Engine");
    engineSection->layout()->addWidget(engine_);
    for (const Filter& filter : allFilters()) {
        for (const Param* param : filter.standsIn != nullptr ? filter.params : std::vector<const Param*>())
            engineSection->layout()->addWidget(makeControl(*param, window));
    }
    column->addWidget(engineSection);
    column->addWidget(camera_);
    column->addStretch();

    setObjectName("panel");
    setWidget(content);
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFixedWidth(fontMetrics().horizontalAdvance('x') * 41);
}

// A filter whose keys fall into several groups gets a heading for each.
void SidePanel::addSections(QVBoxLayout& column, const Filter& filter, QWidget& window)
{
    std::string_view group;
    for (const Param* param : filter.params) {
        const bool isFirst = group.empty();
        if (std::exchange(group, groupOf(*param)) != groupOf(*param)) {
            sections_.push_back({makeSection(isFirst ? qt(filter.title) : qt(group).toUpper()), {}});
            column.addWidget(sections_.back().widget);
        }
        QLayout& layout = *sections_.back().widget->layout();
        if (isFirst && !filter.restartLabel.empty()) {
            const auto restart = [this] { studio_.pipeline().restartFilters(); };
            const QAction* action =
                makeAction(window, "restart", qt(filter.restartLabel), Qt::Key_N, restart);
            QPushButton* button = makePushButton("restartButton", action->text(), restart);
            button->setToolTip(action->toolTip());
            layout.addWidget(button);
        }
        sections_.back().params.push_back(param);
        layout.addWidget(makeControl(*param, window));
    }
}

QWidget* SidePanel::makeControl(const Param& param, QWidget& window)
{
    if (param.type == ParamType::Matrix)
        return matrices_[&param] = new MatrixEditor(param, studio_, window);
    ControlRow* row = rows_[&param] = makeRow(param, [this, &param](Value value) {
        studio_.tuner().edit({{&param, std::move(value)}});
        refreshFilters();
    });
    row->onDrag = [this](bool dragging) { studio_.tuner().setDragging(dragging); };
    return row;
}

void SidePanel::refresh(const SourceStatus& source, const StatisticsSnapshot& statistics)
{
    presets_->refresh();
    refreshFilters();
    if (statistics.engine)
        engine_->refresh(*statistics.engine);
    camera_->refresh(source);
}

void SidePanel::refreshFilters()
{
    const Settings settings = studio_.pipeline().settings();
    const Views views = studio_.pipeline().views();
    if (settings != shownFor_.first || views != shownFor_.second) {
        if (views != shownFor_.second)
            verticalScrollBar()->setValue(0);
        shownFor_ = {settings, views};
        relevant_ = paramsBehind(settings, views);
        const auto isRelevant = [this](const Param* param) { return contains(relevant_, *param); };
        for (const auto& [param, row] : rows_)
            row->setVisible(isRelevant(param));
        for (const Section& section : sections_)
            section.widget->setVisible(std::ranges::any_of(section.params, isRelevant));
    }
    for (const Param* param : relevant_) {
        if (param->type == ParamType::Matrix)
            matrices_.at(param)->showValue(settings.text(*param));
        else
            rows_.at(param)->showValue(rowValueOf(settings, *param));
    }
    histogram_->refresh(views, settings);
}

} // namespace kernelcam
