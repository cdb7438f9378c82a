#include "source/scene/scene_source.h"

#include "base/text.h"
#include "common/mat.h"
#include "source/jpeg.h"
#include "source/scene/balloons.h"
#include "source/scene/counters.h"
#include "source/scene/harbour.h"
#include "source/scene/portrait.h"
#include "source/scene/poster.h"
#include "source/scene/turntable.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace kernelcam {
namespace {

template <typename Kind> std::shared_ptr<Scene> make(Size size)
{
    return std::make_shared<Kind>(cv::Size(size.width, size.height));
}

constexpr std::array<SceneEntry, 6> scenes{{
    {demoSceneName, "Demo scene", make<Harbour>},
    {"scene:motion", "Motion scene", make<Balloons>},
    {"scene:flow", "Flow scene", make<Turntable>},
    {matchSceneName, "Match scene", make<Poster>},
    {"scene:person", "Person scene", make<Portrait>},
    {"scene:counters", "Counters scene", make<Counters>},
}};

const SceneEntry& findScene(std::string_view name)
{
    const auto* found = std::ranges::find(scenes, lowerCase(name), &SceneEntry::name);
    if (found == scenes.end()) {
        std::array<std::string_view, scenes.size()> names;
        std::ranges::transform(scenes, names.begin(), &SceneEntry::name);
        throw UsageError(fmt::format("There is no scene {}. The built-in ones are {}.", inQuotes(name),
                                     fmt::join(names, ", ")));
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
                info_.modes.insert(info_.modes.end(), {{size, fps, "BGR"}, {size, fps, "MJPG"}});
        }
        if (mode.format == "MJPG")
            encodeLoop();
    }

    std::optional<Frame> read() override
    {
        const auto start = SteadyClock::now();
        const Mode& mode = info_.mode;
        if (!loop_.empty()) {
            // It plays forwards and backwards, so nothing jumps. Each frame has bytes of its own, as a
            // camera's has.
            Image image = loop_[reflect101(static_cast<int>(number_ % (2 * std::ssize(loop_) - 2)),
                                           static_cast<int>(loop_.size()))];
            image.jpeg = std::make_shared<std::vector<std::uint8_t>>(*image.jpeg);
            return Frame{std::move(image), static_cast<double>(number_++) / mode.fps, 1 / mode.fps};
        }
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
    void encodeLoop()
    {
        constexpr int mostPixels = 1 << 27; // These take about a second on two cores.
        const auto [width, height] = info_.mode.size;
        loop_.resize(std::clamp(mostPixels / (width * height), 8, 240));
        cv::parallel_for_(
            {0, static_cast<int>(loop_.size())}, [&, size = info_.mode.size](const cv::Range& numbers) {
                const Image drawn = ImagePool().acquire({size.width, size.height, PixelFormat::Bgr});
                for (int number = numbers.start; number < numbers.end; ++number) {
                    scene_->draw(number, asMat(drawn));
                    loop_[number] = encodeAsWebcam(drawn);
                }
            });
    }

    SourceContext context_;
    std::shared_ptr<const Scene> scene_;
    std::int64_t number_ = 0;
    std::vector<Image> loop_;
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
                    request.fps > 0 ? request.fps : 30, request.format == "MJPG" ? "MJPG" : "BGR"};
    return std::make_unique<SceneSource>(findScene(name), mode, context);
}

} // namespace kernelcam
