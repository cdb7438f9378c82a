#include "menus/key_list.h"
#include "look/widgets.h"
#include <QDialog>
#include <QGridLayout>
#include <QMenuBar>
#include <QScreen>
#include <QScrollArea>

namespace kernelcam {

namespace {

struct KeyGroup {
    QString title;
    std::vector<std::pair<QString, QString>> rows;
};

QString keysOf(const QAction& action)
{
    return action.shortcut().toString(QKeySequence::NativeText);
}

// Commands of one kind whose keys differ only in their digit, such as the workspaces, share one row.
void addFamily(QList<QAction*> family, const QString& title, KeyGroup& group)
{
    const auto isStranger = [first = family.front()](const QAction* member) {
        return member->shortcut()[0].keyboardModifiers() != first->shortcut()[0].keyboardModifiers();
    };
    QList<QAction*> strangers;
    std::ranges::copy_if(family, std::back_inserter(strangers), isStranger);
    family.removeIf(isStranger);
    group.rows.emplace_back(keysOf(*family.front()) + " … " + keysOf(*family.back()).section('+', -1), title);
    for (const QAction* stranger : strangers)
        group.rows.emplace_back(keysOf(*stranger), title + ": " + stranger->text());
}

void addKeysOf(const QMenu& menu, KeyGroup& group, QSet<const QAction*>& listed)
{
    for (const QAction* action : menu.actions()) {
        QList<QAction*> family = action->menu() != nullptr ? action->menu()->actions() : QList<QAction*>();
        family.removeIf([](const QAction* member) { return keysOf(*member).isEmpty(); });
        if (family.size() > 1 && family.front()->objectName() == family.back()->objectName())
            addFamily(family, action->text(), group);
        else if (action->menu() != nullptr)
            addKeysOf(*action->menu(), group, listed);
        else if (!keysOf(*action).isEmpty() && !listed.contains(action))
            group.rows.emplace_back(keysOf(*action), action->text());
        listed.insert(action);
    }
}

std::vector<KeyGroup> keyGroupsOf(const QWidget& window)
{
    std::vector<KeyGroup> groups;
    QSet<const QAction*> listed;
    for (const QAction* title : window.findChild<QMenuBar*>()->actions())
        addKeysOf(*title->menu(), groups.emplace_back(KeyGroup{title->text().remove('&'), {}}), listed);
    groups.push_back({"During a show",
                      {{"Arrows", "Next or previous slide"},
                       {"Home, End", "First or last slide"},
                       {"B or .", "Black screen"},
                       {"W", "White screen"},
                       {"Esc", "End the show"}}});
    groups.push_back({"The mouse, on a picture",
                      {{"Point", "Read a pixel's value"},
                       {"Click", "Hold the probe, with its arithmetic"},
                       {"Wheel", "Zoom"},
                       {"Drag", "Pan, or move the wipe"},
                       {"Click, in Detect", "Pick a colour; Shift adds one"},
                       {"Right click", "Open the picture's menu"},
                       {"Drop a file", "Open it"}}});
    return groups;
}

} // namespace

void showKeyList(QWidget& window)
{
    if (auto* open = window.findChild<QDialog*>("keyList")) {
        open->close();
        return;
    }
    auto* page = new QWidget;
    auto* columns = new QHBoxLayout(page);
    columns->setContentsMargins(20, 4, 20, 16);
    columns->setSpacing(20);
    constexpr std::size_t rowsInAColumn = 35;
    QGridLayout* grid = nullptr;
    int row = 0;
    for (const auto& [title, rows] : keyGroupsOf(window)) {
        if (grid == nullptr || row + rows.size() >= rowsInAColumn) {
            grid = new QGridLayout;
            grid->setHorizontalSpacing(12);
            grid->setVerticalSpacing(2);
            grid->setAlignment(Qt::AlignTop);
            columns->addLayout(grid);
            row = 0;
        }
        grid->addWidget(makeLabel(title, "heading"), row++, 1);
        for (const auto& [keys, text] : rows) {
            grid->addWidget(makeLabel(keys, "caution"), row, 0, Qt::AlignRight);
            grid->addWidget(makeLabel(text), row++, 1);
        }
    }
    auto* scroller = new QScrollArea;
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setWidget(page);
    auto* sheet = new QDialog(&window);
    sheet->setObjectName("keyList");
    sheet->setAttribute(Qt::WA_DeleteOnClose);
    sheet->setWindowTitle("Keys and mouse");
    makeColumn(*sheet).addWidget(scroller);
    sheet->resize(page->sizeHint().boundedTo(window.screen()->availableSize() * 0.95));
    sheet->show();
}

} // namespace kernelcam
