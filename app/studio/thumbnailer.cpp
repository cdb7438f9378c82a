#include "studio/thumbnailer.h"

#include "chain/preset_store.h"
#include "chain/workspaces.h"
#include "common/log.h"
#include "common/mat.h"
#include "display/tiles.h"
#include "engine/engine.h"
#include "source/filter_once.h"
#include "source/picture_files.h"

#include <deque>
#include <opencv2/imgproc.hpp>

namespace kernelcam {
namespace {

class Thumbnail {
public:
    Image draw(const std::string& name, const Image& frame, double time)
    {
        if (wanted_.views.empty()) {
            const Preset preset = namedPreset(name);
            // The last view is usually the result, but a montage cannot be made out at this size.
            Views views = preset.views.empty() ? usualViews(preset.chain) : preset.views;
            while (views.size() > 1 &&
                   (preset.chain.view(views.back()).isMontage() || views.back() == "swap-rb"))
                views.pop_back();
            PictureFiles().addTo(pictures_, preset.chain);
            wanted_ = {preset.chain, {views.back()}};
        }
        const Continuity continuity = std::exchange(size_, frame.layout.size()) == frame.layout.size()
                                          ? Continuity::Next
                                          : Continuity::Fresh;
        const Output output = engine_.process({.frame = frame,
                                               .wanted = wanted_,
                                               .continuity = continuity,
                                               .time = time,
                                               .urgency = Urgency::Streaming,
                                               .pictures = &pictures_});
        // A preset that cannot run yet, as for lack of its model, shows the picture as it is.
        return output.views.empty() || output.firstRefusal() != nullptr ? frame
                                                                        : bgrOf(output.views.front().image);
    }

private:
    Engine engine_{{.backend = Backend::Cpu}};
    ChainViews wanted_;
    Pictures pictures_;
    Size size_;
};

} // namespace

Thumbnailer::Thumbnailer(std::vector<std::string> presets,
                         std::function<void(std::size_t, const Image&)> onMade)
    : presets_(std::move(presets)), onMade_(std::move(onMade)),
      worker_([this](const std::stop_token& stop) { work(stop); })
{
}

void Thumbnailer::show(const Image& frame, double time)
{
    const std::scoped_lock lock(mutex_);
    frame_ = frame;
    time_ = time;
    waiting_.notify_one();
}

void Thumbnailer::work(const std::stop_token& stop)
{
    std::deque<Thumbnail> thumbnails(presets_.size());
    const ImagePool pool;
    std::unique_lock lock(mutex_);
    while (waiting_.wait(lock, stop, [this] { return static_cast<bool>(frame_); }) &&
           !stop.stop_requested()) {
        const Image frame = std::exchange(frame_, {});
        const double time = time_;
        lock.unlock();
        Image small;
        for (std::size_t index = 0; index < presets_.size() && !stop.stop_requested(); ++index) {
            try {
                if (!small) {
                    const Image whole = bgrOf(frame);
                    const Size size = fitWithin(whole.layout.size(), largest);
                    small = pool.acquire({size.width, size.height});
                    cv::resize(asMat(whole), asMat(small), {size.width, size.height}, 0, 0, cv::INTER_AREA);
                }
                onMade_(index, thumbnails[index].draw(presets_[index], small, time));
            } catch (const Error& error) { // Choosing the preset says what is wrong with it.
                logInfo(error.what());
            }
        }
        lock.lock();
    }
}

} // namespace kernelcam
