#pragma once

#include "common/ffmpeg.h"

#include <vector>

namespace kernelcam {

// Brings HDR (PQ or HLG) and BT.2020 video to ordinary 8-bit BT.709 colour.
class ToneMapper {
public:
    static bool isNeededFor(const AVFrame& picture);

    explicit ToneMapper(const AVFrame& picture);
    bool suits(const AVFrame& picture) const;

    // The input is 16-bit BGR that still has the video's own transfer curve and primaries.
    void map(const AVFrame& deep, const ImageView& bgr) const;

private:
    void mapRow(const std::uint16_t* in, std::uint8_t* out, int width) const;

    AVColorTransferCharacteristic transfer_;
    AVColorPrimaries primaries_;
    std::vector<float> lightOfSignal_; // A value of 1 is diffuse white.
    std::vector<float> hlgGainOfLuminance_;
    std::vector<std::uint8_t> levelOfLight_;
};

} // namespace kernelcam
