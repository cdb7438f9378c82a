#include "sound/sound_aligner.h"
#include "common/ffmpeg.h"
#include <algorithm>
#include <cmath>

extern "C" {
#include <libswresample/swresample.h>
}

namespace kernelcam {

SoundAligner::SoundAligner(int rate) : rate_(rate)
{
    AVChannelLayout mono{};
    av_channel_layout_default(&mono, 1);
    SwrContext* context = nullptr;
    av::check(swr_alloc_set_opts2(&context, &mono, AV_SAMPLE_FMT_FLT, rate, &mono, AV_SAMPLE_FMT_FLT, rate, 0,
                                  nullptr),
              "prepare the sound");
    resampler_.reset(context, [](SwrContext* made) { swr_free(&made); });
    av::check(swr_init(context), "prepare the sound");
}

void SoundAligner::add(std::span<const float> samples, double time, std::vector<float>& track)
{
    constexpr double largestStretchedSeconds = 0.025;
    constexpr double mostStretch = 0.005; // This changes the pitch by a twelfth of a semitone.
    const double lateBy =
        time * rate_ - static_cast<double>(position_ + swr_get_delay(resampler_.get(), rate_));
    double stretch = 0;
    if (lateBy > largestStretchedSeconds * rate_)
        padTo(time, track);
    else if (lateBy < -largestStretchedSeconds * rate_)
        samples = samples.subspan(std::min(static_cast<std::size_t>(-lateBy), samples.size()));
    else
        stretch = std::clamp(lateBy, -mostStretch * rate_, mostStretch * rate_);
    if (samples.empty())
        return;
    av::check(swr_set_compensation(resampler_.get(), static_cast<int>(stretch), rate_), "stretch the sound");

    const auto count = static_cast<int>(samples.size());
    const int room = count + count / 100 + 64;
    const std::size_t before = track.size();
    track.resize(before + room);
    auto* out = reinterpret_cast<std::uint8_t*>(&track[before]);
    const auto* in = reinterpret_cast<const std::uint8_t*>(samples.data());
    const int made = av::check(swr_convert(resampler_.get(), &out, room, &in, count), "stretch the sound");
    track.resize(before + made);
    position_ += made;
}

void SoundAligner::padTo(double time, std::vector<float>& track)
{
    const std::int64_t missing = std::max<std::int64_t>(std::llround(time * rate_) - position_, 0);
    track.resize(track.size() + missing);
    position_ += missing;
}

double SoundClock::steadied(double measuredStart, std::size_t sampleCount)
{
    constexpr std::size_t remembered = 15;
    const double elapsed = static_cast<double>(count_) / rate_;
    count_ += sampleCount;
    origins_.push_back(measuredStart - elapsed);
    if (origins_.size() > remembered)
        origins_.pop_front();
    std::vector<double> sorted(origins_.begin(), origins_.end());
    std::ranges::sort(sorted);
    return sorted[(sorted.size() - 1) / 2] + elapsed;
}

} // namespace kernelcam
