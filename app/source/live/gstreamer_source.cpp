#include "source/live/gstreamer_source.h"

#ifdef KERNELCAM_HAS_GSTREAMER

#include "base/text.h"
#include "common/secrets.h"
#include "source/live/live_source.h"
#include "source/video/picture_importer.h"

#include <fmt/format.h>
#include <gst/gst.h>

namespace kernelcam {
namespace {

struct Unref {
    void operator()(GstElement* element) const { gst_object_unref(element); }
    void operator()(GstBus* bus) const { gst_object_unref(bus); }
    void operator()(GstCaps* caps) const { gst_caps_unref(caps); }
    void operator()(GstSample* sample) const { gst_sample_unref(sample); }
    void operator()(GstMessage* message) const { gst_message_unref(message); }
    void operator()(GstIterator* iterator) const { gst_iterator_free(iterator); }
    void operator()(GError* error) const { g_error_free(error); }
};
template <typename T> using Owned = std::unique_ptr<T, Unref>;

constexpr const char* readableCaps = "video/x-raw,format={BGR,GRAY8,GRAY16_LE}";

// This is not done through OpenCV, which gives neither a buffer's time nor the reason why a pipeline has
// stopped.
class GstreamerSource final : public Source {
public:
    GstreamerSource(const std::string& name, SourceContext context) : context_(std::move(context))
    {
        info_ = {.kind = SourceKind::Gstreamer,
                 .name = withoutSecrets(name),
                 .title = "GStreamer",
                 .endless = true};
        std::string text = name.substr(name.find(':') + 1);
        if (text.find("appsink") == std::string::npos)
            text += " ! videoconvert ! video/x-raw,format=BGR ! appsink sync=false";

        gst_init(nullptr, nullptr);
        GError* error = nullptr;
        GstElement* parsed =
            gst_parse_launch_full(text.c_str(), nullptr, GST_PARSE_FLAG_FATAL_ERRORS, &error);
        const Owned<GError> ownedError(error);
        if (parsed == nullptr)
            fail(error != nullptr ? error->message : "it is empty");
        pipeline_.reset(GST_ELEMENT(gst_object_ref_sink(parsed)));
        findSink();
        // The bus would keep every message until it is taken.
        const auto keepErrors = [](GstBus*, GstMessage* message, gpointer) {
            if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_ERROR)
                return GST_BUS_PASS;
            gst_message_unref(message);
            return GST_BUS_DROP;
        };
        gst_bus_set_sync_handler(Owned<GstBus>(gst_element_get_bus(parsed)).get(), keepErrors, nullptr,
                                 nullptr);
        info_.pacesItself = gst_element_set_state(parsed, GST_STATE_PAUSED) == GST_STATE_CHANGE_NO_PREROLL;
        gst_element_set_state(parsed, GST_STATE_PLAYING);
    }

    ~GstreamerSource() override { gst_element_set_state(pipeline_.get(), GST_STATE_NULL); }

    std::optional<Frame> read() override
    {
        const TimePoint giveUp = context_.clock->now() + std::chrono::seconds(10);
        while (!context_.stop.stop_requested()) {
            GstSample* sample = nullptr;
            g_signal_emit_by_name(sink_.get(), "try-pull-sample", 50 * GST_MSECOND, &sample);
            if (sample != nullptr)
                return frameOf(*Owned<GstSample>(sample));
            throwAnyError();
            gboolean hasEnded = FALSE;
            g_object_get(sink_.get(), "eos", &hasEnded, nullptr);
            if (hasEnded != FALSE)
                break;
            if (context_.clock->now() > giveUp)
                throw SourceUnavailable(fmt::format(
                    "{} has stalled: it gives no pictures. Check what feeds it.", inQuotes(info_.name)));
        }
        return std::nullopt;
    }

private:
    [[noreturn]] void fail(std::string_view cause) const
    {
        throw Error(fmt::format("GStreamer {} {}: {}. Try the pipeline with gst-launch-1.0, and check that "
                                "its plugins are installed.",
                                lastTime_ ? "has failed while running" : "cannot start", inQuotes(info_.name),
                                withoutSecrets(cause.substr(0, cause.find_last_not_of('.') + 1))));
    }

    void findSink()
    {
        GValue found = G_VALUE_INIT;
        const Owned<GstIterator> sinks(
            GST_IS_BIN(pipeline_.get())
                ? gst_bin_iterate_all_by_element_factory_name(GST_BIN(pipeline_.get()), "appsink")
                : nullptr);
        if (!sinks || gst_iterator_next(sinks.get(), &found) != GST_ITERATOR_OK)
            fail("nothing leads to an appsink");
        sink_.reset(GST_ELEMENT(g_value_dup_object(&found)));
        g_value_unset(&found);

        GstCaps* given = nullptr;
        g_object_get(sink_.get(), "caps", &given, nullptr);
        const Owned<GstCaps> caps(given != nullptr ? given : gst_caps_from_string(readableCaps));
        g_object_set(sink_.get(), "caps", caps.get(), "max-buffers", 2U, nullptr);
    }

