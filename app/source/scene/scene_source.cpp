#include "source/scene/scene_source.h"

#include "common/mat.h"
#include "core/text.h"
#include "source/scene/harbour.h"

#include <fmt/core.h>

namespace kernelcam {
namespace {

class SceneSource final : public Source {
public:
    SceneSource(const std::string& name, const Mode& mode, SourceContext context)
        : context_(std::move(context)), harbour_({mode.size.width, mode.size.height})
    {
        info_ = {
            .kind = SourceKind::Scene, .name = name, .title = "Demo scene", .mode = mode, .endless = true};
        for (const Size size : {Size{640, 360}, Size{1280, 720}, Size{1920, 1080}, Size{3840, 2160}}) {
            for (const double fps : {30, 60})
                info_.modes.push_back({size, fps, mode.format});
        }
    }

    std::optional<Frame> read() override
    {
        const auto start = Clock::now();
        const Mode& mode = info_.mode;
        Frame frame{context_.pool.acquire({mode.size.width, mode.size.height, PixelFormat::Bgr}),
                    static_cast<double>(number_) / mode.fps, 1 / mode.fps};
        harbour_.draw(number_++, asMat(frame.image));
        frame.decodeMs = millisecondsSince(start);
        return frame;
    }

private:
    SourceContext context_;
    Harbour harbour_;
    std::int64_t number_ = 0;
};

} // namespace

std::string sceneNamed(std::string_view name)
{
    if (lowerCase(name) != demoSceneName)
        throw UsageError(
            fmt::format("There is no scene {}. The built-in one is {}.", inQuotes(name), demoSceneName));
    return std::string(demoSceneName);
}

std::unique_ptr<Source> openScene(const std::string& name, const Mode& request, const SourceContext& context)
{
    const Mode mode{request.size.width > 0 ? request.size : Size{1280, 720},
                    request.fps > 0 ? request.fps : 30, "BGR"};
    return std::make_unique<SceneSource>(name, mode, context);
}

} // namespace kernelcam
