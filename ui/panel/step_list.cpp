#include "panel/step_list.h"

#include "controls/matrix_editor.h"
#include "filters/registry.h"
#include "look/widgets.h"
#include "menus/actions.h"
#include <QApplication>
#include <QBoxLayout>
#include <QMenu>
#include <QPushButton>
#include <QTimer>
#include <algorithm>

namespace kernelcam {

StepList::StepList(Studio& studio, QWidget& window, std::function<void(QWidget*)> reveal)
    : studio_(studio), reveal_(std::move(reveal))
{
    makeColumn(*this).addWidget(makeAddButton(window));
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
    std::vector<std::string_view> groups;
    for (const Filter& filter : allFilters())
        addMissing(groups, {filter.group});

    // What follows a tab is drawn in a column of its own.
    auto* menu = new QMenu(this);
    menu->setObjectName("filters");
    for (const std::string_view group : groups) {
        if (group != groups.front())
            menu->addSeparator();
        menu->addAction(literalCaption(group))->setEnabled(false);
        for (const Filter& filter : allFilters()) {
            if (filter.group == group && !filter.readsFrame())
                menu->addAction("    " + literalCaption(filter.title) + '\t' + literalCaption(filter.help),
                                [this, &filter] { add(filter); })
                    ->setObjectName("add." + qt(filter.name));
        }
    }
    QPushButton* button = makePushButton("addStep", "Add step", [] {});
    button->setMenu(menu);
    const QAction* key = makeAction(window, Action::AddStepKey, [this, button] {
        studio_.store().change([](SavedState& state) { state.layout.showsPanel = true; });
        reveal_(button);
        button->showMenu();
    });
    button->setToolTip(key->toolTip());
    return button;
}

void StepList::add(const Filter& filter)
{
    // It has no place until the layout has run.
    if (const auto section = sections_.find(studio_.editor().addStep(filter)); section != sections_.end())
        QTimer::singleShot(0, section->second,
                           [this] { reveal_(layout()->itemAt(layout()->count() - 1)->widget()); });
}

void StepList::refresh()
{
    const auto [chain, views] = studio_.onScreen();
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

    auto& column = static_cast<QVBoxLayout&>(*layout());
    std::vector<StepSection*> wanted;
    // A preset's own steps are what it is tuned by, and they may come after many others.
    bool hasRevealed = false;
    for (const StepControls& controls : stepsBehind(chain, views)) {
        StepSection*& section = sections_[controls.step->name];
        if (section == nullptr) {
            section = new StepSection(studio_, *controls.step);
            if (!controls.step->isStandard() && !std::exchange(hasRevealed, true))
                QTimer::singleShot(0, section, [this, section] { reveal_(section); });
        }
        if (const auto place = static_cast<int>(wanted.size()); column.indexOf(section) != place) {
            column.removeWidget(section);
            column.insertWidget(place, section);
        }
        section->refresh(controls);
        section->show();
        wanted.push_back(section);
    }
    for (StepSection* section : std::exchange(listed_, wanted)) {
        if (!contains(wanted, section)) {
            section->hide();
            column.removeWidget(section);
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