    void throwAnyError() const
    {
        const Owned<GstBus> bus(gst_element_get_bus(pipeline_.get()));
        if (const Owned<GstMessage> message{gst_bus_pop_filtered(bus.get(), GST_MESSAGE_ERROR)}) {
            GError* error = nullptr;
            gst_message_parse_error(message.get(), &error, nullptr);
            fail(Owned<GError>(error)->message);
        }
    }

    Frame frameOf(GstSample& sample)
    {
        const GstStructure* caps = gst_caps_get_structure(gst_sample_get_caps(&sample), 0);
        GstBuffer* buffer = gst_sample_get_buffer(&sample);
        Frame frame = pixelsOf(*caps, *buffer);

        int count = 0;
        int seconds = 1;
        gst_structure_get_fraction(caps, "framerate", &count, &seconds);
        const double declaredPeriod = count > 0 ? 1.0 * seconds / count : 0;
        const double expected = lastTime_ ? *lastTime_ + (declaredPeriod > 0 ? declaredPeriod : 0.04) : 0;
        frame.time = GST_BUFFER_PTS_IS_VALID(buffer)
                         ? static_cast<double>(GST_BUFFER_PTS(buffer)) / GST_SECOND + correction_
                         : expected;
        if (lastTime_ && frame.time <= *lastTime_)
            correction_ += expected - std::exchange(frame.time, expected);
        frame.duration = lastTime_ ? frame.time - *lastTime_ : declaredPeriod;

        // The declared rate stands for as long as the buffers' own times agree with it.
        firstTime_ = lastTime_ ? firstTime_ : frame.time;
        const double period =
            lastTime_ ? (frame.time - firstTime_) / static_cast<double>(++intervals_) : declaredPeriod;
        if (period > 0 && std::abs(period * info_.mode.fps - 1) > 0.1)
            info_.mode.fps = roundedRate(1 / period, 0.0005);
        lastTime_ = frame.time;
        info_.mode.size = frame.image.layout.size();
        info_.mode.format = formatName(frame.image.layout.format);
        return frame;
    }

    Frame pixelsOf(const GstStructure& caps, GstBuffer& buffer)
    {
        const av::Picture picture(av_frame_alloc());
        gst_structure_get_int(&caps, "width", &picture->width);
        gst_structure_get_int(&caps, "height", &picture->height);
        checkFrameSize({picture->width, picture->height}, inQuotes(info_.name));
        const char* given = gst_structure_get_string(&caps, "format");
        const std::string_view format = given != nullptr ? given : "";
        picture->format = format == "BGR"     ? AV_PIX_FMT_BGR24
                          : format == "GRAY8" ? AV_PIX_FMT_GRAY8
                                              : AV_PIX_FMT_GRAY16LE;
        picture->linesize[0] = GST_ROUND_UP_4(
            av_image_get_linesize(static_cast<AVPixelFormat>(picture->format), picture->width, 0));

        GstMapInfo mapped;
        if (gst_buffer_map(&buffer, &mapped, GST_MAP_READ) == FALSE)
            throw CorruptFrame("A frame that cannot be read was skipped.");
        const auto unmap = [&buffer](GstMapInfo* info) { gst_buffer_unmap(&buffer, info); };
        const std::unique_ptr<GstMapInfo, decltype(unmap)> mapping(&mapped, unmap);
        if (format != "BGR" && format != "GRAY8" && format != "GRAY16_LE")
            throw Error("The GStreamer pipeline must give BGR, GRAY8 or GRAY16_LE. Leave its appsink out to "
                        "have that done.");
        if (mapped.size < static_cast<std::size_t>(picture->linesize[0]) * picture->height)
            throw CorruptFrame("An incomplete frame was skipped.");
        picture->data[0] = mapped.data;
        return importer_.import(*picture, {}, context_.pool);
    }

    SourceContext context_;
    Owned<GstElement> pipeline_;
    Owned<GstElement> sink_;
    PictureImporter importer_;
    std::optional<double> lastTime_;
    double firstTime_ = 0;
    double correction_ = 0;
    std::uint64_t intervals_ = 0;
};

} // namespace

std::unique_ptr<Source> openGstreamer(const std::string& name, const SourceContext& context)
{
    return keptLive(std::make_unique<GstreamerSource>(name, context), context);
}

} // namespace kernelcam

#else

std::unique_ptr<kernelcam::Source> kernelcam::openGstreamer(const std::string& /*name*/,
                                                            const SourceContext& /*context*/)
{
    throw Error("This Kernelcam was built without GStreamer. Open the source by its URL, or install "
                "GStreamer's development files and build again.");
}

#endif
