#include "panel/step_list.h"

#include "controls/matrix_editor.h"
#include "look/widgets.h"
#include "menus/actions.h"
#include "panel/chain_outline.h"
#include "panel/filter_menu.h"
#include "panel/histogram_panel.h"
#include "stage/view_grid.h"
#include <QApplication>
#include <QBoxLayout>
#include <QMenu>
#include <QMouseEvent>
#include <QPushButton>
#include <QTimer>
#include <algorithm>

namespace kernelcam {

namespace {

// A user starts where there is something to pick or to draw, or else with the last step that has a slider.
const Step& firstToTune(const std::vector<const Step*>& steps)
{
    const auto has = [](const Step* step, ParamType type) {
        return std::ranges::count(step->filter->params, type, &Param::type) > 0;
    };
    const Step* last = steps.back();
    for (const Step* step : steps) {
        if (step->filter->pickColours != nullptr || has(step, ParamType::Zones) ||
            has(step, ParamType::Polygons) || has(step, ParamType::Picture))
            return *step;
        last = has(step, ParamType::Number) ? step : last;
    }
    return *last;
}

} // namespace

// With this many steps the panel no longer fits a small screen.
constexpr std::size_t stepsOfLongChain = 4;

StepList::StepList(Studio& studio, QWidget& window, ViewGrid& pictures, HistogramPanel& histogram,
                   std::function<void(QWidget*)> scrollTo)
    : studio_(studio), pictures_(pictures), histogram_(histogram), scrollTo_(std::move(scrollTo)),
      outline_(new ChainOutline([this](const std::string& step) { reveal(step); }))
{
    QLayout& column = makeColumn(*this);
    column.addWidget(outline_);
    column.addWidget(&histogram);
    column.addWidget(makeAddButton(window));
    histogram.refresh();
    pictures.installEventFilter(this);
    makeAction(window, Action::Paste, [this] { paste(); });

    connect(&studio.arrangement(), &Arrangement::changed, this, &StepList::refresh);
    connect(&studio, &Studio::depthChanged, this, &StepList::refresh);
    connect(&studio, &Studio::statisticsChanged, this, [this] {
        for (StepSection* section : listed_)
            section->showTime(studio_.latestStatistics());
    });
    follow(studio.editor(), &ChainEditor::changed, *this, [this] { refresh(); });
}

QPushButton* StepList::makeAddButton(QWidget& window)
{
    auto* menu = new QMenu(this);
    fillWithFilters(*menu, [this](const Filter& filter) { studio_.editor().addStep(filter); });
    QPushButton* button = makePushButton("addStep", "Add step", [] {});
    button->setMenu(menu);
    const QAction* key = makeAction(window, Action::AddStepKey, [this, button] {
        studio_.store().change([](SavedState& state) { state.layout.showsPanel = true; });
        scrollTo_(button);
        button->showMenu();
    });
    button->setToolTip(key->toolTip());
    return button;
}

bool StepList::eventFilter(QObject* /*watched*/, QEvent* event)
{
    const auto* mouse = dynamic_cast<QMouseEvent*>(event);
    if (mouse == nullptr || mouse->button() != Qt::LeftButton ||
        !studio_.inspection().state().sketched.empty())
        return false;
    if (event->type() == QEvent::MouseButtonPress) {
        pressedAt_ = mouse->pos();
    } else if (event->type() == QEvent::MouseButtonRelease &&
               (mouse->pos() - pressedAt_).manhattanLength() < 4) {
        // The source is clicked to pick or to probe, and not for its own few settings.
        const Presentation::Tile* tile = pictures_.tileAt(mouse->position());
        const std::optional<Port> port =
            tile != nullptr ? studio_.editor().chain().findView(tile->view) : std::nullopt;
        if (port && !port->step->filter->readsFrame())
            reveal(port->step->name);
    }
    return false;
}

void StepList::reveal(const std::string& step)
{
    const auto found = sections_.find(step);
    if (found == sections_.end())
        return;
    for (StepSection* section : listed_) {
        if (section == found->second || !outline_->isHidden())
            section->setFolded(section != found->second);
    }
    outline_->mark(step);
    // It has no place until the layout has run.
    QTimer::singleShot(0, found->second, [this, section = found->second] { scrollTo_(section); });
}

void StepList::dropStaleSections(const Chain& chain)
{
    for (auto section = sections_.begin(); section != sections_.end();) {
        const Step* step = chain.findStep(section->first);
        if (step != nullptr && section->second->suits(*step)) {
            ++section;
            continue;
        }
        // One of its own buttons may be in the middle of removing it.
        std::erase(listed_, section->second);
        section->second->setParent(nullptr);
        section->second->deleteLater();
        // It has no parent now, and yet its timers must not outlive this list.
        connect(this, &QObject::destroyed, section->second, [orphan = section->second] { delete orphan; });
        section = sections_.erase(section);
    }
}

void StepList::refresh()
{
    const auto [chain, views] = studio_.onScreen();
    dropStaleSections(chain);
    const std::vector<StepControls> steps = stepsBehind(chain, views);
    const auto isAdded = [](const StepControls& controls) { return !controls.step->isStandard(); };
    const bool isLong = steps.size() >= stepsOfLongChain && std::ranges::any_of(steps, isAdded);
    outline_->setVisible(isLong);
    outline_->showSteps(chain, steps);

    std::vector<StepSection*> wanted;
    std::vector<QWidget*> parts{outline_, &histogram_};
    std::vector<const Step*> newcomers;
    for (const StepControls& controls : steps) {
        StepSection*& section = sections_[controls.step->name];
        if (section == nullptr)
            section = new StepSection(studio_, *controls.step);
        if (!contains(listed_, section) && isAdded(controls))
            newcomers.push_back(controls.step);
        if (!isLong && (wasLong_ || !contains(listed_, section)))
            section->setFolded(false);
        section->refresh(controls);
        wanted.push_back(section);
        parts.push_back(section);
        if (histogram_.levelStep() == controls.step->name) {
            std::erase(parts, &histogram_);
            parts.push_back(&histogram_);
        }
    }
    wasLong_ = isLong;
    for (StepSection* section : std::exchange(listed_, wanted)) {
        if (!contains(wanted, section)) {
            section->hide();
            layout()->removeWidget(section);
        }
    }
    arrange(parts);
    std::ranges::for_each(wanted, &QWidget::show);
    const bool hasNewLevel =
        std::exchange(levelStep_, histogram_.levelStep()) != histogram_.levelStep() && !levelStep_.empty();
    if (!newcomers.empty())
        reveal(firstToTune(newcomers).name);
    else if (hasNewLevel)
        QTimer::singleShot(0, this, [this] { scrollTo_(&histogram_); });
}

void StepList::arrange(const std::vector<QWidget*>& parts)
{
    auto& column = static_cast<QVBoxLayout&>(*layout());
    for (int place = 0; place < std::ssize(parts); ++place) {
        if (column.indexOf(parts[place]) != place) {
            column.removeWidget(parts[place]);
            column.insertWidget(place, parts[place]);
        }
    }
}

// Pastes into the weights that have the focus, or else into the last that are listed.
void StepList::paste()
{
    MatrixEditor* target = nullptr;
    for (const StepSection* section : listed_) {
        for (QWidget* child : section->findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
            auto* matrix = dynamic_cast<MatrixEditor*>(child);
            if (matrix != nullptr && !matrix->isHidden() &&
                (target == nullptr || !target->isAncestorOf(QApplication::focusWidget())))
                target = matrix;
        }
    }
    if (target != nullptr)
        target->paste();
}

} // namespace kernelcam
