#include "base/error.h"
#include "base/text.h"
#include "sound/microphone.h"
#include "sound/sound_aligner.h"
#include <algorithm>
#include <bit>
#include <condition_variable>
#include <fmt/format.h>
#include <pulse/pulseaudio.h>
#include <utility>

namespace kernelcam {

namespace {

class SoundServer {
public:
    explicit SoundServer(std::stop_token stop = {}) : stop_(std::move(stop))
    {
        pa_context_connect(context(), nullptr, PA_CONTEXT_NOAUTOSPAWN, nullptr);
        await([this] { return pa_context_get_state(context()) == PA_CONTEXT_READY; });
    }
    SoundServer(const SoundServer&) = delete;
    SoundServer& operator=(const SoundServer&) = delete;
    ~SoundServer() { pa_context_disconnect(context()); }

    pa_context* context() const { return context_.get(); }

    // Deals with whatever the server says within a moment.
    void turn() const
    {
        constexpr int microseconds = 50000;
        pa_mainloop_prepare(loop_.get(), microseconds);
        pa_mainloop_poll(loop_.get());
        pa_mainloop_dispatch(loop_.get());
    }

    std::vector<MicrophoneInfo> microphones()
    {
        finish(pa_context_get_server_info(
            context(),
            [](pa_context*, const pa_server_info* server, void* self) {
                if (server != nullptr && server->default_source_name != nullptr)
                    static_cast<SoundServer*>(self)->default_ = server->default_source_name;
            },
            this));
        finish(pa_context_get_source_info_list(
            context(),
            [](pa_context*, const pa_source_info* source, int, void* opaque) {
                if (auto& self = *static_cast<SoundServer*>(opaque); source != nullptr)
                    self.found_.push_back(
                        {source->name, source->description != nullptr ? source->description : source->name,
                         source->name == self.default_, source->monitor_of_sink != PA_INVALID_INDEX});
            },
            this));
        std::ranges::sort(found_, {},
                          [](const MicrophoneInfo& info) { return std::tie(info.isMonitor, info.title); });
        return std::move(found_);
    }

private:
    void await(const std::function<bool()>& isDone) const
    {
        for (const TimePoint start = SteadyClock::now(); !isDone(); turn()) {
            if (PA_CONTEXT_IS_GOOD(pa_context_get_state(context())) == 0 || stop_.stop_requested() ||
                millisecondsSince(start) > 2000)
                throw Error("No sound server answers. Start PipeWire or PulseAudio to use a microphone.");
        }
    }

    void finish(pa_operation* started) const
    {
        const std::unique_ptr<pa_operation, decltype(&pa_operation_unref)> operation(started,
                                                                                     pa_operation_unref);
        await(
            [started] { return started != nullptr && pa_operation_get_state(started) == PA_OPERATION_DONE; });
    }

