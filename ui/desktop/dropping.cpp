#include "desktop/dropping.h"

#include "panel/preset_bar.h"
#include "show/show_file.h"

#include <QUrl>

namespace kernelcam {

void openDropped(const QUrl& url, Player& player, SlideShow& show, CodeSession& code, PresetBar& presets)
{
    const std::string name =
        (url.isLocalFile() ? url.toLocalFile() : url.toString(QUrl::FullyEncoded)).toStdString();
    const auto endsWith = [&](const char* ending) {
        return url.isLocalFile() && url.fileName().endsWith(ending, Qt::CaseInsensitive);
    };
    if (endsWith(".toml") && looksLikeShow(name))
        show.open(name);
    else if (endsWith(".toml"))
        presets.use(name);
    else if (endsWith(".cu"))
        code.open(name);
    else
        player.open(name);
}

} // namespace kernelcam
