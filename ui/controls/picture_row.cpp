#include "controls/picture_row.h"
#include "look/widgets.h"
#include <QFileDialog>
#include <QGridLayout>
#include <QLabel>
#include <QPushButton>

namespace kernelcam {

ParamRow makePictureRow(const RowCaption& caption, const Control& control, const ParamModels& models)
{
    ChainEditor& editor = models.editor;
    const std::string& key = control.key;
    auto* row = new QWidget;
    QPushButton* open = makePushButton("openPicture", "Open…", [row, key, &editor] {
        auto* dialog = new QFileDialog(row->window(), "Open an image");
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->setFileMode(QFileDialog::ExistingFile);
        QObject::connect(dialog, &QFileDialog::fileSelected, row,
                         [key, &editor](const QString& path) { editor.set(key, path.toStdString()); });
        dialog->open();
    });
    auto* name = new QLabel;
    name->setObjectName(caption.name + ".name");
    name->setTextFormat(Qt::PlainText);
    name->setAlignment(Qt::AlignRight | Qt::AlignVCenter);

    // A reference is usually cut out of the step's input.
    const bool isCutOut = control.step->filter->mainInput() != nullptr;
    QWidget* first = isCutOut ? makeSketchButton("Use as reference", key, models.inspection) : open;
    QGridLayout* grid = layOutRow(*row, *first, caption);
    grid->addWidget(name, 0, 1, 1, 2);
    if (isCutOut)
        grid->addWidget(first, 1, 0, 1, 2);
    grid->addWidget(open, 1, 2);
    return {row, [name, key, &editor] {
                const Path path = editor.chain().text(key);
                name->setText(name->fontMetrics().elidedText(
                    path.empty() ? "None" : qt(path.filename().string()), Qt::ElideMiddle, 150));
                name->setToolTip(literalTip(qt(path.string())));
            }};
}

} // namespace kernelcam
