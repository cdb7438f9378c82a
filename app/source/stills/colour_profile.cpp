#include "source/stills/colour_profile.h"

#include <lcms2.h>
#include <memory>

namespace kernelcam {
namespace {

using IccProfile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;

// Returns the pixels themselves if the profile cannot be used.
cv::Mat transformedToSrgb(const cv::Mat& pixels, const IccProfile& from)
{
    const bool hasAlpha = pixels.channels() == 4;
    const cmsUInt32Number format = pixels.depth() == CV_8U ? (hasAlpha ? TYPE_BGRA_8 : TYPE_BGR_8)
                                                           : (hasAlpha ? TYPE_BGRA_16 : TYPE_BGR_16);
    const IccProfile srgb(cmsCreate_sRGBProfile(), cmsCloseProfile);
    const std::unique_ptr<void, decltype(&cmsDeleteTransform)> transform(
        cmsCreateTransform(from.get(), format, srgb.get(), format, INTENT_RELATIVE_COLORIMETRIC, 0),
        cmsDeleteTransform);
    if (!transform)
        return pixels;
    cv::Mat result = pixels.clone();
    for (int y = 0; y < result.rows; ++y)
        cmsDoTransform(transform.get(), result.ptr(y), result.ptr(y), result.cols);
    return result;
}

} // namespace

cv::Mat inSrgb(const cv::Mat& pixels, const std::string& profile)
{
    if (profile.empty() || pixels.channels() < 3 || (pixels.depth() != CV_8U && pixels.depth() != CV_16U))
        return pixels;
    const IccProfile own(cmsOpenProfileFromMem(profile.data(), profile.size()), cmsCloseProfile);
    if (!own || cmsGetColorSpace(own.get()) != cmsSigRgbData)
        return pixels;

    // Most profiles are sRGB already, and a transform would only add its rounding.
    const cv::Mat samples = (cv::Mat_<cv::Vec3b>(1, 5) << cv::Vec3b(200, 60, 60), cv::Vec3b(60, 200, 60),
                             cv::Vec3b(60, 60, 200), cv::Vec3b(20, 20, 20), cv::Vec3b(128, 128, 128));
    return cv::norm(samples, transformedToSrgb(samples, own), cv::NORM_INF) <= 1
               ? pixels
               : transformedToSrgb(pixels, own);
}

std::string profileOfPrimaries(const std::array<cv::Point2d, 4>& places)
{
    const auto colour = [&](int which) { return cmsCIExyY{places.at(which).x, places.at(which).y, 1}; };
    const cmsCIExyYTRIPLE primaries{colour(0), colour(1), colour(2)};
    const cmsCIExyY white = colour(3);
    const IccProfile srgb(cmsCreate_sRGBProfile(), cmsCloseProfile);
    auto* curve = static_cast<cmsToneCurve*>(cmsReadTag(srgb.get(), cmsSigRedTRCTag));
    const std::array curves{curve, curve, curve};
    const IccProfile made(cmsCreateRGBProfile(&white, &primaries, curves.data()), cmsCloseProfile);
    cmsUInt32Number size = 0;
    if (!made || cmsSaveProfileToMem(made.get(), nullptr, &size) == 0)
        return {};
    std::string bytes(size, '\0');
    cmsSaveProfileToMem(made.get(), bytes.data(), &size);
    return bytes;
}

} // namespace kernelcam
