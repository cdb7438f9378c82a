#include "panel/step_section.h"

#include "look/widgets.h"
#include <QBoxLayout>
#include <QLabel>
#include <QMenu>
#include <QPushButton>
#include <QToolButton>
#include <algorithm>
#include <utility>

namespace kernelcam {

StepSection::StepSection(Studio& studio, const Step& step)
    : studio_(studio), name_(step.name), title_(step.title()), filter_(*step.filter), params_(step.params()),
      time_(makeLabel({}, "stepTime")),
      note_(makeLabel(
          "This setting changes only what the step learns, so its effect shows once the picture moves.",
          "stepNote")),
      shown_(step.settings)
{
    setObjectName("step");
    setAccessibleName(qt(name_));
    auto& column = static_cast<QVBoxLayout&>(makeColumn(*this));
    column.setContentsMargins(0, 6, 0, 2);
    column.addLayout(makeHeader(step));
    note_->setWordWrap(true);
    column.addWidget(note_);
    note_->hide();
    addRows(step);

    if (filter_.pickColours != nullptr) {
        QPushButton* pick = makeSketchButton("Pick from the picture", name_, studio.inspection());
        pick->setToolTip("Click a colour, or drag a box over it. With Shift, it is added to the range. On a "
                         "colour tile this works without the button.");
        column.insertWidget(column.indexOf(rows_.front().widget) + 1, pick);
    }
    if (filter_.learns() && &studio.editor().chain().ownerOfSettings(step) == &step) {
        relearn_ = makePushButton("restartButton", "Learn again", [this] { studio_.relearn(name_); });
        relearn_->setToolTip("Forgets what this step has learnt. Press N to do that for every step.");
        column.insertWidget(column.indexOf(rows_.front().widget) + 1, relearn_);
    }
    connect(&studio.player(), &Player::statusChanged, this, [this] {
        if (!studio_.player().status().standsStill())
            note_->hide();
    });
}

QLayout* StepSection::makeHeader(const Step& step)
{
    QLabel* title = makeLabel(qt(step.title()), "stepTitle");
    title->setToolTip(literalTip(qt(filter_.title) + ": " + qt(filter_.help)));
    title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* header = new QHBoxLayout;
    header->addWidget(title, 1);
    header->addWidget(time_);
    if (filter_.readsFrame())
        return header;

    auto* menu = new QMenu(this);
    connect(menu, &QMenu::aboutToShow, this, [this, menu] { fillMenu(*menu); });
    QToolButton* options = makeMenuButton(*this, "stepMenu", "Options for " + qt(step.title()), menu);
    options->setObjectName("stepOptions");
    options->setIconSize({16, 16});
    header->addWidget(options);
    return header;
}

// A filter whose keys fall into several groups gets a heading for each group but its own.
void StepSection::addRows(const Step& step)
{
    std::string_view group = filter_.name;
    QLabel* heading = nullptr;
    for (const Param* param : step.params()) {
        if (param == &stepBypass || param->type == ParamType::CodeFile)
            continue;
        if (const std::string_view own = param->key.substr(0, param->key.find('.'));
            std::exchange(group, own) != own) {
            heading = own == filter_.name ? nullptr : makeLabel(qt(own).toUpper(), "heading");
            if (heading != nullptr)
                layout()->addWidget(heading);
        }
        rows_.push_back({makeParamRow({step.keyOf(*param), &step, param},
                                      {studio_.editor(), studio_.inspection(), studio_.code()}),
                         param, heading});
        layout()->addWidget(rows_.back().widget);
    }
}

void StepSection::fillMenu(QMenu& menu)
{
    menu.clear();
    ChainEditor& editor = studio_.editor();
    const Step& step = editor.chain().step(name_);
    QAction* bypass =
        menu.addAction("Bypass", [&editor, key = step.keyOf(stepBypass)] { editor.cycle(key); });
    bypass->setCheckable(true);
    bypass->setChecked(step.isBypassed());
    menu.addAction("Rename…", [this, &editor] {
        askForText(*window(), "Rename a step", "A name of letters, digits and hyphens:", qt(name_),
                   [&editor, name = name_](const std::string& newName) { editor.renameStep(name, newName); });
    });
    menu.addAction("Remove", [&editor, name = name_] { editor.removeStep(name); });
}

void StepSection::refresh(const StepControls& controls)
{
    std::vector<const QLabel*> usedHeadings;
    for (const Row& row : rows_) {
        const bool isRelevant =
            contains(controls.params, row.param) && (!row.param->needsDeepFrame || studio_.frameIsDeep());
        row.widget->setVisible(isRelevant);
        if (isRelevant) {
            row.refresh();
            usedHeadings.push_back(row.heading);
        }
        if (row.heading != nullptr && (&row == &rows_.back() || (&row + 1)->heading != row.heading))
            row.heading->setVisible(contains(usedHeadings, row.heading));
    }
    isBypassed_ = controls.step->isBypassed();
    if (relearn_ != nullptr)
        relearn_->setVisible(!isBypassed_);
    noteLearntSetting(std::exchange(shown_, controls.step->settings), controls.step->settings);
    showTime(studio_.latestStatistics());
}

// Moving such a slider changes nothing on a frozen frame, which would look like a fault.
void StepSection::noteLearntSetting(const Settings& before, const Settings& after)
{
    const auto moved = std::ranges::find_if(
        rows_, [&](const Row& row) { return before.value(*row.param) != after.value(*row.param); });
    if (moved == rows_.end())
        return;
    const bool isIdle = moved->param->actsAsItLearns && studio_.player().status().standsStill();
    auto& column = static_cast<QVBoxLayout&>(*layout());
    if (isIdle && column.indexOf(note_) != column.indexOf(moved->widget) + 1) {
        column.removeWidget(note_);
        column.insertWidget(column.indexOf(moved->widget) + 1, note_);
    }
    note_->setVisible(isIdle);
}

void StepSection::showTime(const StatisticsSnapshot& statistics)
{
    const auto time = std::ranges::find(statistics.steps, name_, &StepTime::step);
    if (isBypassed_ || time == statistics.steps.end()) {
        time_->setText(isBypassed_ ? "bypassed" : "");
        time_->setToolTip({});
        return;
    }
    time_->setText((time->isFused ? "fused, " : "") +
                   QString::number(time->ms, 'f',
                                   time->ms < 0.1  ? 3
                                   : time->ms < 10 ? 2
                                                   : 0) +
                   " ms");
    time_->setToolTip(time->isFused
                          ? "The median time of the one pass that does the work of all the fused steps."
                          : "The median time of this step.");
}

} // namespace kernelcam
