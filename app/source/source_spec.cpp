#include "source/source_spec.h"

#include "base/text.h"
#include "common/numbered_name.h"
#include "common/secrets.h"
#include "source/camera/camera_list.h"
#include "source/camera/camera_source.h"
#include "source/live/gstreamer_source.h"
#include "source/scene/scene_source.h"
#include "source/stills/image_file.h"
#include "source/stills/stills_source.h"
#include "source/video/video_source.h"

#include <QUrl>
#include <fmt/format.h>
#include <unistd.h>

namespace kernelcam {
namespace {

namespace fs = std::filesystem;

std::optional<SourceKind> kindOfPath(const Path& path)
{
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (isCameraPath(path) || fs::is_character_file(status))
        return SourceKind::Camera;
    if (fs::is_directory(status))
        return SourceKind::Stills;
    if (fs::exists(status) || error == std::errc::permission_denied)
        return opensAsStill(path) ? SourceKind::Still : SourceKind::Video;
    return std::nullopt;
}

} // namespace

bool isUrl(std::string_view text)
{
    const std::size_t schemeEnd = text.find("://");
    return schemeEnd != std::string_view::npos && schemeEnd > 0 && text.find_first_of("/ ") > schemeEnd;
}

std::string withoutFileScheme(std::string_view text)
{
    return text.starts_with("file:///") ? QUrl(QString::fromUtf8(text)).toLocalFile().toStdString()
                                        : std::string(text);
}

std::string SourceSpec::displayName() const
{
    return location == standardInputName ? "stdin" : withoutSecrets(location);
}

SourceSpec resolveSource(std::string_view text, const Mode& mode)
{
    const std::string name = withoutFileScheme(text);
    if (trimmed(name).empty())
        throw UsageError("The source's name is empty. Give a camera, a file or scene:demo.");
    if (name == standardInputName && isatty(STDIN_FILENO) != 0)
        throw UsageError("The source - is standard input, and that is a terminal. Pipe a video into it.");
    if (name == standardInputName)
        return {SourceKind::Video, name, mode};
    if (name.find_first_not_of("0123456789") == std::string::npos)
        return {SourceKind::Camera, (deviceFolder() / ("video" + name)).string(), mode};
    if (const auto kind = kindOfPath(name))
        return {*kind, name, mode};
    if (lowerCase(name).starts_with("scene:"))
        return {SourceKind::Scene, sceneNamed(name), mode};
    if (name.starts_with("gst:"))
        return {SourceKind::Gstreamer, name, mode};
    if (isUrl(name))
        return {SourceKind::Stream, name, mode};
    if (NumberedName::parse(Path(name).filename().string()))
        return {SourceKind::Stills, name, mode};
    if (const auto camera = findCameraByName(name))
        return {SourceKind::Camera, camera->path.string(), mode};
    throw Error(
        fmt::format("Cannot open {}: there is no such file, and no camera has that name. Check the path, or "
                    "see `kernelcam devices`.",
                    inQuotes(withoutSecrets(name))));
}

SourceOpener openerFor(const SourceSpec& spec)
{
    if (spec.kind == SourceKind::Camera)
        return cameraOpener(spec);
    return [spec](const SourceContext& context) {
        switch (spec.kind) {
        case SourceKind::Scene: return openScene(spec.location, spec.mode, context);
        case SourceKind::Still:
        case SourceKind::Stills: return openStills(spec.location, spec.mode.fps, context);
        case SourceKind::Gstreamer: return openGstreamer(spec.location, context);
        default: return openVideo(spec.location, spec.kind == SourceKind::Stream, context);
        }
    };
}

} // namespace kernelcam
