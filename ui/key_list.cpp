#include "key_list.h"

#include "look/widgets.h"

#include <QAction>
#include <QDialog>
#include <QFormLayout>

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
    auto* form = new QFormLayout(sheet);
    form->setContentsMargins(24, 20, 24, 20);
    form->setHorizontalSpacing(24);
    for (const QAction* action : window.findChildren<QAction*>()) {
        if (!action->shortcut().isEmpty() && !action->text().isEmpty())
            form->addRow(makeLabel(action->shortcut().toString(QKeySequence::NativeText), "caution"),
                         makeLabel(action->text()));
    }
    sheet->show();
}

} // namespace kernelcam
