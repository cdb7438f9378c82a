#include "source/scene/scene_source.h"

#include "common/mat.h"
#include "core/text.h"
#include "source/scene/balloons.h"
#include "source/scene/harbour.h"
#include "source/scene/turntable.h"

#include <fmt/format.h>

namespace kernelcam {
namespace {

template <typename Kind> std::shared_ptr<Scene> make(Size size)
{
    return std::make_shared<Kind>(cv::Size(size.width, size.height));
}

constexpr std::array<SceneEntry, 3> scenes{{
    {demoSceneName, "Demo scene", make<Harbour>},
    {"scene:motion", "Motion scene", make<Balloons>},
    {"scene:flow", "Flow scene", make<Turntable>},
}};

const SceneEntry& findScene(std::string_view name)
{
    const auto* found = std::ranges::find(scenes, lowerCase(name), &SceneEntry::name);
    if (found == scenes.end()) {
        throw UsageError(fmt::format("There is no scene {}. The built-in ones are {}, {} and {}.",
                                     inQuotes(name), scenes[0].name, scenes[1].name, scenes[2].name));
    }
    return *found;
}

class SceneSource final : public Source {
public:
    SceneSource(const SceneEntry& entry, const Mode& mode, SourceContext context)
        : context_(std::move(context)), scene_(entry.make(mode.size))
    {
        info_ = {.kind = SourceKind::Scene,
                 .name = std::string(entry.name),
                 .title = std::string(entry.title),
                 .mode = mode,
                 .endless = true};
        for (const Size size : {Size{640, 360}, Size{1280, 720}, Size{1920, 1080}, Size{3840, 2160}}) {
            for (const double fps : {30, 60})
                info_.modes.push_back({size, fps, mode.format});
        }
    }

    std::optional<Frame> read() override
    {
        const auto start = SteadyClock::now();
        const Mode& mode = info_.mode;
        Frame frame{context_.pool.acquire({mode.size.width, mode.size.height, PixelFormat::Bgr}),
                    static_cast<double>(number_) / mode.fps, 1 / mode.fps};
        if (const View* known = scene_->knownView()) {
            frame.truth = std::make_shared<Truth>(
                Truth{known, [scene = scene_, number = number_, fps = mode.fps](const ImageView& answer,
                                                                                double previousTime) {
                          return scene->judge(answer, std::llround(previousTime * fps), number);
                      }});
        }
        scene_->draw(number_++, asMat(frame.image));
        frame.decodeMs = millisecondsSince(start);
        return frame;
    }

private:
    SourceContext context_;
    std::shared_ptr<const Scene> scene_;
    std::int64_t number_ = 0;
};

} // namespace

std::span<const SceneEntry> allScenes()
{
    return scenes;
}

std::string sceneNamed(std::string_view name)
{
    return std::string(findScene(name).name);
}

std::unique_ptr<Source> openScene(const std::string& name, const Mode& request, const SourceContext& context)
{
    const Mode mode{request.size.width > 0 ? request.size : Size{1280, 720},
                    request.fps > 0 ? request.fps : 30, "BGR"};
    return std::make_unique<SceneSource>(findScene(name), mode, context);
}

} // namespace kernelcam
