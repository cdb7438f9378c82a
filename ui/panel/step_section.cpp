#include "panel/step_section.h"

#include "chain/rewiring.h"
#include "look/widgets.h"
#include "panel/filter_menu.h"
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
      fold_(new QToolButton), more_(new QToolButton), shown_(step.settings)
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
    column.addWidget(more_);
    more_->setObjectName("more");
    fold_->setObjectName("fold");
    fold_->setAccessibleName("Fold " + qt(title_));
    for (QToolButton* toggle : {fold_, more_}) {
        toggle->setCheckable(true);
        toggle->setFocusPolicy(Qt::TabFocus);
        connect(toggle, &QToolButton::toggled, this, &StepSection::showRows);
    }

    if (filter_.pickColours != nullptr) {
        QPushButton* pick = makeSketchButton("Pick from the picture", name_, studio.inspection());
        pick->setToolTip("Click a colour, or drag a box over it. With Shift, it is added to the range. On a "
                         "colour tile this works without the button.");
        column.insertWidget(column.indexOf(rows_.front().widget) + 1, pick_ = pick);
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
    header->addWidget(fold_);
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
                         param, false, heading});
        layout()->addWidget(rows_.back().widget);
    }
}

void StepSection::fillMenu(QMenu& menu)
{
    emptyMenu(menu);
    ChainEditor& editor = studio_.editor();
    const Step& step = editor.chain().step(name_);
    QAction* bypass =
        menu.addAction("Bypass", [&editor, key = step.keyOf(stepBypass)] { editor.cycle(key); });
    bypass->setCheckable(true);
    bypass->setChecked(step.isBypassed());
    fillWithFilters(*menu.addMenu("Insert a step after it"),
                    [&editor, name = name_](const Filter& filter) { editor.insertStep(filter, name); });
    const Chain& chain = editor.chain();
    menu.addAction("Move earlier", [&editor, name = name_] { editor.moveStepEarlier(name); })
        ->setEnabled(stepBefore(chain, step) != nullptr);
    const std::vector<StepControls> shown = stepsBehind(chain, studio_.arrangement().visible());
    const auto next = std::ranges::find(
        shown, &step, [&](const StepControls& other) { return stepBefore(chain, *other.step); });
    menu.addAction(
            "Move later",
            [&editor, name = next == shown.end() ? "" : next->step->name] { editor.moveStepEarlier(name); })
        ->setEnabled(next != shown.end());
    menu.addAction("Duplicate", [&editor, name = name_] { editor.duplicateStep(name); });
    menu.addAction("Rename…", [this, &editor] {
        askForText(*window(), "Rename a step", "A name of letters, digits and hyphens:", qt(name_),
                   [&editor, name = name_](const std::string& newName) { editor.renameStep(name, newName); });
    });
    menu.addAction("Remove", [&editor, name = name_] { editor.removeStep(name); });
}

void StepSection::setFolded(bool isFolded)
{
    fold_->setChecked(isFolded);
}

void StepSection::showRows()
{
    const bool isOpen = !fold_->isChecked();
    std::vector<const QLabel*> usedHeadings;
    int others = 0;
    for (const Row& row : rows_) {
        const bool isEssential = filter_.essentials.empty() || row.param == filter_.mainInput() ||
                                 contains(filter_.essentials, row.param);
        const bool isShown = isOpen && row.isRelevant && (isEssential || more_->isChecked());
        others += row.isRelevant && !isEssential ? 1 : 0;
        row.widget->setVisible(isShown);
        if (isShown)
            usedHeadings.push_back(row.heading);
        if (row.heading != nullptr && (&row == &rows_.back() || (&row + 1)->heading != row.heading))
            row.heading->setVisible(contains(usedHeadings, row.heading));
    }
    fold_->setText(isOpen ? "▾" : "▸");
    more_->setText(more_->isChecked() ? "Fewer" : QString("More (%1)").arg(others));
    more_->setVisible(isOpen && others > 0);
    if (pick_ != nullptr)
        pick_->setVisible(isOpen);
    if (relearn_ != nullptr)
        relearn_->setVisible(isOpen && !isBypassed_);
}

void StepSection::refresh(const StepControls& controls)
{
    for (Row& row : rows_) {
        row.isRelevant =
            contains(controls.params, row.param) && (!row.param->needsDeepFrame || studio_.frameIsDeep());
        if (row.isRelevant)
            row.refresh();
    }
    isBypassed_ = controls.step->isBypassed();
    showRows();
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
