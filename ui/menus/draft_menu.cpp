#include "menus/draft_menu.h"

#include "look/widgets.h"

#include <QDateTime>
#include <QDesktopServices>
#include <QFileInfo>
#include <QRegularExpression>
#include <QUrl>

namespace kernelcam {
namespace {

// A kernel is known by its function's name, and a show by its first caption.
QString titleOfDraft(const QString& path)
{
    static const QRegularExpression title(R"re(__global__\s+void\s+(\w+)|\ncaption = "([^"\n]{1,40}))re");
    QFile file(path);
    const QRegularExpressionMatch found =
        title.match(file.open(QIODevice::ReadOnly) ? file.read(1 << 16) : QByteArray());
    return found.captured(1) + found.captured(2);
}

} // namespace

void listDrafts(QMenu& menu, const std::vector<Path>& newestFirst,
                const std::function<void(const Path&)>& open)
{
    constexpr std::size_t mostListed = 20;
    if (newestFirst.empty()) {
        menu.addAction("There are none")->setEnabled(false);
        return;
    }
    for (const Path& draft : std::span(newestFirst).first(std::min(mostListed, newestFirst.size()))) {
        const QString path = qt(draft.string());
        menu.addAction(QFileInfo(path).lastModified().toString("d MMM, HH:mm:ss   ") +
                           literalCaption(titleOfDraft(path).toStdString()),
                       [open, draft] { open(draft); });
    }
    menu.addSeparator();
    menu.addAction("Open their folder", [folder = newestFirst.front().parent_path()] {
        QDesktopServices::openUrl(QUrl::fromLocalFile(qt(folder.string())));
    });
}

} // namespace kernelcam
