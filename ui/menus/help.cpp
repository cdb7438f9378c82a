#include "menus/help.h"
#include "cuda/device.h"
#include "look/widgets.h"
#include <QApplication>
#include <QDialog>
#include <QDir>
#include <QLayout>
#include <QMessageBox>
#include <QPushButton>
#include <QTextBrowser>

namespace kernelcam {

namespace {

// It shrinks the manual's pictures to the width of its page.
class ManualPage final : public QTextBrowser {
public:
    QVariant loadResource(int type, const QUrl& name) override
    {
        QVariant resource = QTextBrowser::loadResource(type, name);
        const QImage image =
            type == QTextDocument::ImageResource ? QImage::fromData(resource.toByteArray()) : QImage();
        constexpr int widest = 820;
        return image.width() > widest ? image.scaledToWidth(widest, Qt::SmoothTransformation) : resource;
    }
};

} // namespace

void showManual(QWidget& window)
{
    // The first place is that of an installed program, and the second that of one in its build folder.
    const QDir program(QApplication::applicationDirPath());
    const QString installed = program.absoluteFilePath("../share/doc/kernelcam/README.md");
    const QString start = QFile::exists(installed) ? installed : program.absoluteFilePath("../README.md");
    auto* page = new ManualPage;
    page->setObjectName("manual");
    page->setFrameShape(QFrame::NoFrame);
    page->setOpenExternalLinks(true);
    if (QFile::exists(start))
        page->setSource(QUrl::fromLocalFile(QDir::cleanPath(start)));
    else
        page->setPlainText(
            "The manual is not installed. It is the README and the docs folder of Kernelcam's source.");
    auto* dialog = new QDialog(&window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Kernelcam's manual");
    QPushButton* back = makePushButton("back", "Back", [page] { page->backward(); });
    back->setEnabled(false);
    QObject::connect(page, &QTextBrowser::backwardAvailable, back, &QWidget::setEnabled);
    QLayout& column = makeColumn(*dialog);
    column.setContentsMargins(10, 10, 10, 10);
    column.addWidget(back);
    column.setAlignment(back, Qt::AlignLeft);
    column.addWidget(page);
    dialog->resize(QSize(880, 800).boundedTo(window.size()));
    dialog->show();
}

void showAbout(QWidget& window)
{
    const std::string toolkit = cudaVersions().toolkit;
    auto* box = new QMessageBox(
        QMessageBox::NoIcon, "About Kernelcam",
        QString("Kernelcam " KERNELCAM_VERSION "\n\nIt shows what a GPU does to a live picture.\n\nIt is "
                "built with Qt %1 and %2, and is under the MIT licence.")
            .arg(qVersion(), toolkit.empty() ? "without CUDA" : "CUDA " + qt(toolkit)),
        QMessageBox::Close, &window);
    box->setObjectName("aboutBox");
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->open();
}

} // namespace kernelcam
