#pragma once

#include <filesystem>
#include <string_view>

// The model is Google's, under the Apache 2.0 licence. It is no part of Kernelcam, so each user fetches it.
namespace kernelcam {

inline constexpr std::string_view personModelAddress =
    "https://cdn.jsdelivr.net/npm/@mediapipe/selfie_segmentation@0.1.1675465747/"
    "selfie_segmentation_landscape.tflite";
inline constexpr std::string_view personModelSha256 =
    "4aafe6223bb8dac6fac8ca8ed56852870a33051ef3f6238822d282a109962894";
inline constexpr std::string_view missingModelWords = "A person step needs its model";
inline constexpr std::size_t maxModelBytes = 16 << 20;

std::filesystem::path cachedPersonModel();

} // namespace kernelcam
