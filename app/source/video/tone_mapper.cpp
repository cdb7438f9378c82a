#include "source/video/tone_mapper.h"

#include "cpu/threads.h"

#include <algorithm>
#include <cmath>

namespace kernelcam {
namespace {

// The curves are those of ITU-R BT.2100, with diffuse white where BT.2408 puts it.
constexpr double whiteNits = 203;
constexpr double hlgPeakNits = 1000;
constexpr double displayGamma = 2.4;

constexpr int signalBits = 12;
constexpr int lightSteps = 1 << 16;

double pqNits(double signal)
{
    const double root = std::pow(signal, 1 / 78.84375);
    return 10000 *
           std::pow(std::max(root - 0.8359375, 0.0) / (18.8515625 - 18.6875 * root), 1 / 0.1593017578125);
}

double hlgSceneLight(double signal)
{
    return signal <= 0.5 ? signal * signal / 3
                         : (std::exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12;
}

bool isHdr(AVColorTransferCharacteristic transfer)
{
    return transfer == AVCOL_TRC_SMPTE2084 || transfer == AVCOL_TRC_ARIB_STD_B67;
}

// Leaves shadows and mid-tones alone, and folds everything brighter into what is left below 1.
float rollOff(float light)
{
    constexpr float knee = 0.5F;
    const float excess = (light - knee) / (1 - knee);
    return knee + (1 - knee) * excess / (1 + excess);
}

template <typename Entry, typename Curve> std::vector<Entry> tabulate(int steps, Curve curve)
{
    std::vector<Entry> table(steps);
    for (int step = 0; step < steps; ++step)
        table[step] = static_cast<Entry>(curve(step / (steps - 1.0)));
    return table;
}

template <typename Entry> Entry lookUp(const std::vector<Entry>& table, float share)
{
    return table[static_cast<int>(std::clamp(share, 0.0F, 1.0F) * (lightSteps - 1))];
}

} // namespace

bool ToneMapper::isNeededFor(const AVFrame& picture)
{
    return isHdr(picture.color_trc) || picture.color_primaries == AVCOL_PRI_BT2020;
}

ToneMapper::ToneMapper(const AVFrame& picture)
    : transfer_(picture.color_trc), primaries_(picture.color_primaries),
      lightOfSignal_(tabulate<float>(1 << signalBits,
                                     [this](double signal) {
                                         if (transfer_ == AVCOL_TRC_SMPTE2084)
                                             return pqNits(signal) / whiteNits;
                                         return transfer_ == AVCOL_TRC_ARIB_STD_B67
                                                    ? hlgSceneLight(signal)
                                                    : std::pow(signal, displayGamma);
                                     })),
      hlgGainOfLuminance_(
          tabulate<float>(lightSteps, [](double y) { return std::pow(y, 0.2) * hlgPeakNits / whiteNits; })),
      levelOfLight_(tabulate<std::uint8_t>(
          lightSteps, [](double light) { return std::round(255 * std::pow(light, 1 / displayGamma)); }))
{
}

bool ToneMapper::suits(const AVFrame& picture) const
{
    return picture.color_trc == transfer_ && picture.color_primaries == primaries_;
}

void ToneMapper::map(const AVFrame& deep, const ImageView& bgr) const
{
    const Plane in{deep.data[0], deep.linesize[0]};
    forEachBand(bgr.layout.size(), [&](int top, int bottom) {
        for (int y = top; y < bottom; ++y)
            mapRow(reinterpret_cast<const std::uint16_t*>(in.row(y)), bgr.planes[0].row(y), bgr.layout.width);
    });
}

void ToneMapper::mapRow(const std::uint16_t* in, std::uint8_t* out, int width) const
{
    for (int x = 0; x < width; ++x, in += 3, out += 3) {
        const float b = lightOfSignal_[in[0] >> (16 - signalBits)];
        const float g = lightOfSignal_[in[1] >> (16 - signalBits)];
        const float r = lightOfSignal_[in[2] >> (16 - signalBits)];
        std::array light{b, g, r};
        if (primaries_ != AVCOL_PRI_BT709) {
            light = {-0.0182F * r - 0.1006F * g + 1.1187F * b, -0.1246F * r + 1.1329F * g - 0.0083F * b,
                     1.6605F * r - 0.5876F * g - 0.0728F * b};
        }
        float gain = 1;
        if (transfer_ == AVCOL_TRC_ARIB_STD_B67)
            gain = lookUp(hlgGainOfLuminance_, 0.2627F * r + 0.6780F * g + 0.0593F * b);
        // The three channels share one gain, which keeps the hue.
        const float brightest = gain * std::max({light[0], light[1], light[2]});
        if (isHdr(transfer_) && brightest > 0.5F)
            gain *= rollOff(brightest) / brightest;
        for (int channel = 0; channel < 3; ++channel)
            out[channel] = lookUp(levelOfLight_, gain * light[channel]);
    }
}

} // namespace kernelcam
