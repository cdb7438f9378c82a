#include "source/gstreamer_source.h"

#include "common/mat.h"
#include "common/secrets.h"
#include "common/stray_threads.h"
#include "core/text.h"

#include <fmt/format.h>
#include <opencv2/videoio.hpp>
#include <opencv2/videoio/registry.hpp>

#include <future>
#include <thread>

namespace kernelcam {
namespace {

// OpenCV waits for ever for a pipeline that gives nothing, as one with a misspelt element does.
// So each call runs on a thread that can be left behind, with all that it uses.
struct Reader {
    cv::VideoCapture capture;
    cv::Mat pixels;
};

std::optional<bool> callPatiently(const std::shared_ptr<Reader>& reader, const std::stop_token& stop,
                                  std::function<bool(Reader&)> call)
{
    std::packaged_task task([reader, call = std::move(call)] { return call(*reader); });
    std::future<bool> answer = task.get_future();
    std::thread thread(std::move(task));
    const auto giveUp = SteadyClock::now() + std::chrono::seconds(10);
    while (answer.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready) {
        if (stop.stop_requested() || SteadyClock::now() > giveUp) {
            thread.detach();
            noteThreadLeftBehind();
            return std::nullopt;
        }
    }
    thread.join();
    return answer.get();
}

class GstreamerSource final : public Source {
public:
    GstreamerSource(const std::string& name, SourceContext context) : context_(std::move(context))
    {
        info_ = {.kind = SourceKind::Gstreamer,
                 .name = withoutSecrets(name),
                 .title = "GStreamer",
                 .endless = true};
        if (!cv::videoio_registry::hasBackend(cv::CAP_GSTREAMER))
            throw Error("This OpenCV was built without GStreamer. Open the source by its URL, or use "
                        "Debian's OpenCV.");
        std::string pipeline = name.substr(name.find(':') + 1);
        if (pipeline.find("appsink") == std::string::npos)
            pipeline += " ! videoconvert ! video/x-raw,format=BGR ! appsink sync=false";
        const auto open = [pipeline](Reader& reader) {
            return reader.capture.open(pipeline, cv::CAP_GSTREAMER);
        };
        if (!callPatiently(reader_, context_.stop, open).value_or(false)) {
            throw Error(
                fmt::format("GStreamer cannot start {}. Try the pipeline with gst-launch-1.0, and check that "
                            "its plugins are installed.",
                            inQuotes(info_.name)));
        }
        const double fps = reader_->capture.get(cv::CAP_PROP_FPS);
        info_.mode.fps = fps > 0 && fps <= 1000 ? fps : 0;
        info_.pacesItself = info_.mode.fps == 0;
    }

    std::optional<Frame> read() override
    {
        const auto came = callPatiently(reader_, context_.stop,
                                        [](Reader& reader) { return reader.capture.read(reader.pixels); });
        if (!came)
            throw SourceUnavailable(fmt::format("{} has stalled: it gives no pictures. Check what feeds it.",
                                                inQuotes(info_.name)));
        if (!*came)
            return std::nullopt;
        const cv::Mat& pixels = reader_->pixels;
        if (pixels.type() != CV_8UC3 && pixels.type() != CV_8UC1)
            throw Error(
                "The GStreamer pipeline must give BGR or GRAY8. Leave its appsink out to have that done.");
        checkFrameSize({pixels.cols, pixels.rows}, inQuotes(info_.name));

        Frame frame{context_.pool.copyOf(asImageView(pixels))};
        frame.duration = info_.pacesItself ? 0 : 1 / info_.mode.fps;
        frame.time = info_.pacesItself ? millisecondsSince(openedAt_) / 1000
                                       : frame.duration * static_cast<double>(count_++);
        info_.mode.size = frame.image.layout.size();
        info_.mode.format = formatName(frame.image.layout.format);
        return frame;
    }

private:
    SourceContext context_;
    std::shared_ptr<Reader> reader_ = std::make_shared<Reader>();
    TimePoint openedAt_ = SteadyClock::now();
    std::int64_t count_ = 0;
};

} // namespace

std::unique_ptr<Source> openGstreamer(const std::string& name, const SourceContext& context)
{
    return std::make_unique<GstreamerSource>(name, context);
}

} // namespace kernelcam
