#include "key_list.h"

#include "look/widgets.h"

#include <QAction>
#include <QDialog>
#include <QGridLayout>

namespace kernelcam {

void showKeyList(QWidget& window)
{
    if (auto* open = window.findChild<QDialog*>("keyList")) {
        open->close();
        return;
    }
    auto* sheet = new QDialog(&window);
    sheet->setObjectName("keyList");
    sheet->setAttribute(Qt::WA_DeleteOnClose);
    sheet->setWindowTitle("Keys");
    QList<QAction*> actions = window.findChildren<QAction*>();
    actions.removeIf(
        [](const QAction* action) { return action->shortcut().isEmpty() || action->text().isEmpty(); });
    auto* grid = new QGridLayout(sheet);
    grid->setContentsMargins(24, 20, 24, 20);
    grid->setHorizontalSpacing(20);
    const auto rows = static_cast<int>(actions.size() + 1) / 2; // In two columns, to fit a small screen.
    for (int i = 0; i < actions.size(); ++i) {
        grid->addWidget(makeLabel(actions[i]->shortcut().toString(QKeySequence::NativeText), "caution"),
                        i % rows, i / rows * 2, Qt::AlignRight);
        grid->addWidget(makeLabel(actions[i]->text()), i % rows, i / rows * 2 + 1);
    }
    grid->setVerticalSpacing(4);
    sheet->show();
}

} // namespace kernelcam
