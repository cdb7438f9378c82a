#include "oracle.h"

#include <opencv2/imgproc.hpp>

namespace kernelcam::test {
namespace {

// Returns Y, U and V for every pixel.
cv::Mat unpackYuv(const ImageView& image)
{
    cv::Mat yuv(image.layout.height, image.layout.width, CV_8UC3);
    yuv.forEach<cv::Vec3b>([&](cv::Vec3b& pixel, const int* at) {
        const int x = at[1];
        const std::uint8_t* first = image.planes[0].row(at[0]);
        const std::uint8_t* second = image.planes[1].row(at[0] / 2);
        if (image.layout.format == PixelFormat::Yuyv)
            pixel = {first[2 * x], first[x / 2 * 4 + 1], first[x / 2 * 4 + 3]};
        else if (image.layout.format == PixelFormat::Nv12)
            pixel = {first[x], second[x / 2 * 2], second[x / 2 * 2 + 1]};
        else
            pixel = {first[x], second[x / 2], image.planes[2].row(at[0] / 2)[x / 2]};
    });
    return yuv;
}

// Doubles each pixel into a YUYV pair, so that OpenCV converts any size.
cv::Mat convertAsOpenCv(const cv::Mat& yuv)
{
    cv::Mat pairs(yuv.size(), CV_8UC4);
    cv::mixChannels(yuv, pairs, std::vector{0, 0, 1, 1, 0, 2, 2, 3});
    cv::Mat doubled;
    cv::cvtColor(pairs.reshape(2), doubled, cv::COLOR_YUV2BGR_YUY2);
    cv::Mat bgr(yuv.size(), CV_8UC3);
    cv::mixChannels(doubled.reshape(6), bgr, std::vector{0, 0, 1, 1, 2, 2});
    return bgr;
}

// This works from the standards' Kr and Kb, with each weight rounded to 20 bits.
cv::Mat convertByFormula(cv::Mat yuv, const Layout& layout)
{
    const bool hd = layout.matrix == ColourMatrix::Bt709;
    const bool full = layout.range == ColourRange::Full;
    const double kr = hd ? 0.2126 : 0.299;
    const double kb = hd ? 0.0722 : 0.114;
    const double chroma = full ? 1 : 255.0 / 224;
    const auto weight = [](double exact) { return std::round(exact * 0x1p20) / 0x1p20; };
    const auto level = [](double exact) { return cv::saturate_cast<std::uint8_t>(std::floor(exact + 0.5)); };
    yuv.forEach<cv::Vec3b>([&](cv::Vec3b& pixel, const int*) {
        const double y = full ? pixel[0] : weight(255.0 / 219) * std::max(pixel[0] - 16, 0);
        const double u = pixel[1] - 128;
        const double v = pixel[2] - 128;
        pixel = {level(y + weight(2 * (1 - kb) * chroma) * u),
                 level(y - weight(2 * kb * (1 - kb) / (1 - kr - kb) * chroma) * u -
                       weight(2 * kr * (1 - kr) / (1 - kr - kb) * chroma) * v),
                 level(y + weight(2 * (1 - kr) * chroma) * v)};
    });
    return yuv;
}

} // namespace

TestFrame::TestFrame(const Layout& layout, unsigned seed, int padding)
{
    image_.layout = layout;
    cv::RNG random(seed + 1);
    for (int i = 0; i < layout.planeCount(); ++i) {
        cv::Mat& plane = planes_[i];
        plane.create(layout.rowCount(i), layout.rowBytes(i) + padding, CV_8UC1);
        random.fill(plane, cv::RNG::UNIFORM, 0, 256);
        // Noise saturates the gradient, which would hide errors, so some rows are gentle.
        plane.rowRange(plane.rows / 3, plane.rows * 2 / 3) /= 5;
        cv::circle(plane, {plane.cols / 2, plane.rows / 2}, plane.rows / 4, 255, cv::FILLED);
        image_.planes[i] = {plane.data + padding, static_cast<std::ptrdiff_t>(plane.step)};
    }
}

cv::Mat TestFrame::expectedSource() const
{
    const Layout& layout = image_.layout;
    const cv::Mat first = planes_[0].colRange(planes_[0].cols - layout.rowBytes(0), planes_[0].cols).clone();
    if (layout.format == PixelFormat::Bgr)
        return first.reshape(3);
    if (layout.format == PixelFormat::Grey) {
        cv::Mat bgr;
        cv::cvtColor(first, bgr, cv::COLOR_GRAY2BGR);
        return bgr;
    }
    if (layout.matrix == ColourMatrix::Bt601 && layout.range == ColourRange::Limited)
        return convertAsOpenCv(unpackYuv(image_));
    return convertByFormula(unpackYuv(image_), layout);
}

cv::Mat expectedGrey(const cv::Mat& bgr)
{
    cv::Mat grey;
    cv::cvtColor(bgr, grey, cv::COLOR_BGR2GRAY);
    return grey;
}

cv::Mat expectedClassicBlur(const cv::Mat& grey)
{
    const cv::Matx<double, 5, 5> kernel{2,  4, 5, 4, 2,  4, 9, 12, 9, 4, 5, 12, 15,
                                        12, 5, 4, 9, 12, 9, 4, 2,  4, 5, 4, 2};
    cv::Mat blurred;
    cv::filter2D(grey, blurred, -1, kernel / 159.0);
    return blurred;
}

cv::Mat expectedBoxBlur(const cv::Mat& grey, int size)
{
    // cv::blur divides approximately, so only its sums are used.
    cv::Mat sums;
    cv::boxFilter(grey, sums, CV_64F, {size, size}, {-1, -1}, false);
    cv::Mat means = sums / (size * size);
    means.convertTo(means, CV_8U);
    return means;
}

cv::Mat expectedMagnitude(const cv::Mat& blurred, int aperture, bool l2, double gain)
{
    cv::Mat gx;
    cv::Mat gy;
    cv::Sobel(blurred, gx, CV_64F, 1, 0, aperture);
    cv::Sobel(blurred, gy, CV_64F, 0, 1, aperture);
    cv::Mat length = l2 ? gx.mul(gx) + gy.mul(gy) : cv::abs(gx) + cv::abs(gy);
    length.convertTo(length, CV_32F);
    if (l2)
        cv::sqrt(length, length);
    length.convertTo(length, CV_8U, gain);
    return length;
}

} // namespace kernelcam::test