    std::stop_token stop_;
    std::string default_;
    std::vector<MicrophoneInfo> found_;
    std::unique_ptr<pa_mainloop, decltype(&pa_mainloop_free)> loop_{pa_mainloop_new(), pa_mainloop_free};
    std::unique_ptr<pa_context, decltype(&pa_context_unref)> context_{
        pa_context_new(pa_mainloop_get_api(loop_.get()), "Kernelcam"), pa_context_unref};
};

// With no microphone, a sound server's default source is the speakers' monitor, which hears whatever plays,
// such as a call. So a monitor is chosen only by its whole name, or by words that include "monitor".
MicrophoneInfo chooseMicrophone(const std::vector<MicrophoneInfo>& all, const std::string& wanted)
{
    const std::string words = lowerCase(wanted);
    auto found = std::ranges::find_if(all, [&](const MicrophoneInfo& info) {
        return wanted.empty() ? info.isDefault && !info.isMonitor : info.name == wanted;
    });
    if (found == all.end()) {
        found = std::ranges::find_if(all, [&](const MicrophoneInfo& info) {
            return (!info.isMonitor || words.find("monitor") != std::string::npos) &&
                   lowerCase(info.title + '\n' + info.name).find(words) != std::string::npos;
        });
    }
    if (found == all.end())
        throw Error(fmt::format("There is no microphone{}. Plug it in, or choose another in the Record menu.",
                                wanted.empty() ? "" : " named " + inQuotes(wanted)));
    return *found;
}

// Returns how long ago the next sample to be read was heard. That is the length of what has arrived since,
// plus the device's own delay. The library's estimate is not used, because it is wrong by up to seconds while
// a device wakes up.
double latencyOf(pa_stream& stream)
{
    constexpr double longestDelay = 0.3;
    const pa_timing_info* timing = pa_stream_get_timing_info(&stream);
    const double delay =
        timing != nullptr ? static_cast<double>(timing->source_usec + timing->transport_usec) / 1e6 : 0;
    return static_cast<double>(pa_stream_readable_size(&stream)) / sizeof(float) / voiceRate +
           (delay < longestDelay ? delay : 0);
}

} // namespace

std::vector<MicrophoneInfo> listMicrophones()
{
    return SoundServer().microphones();
}

Microphone::Microphone(std::string wanted, SharedClock clock, MicrophoneListener listener)
    : wanted_(std::move(wanted)), clock_(std::move(clock)), listener_(std::move(listener)),
      worker_([this](const std::stop_token& stop) {
          std::mutex mutex;
          std::unique_lock lock(mutex);
          std::condition_variable_any never;
          do {
              try {
                  listen(stop);
              } catch (const Error& error) {
                  if (!stop.stop_requested())
                      listener_.lost(error.what());
              }
          } while (!never.wait_for(lock, stop, std::chrono::milliseconds(500),
                                   [&] { return stop.stop_requested(); }));
      })
{
}

void Microphone::listen(const std::stop_token& stop)
{
    SoundServer server(stop);
    const MicrophoneInfo info = chooseMicrophone(server.microphones(), wanted_);
    // Once a microphone has been heard, no other may take its place unless the user asks.
    wanted_ = info.name;

    constexpr pa_sample_spec format{PA_SAMPLE_FLOAT32NE, voiceRate, 1};
    constexpr pa_buffer_attr buffers{UINT32_MAX, UINT32_MAX, UINT32_MAX, UINT32_MAX,
                                     sizeof(float) * voiceRate / 50};
    const std::unique_ptr<pa_stream, decltype(&pa_stream_unref)> stream(
        pa_stream_new(server.context(), "Recording", &format, nullptr), pa_stream_unref);
    constexpr auto flags = std::bit_cast<pa_stream_flags_t>(
        static_cast<unsigned>(PA_STREAM_ADJUST_LATENCY | PA_STREAM_AUTO_TIMING_UPDATE | PA_STREAM_DONT_MOVE));
    if (!stream || pa_stream_connect_record(stream.get(), info.name.c_str(), &buffers, flags) < 0)
        throw Error(fmt::format("The microphone {} cannot be opened.", inQuotes(info.title)));

    SoundClock steady;
    const TimePoint origin = clock_->now();
    for (bool isOpen = false; !stop.stop_requested(); server.turn()) {
        // If the device has just gone, PipeWire may connect the stream to its default source instead.
        const char* connected = pa_stream_get_device_name(stream.get());
        if (PA_STREAM_IS_GOOD(pa_stream_get_state(stream.get())) == 0 ||
            (connected != nullptr && connected != info.name))
            throw Error(fmt::format("The microphone {} has gone. Plug it in again.", inQuotes(info.title)));
        const void* data = nullptr;
        for (std::size_t bytes = 0; pa_stream_peek(stream.get(), &data, &bytes) == 0 && bytes > 0;
             pa_stream_drop(stream.get())) {
            const std::size_t count = bytes / sizeof(float);
            const double latency = latencyOf(*stream);
            const std::chrono::duration<double> start(
                steady.steadied(clock_->millisecondsSince(origin) / 1000 - latency, count));
            if (!std::exchange(isOpen, true))
                listener_.opened(info);
            if (data != nullptr) // Otherwise the server has lost these samples.
                listener_.hear({static_cast<const float*>(data), count},
                               origin + std::chrono::duration_cast<SteadyClock::duration>(start));
        }
    }
}

} // namespace kernelcam
