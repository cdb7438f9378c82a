#include "desktop/dropping.h"

#include "controls/preset_bar.h"
#include "show/show_file.h"
#include "studio/studio.h"

#include <QUrl>

namespace kernelcam {

void openDropped(const QUrl& url, Studio& studio, PresetBar& presets)
{
    const std::string name =
        (url.isLocalFile() ? url.toLocalFile() : url.toString(QUrl::FullyEncoded)).toStdString();
    const auto endsWith = [&](const char* ending) {
        return url.isLocalFile() && url.fileName().endsWith(ending, Qt::CaseInsensitive);
    };
    if (endsWith(".toml") && looksLikeShow(name))
        studio.show().open(name);
    else if (endsWith(".toml"))
        presets.use(name);
    else if (endsWith(".cu"))
        studio.code().open(name);
    else
        studio.player().open(name);
}

} // namespace kernelcam
