#include "bench/filter_peers.h"

#include "filters/colour/colour.h"
#include "filters/edges/blur.h"
#include "params/matrix.h"
#include "params/shapes.h"

#include <map>
#include <numeric>
#include <opencv2/features2d.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/video.hpp>

namespace kernelcam {
namespace {

using In = const cv::Mat&;
using Out = cv::Mat&;
using Spares = std::array<cv::Mat, 4>;

// Gives a step's settings by their keys.
struct Values {
    const Chain& chain;
    const Step& step;

    std::string text(const std::string& key) const { return chain.text(step.name + "." + key); }
    double number(const std::string& key) const { return std::stod(text(key)); }
    int whole(const std::string& key) const { return std::stoi(text(key)); }
};

FilterPeer blurring(const Values& values)
{
    const int side = 2 * blurRadiusOf(values.step.settings) + 1;
    if (values.text("kind") == "box")
        return {[=](In in, Out out) { cv::blur(in, out, {side, side}); }};
    if (values.text("kind") == "gaussian")
        return {[=, sigma = values.number("sigma")](In in, Out out) {
            cv::GaussianBlur(in, out, {side, side}, sigma);
        }};
    cv::Mat1f weights(5, 5);
    weights.forEach([](float& weight, const int* at) {
        weight = static_cast<float>(classicWeight(std::abs(at[0] - 2), std::abs(at[1] - 2))) / 159;
    });
    return {[=](In in, Out out) { cv::filter2D(in, out, -1, weights); }};
}

FilterPeer convolving(const Values& values)
{
    const Matrix matrix = parseMatrix(values.text("weights"));
    const cv::Mat weights = cv::Mat(matrix.values(), true).reshape(1, matrix.rows);
    return {[scaled = cv::Mat(weights / cv::sum(weights)[0])](In in, Out out) {
        cv::filter2D(in, out, -1, scaled);
    }};
}

FilterPeer warping(const Values& values)
{
    return {[corners = parseQuadrilateral(values.text("corners"))](In in, Out out) {
                std::vector<cv::Point2d> from;
                for (const auto [x, y] : corners)
                    from.emplace_back(x * in.cols - 0.5, y * in.rows - 0.5);
                const cv::Size2f size(static_cast<float>(cv::norm(from[1] - from[0])),
                                      static_cast<float>(cv::norm(from[3] - from[0])));
                const std::vector<cv::Point2f> to{
                    {0, 0}, {size.width, 0}, {size.width, size.height}, {0, size.height}};
                cv::warpPerspective(
                    in, out,
                    cv::getPerspectiveTransform(std::vector<cv::Point2f>(from.begin(), from.end()), to), size,
                    cv::INTER_LINEAR, cv::BORDER_REPLICATE);
            },
            false};
}

FilterPeer equalising(const Values& values)
{
    return {[clahe = cv::createCLAHE(values.number("limit"), {values.whole("tiles"), values.whole("tiles")}),
             spares = Spares()](In in, Out out) mutable {
        if (in.channels() == 1) {
            clahe->apply(in, out);
            return;
        }
        cv::cvtColor(in, spares[0], cv::COLOR_BGR2YCrCb);
        cv::extractChannel(spares[0], spares[1], 0);
        clahe->apply(spares[1], spares[2]);
        cv::insertChannel(spares[2], spares[0], 0);
        cv::cvtColor(spares[0], out, cv::COLOR_YCrCb2BGR);
    }};
}

FilterPeer adjusting(const Values& values)
{
    const auto [rows, offset] = ColourTransform::from(values.step.settings);
    cv::Mat1f matrix(3, 4, offset);
    for (int row = 0; row < 3; ++row)
        std::ranges::copy(rows.at(row), matrix[row]);
    return {[=](In in, Out out) { cv::transform(in, out, matrix); }};
}

FilterPeer looks(const std::string& name, const Values& values)
{
    if (name == "bilateral")
        return {[side = 2 * values.whole("radius") + 1, colour = values.number("colour-sigma"),
                 sigma = values.number("sigma")](In in, Out out) {
            cv::bilateralFilter(in, out, side, colour, sigma);
        }};
    if (name == "composite")
        return {[spares = Spares()](In in, Out out) mutable {
            cv::cvtColor(in, spares[0], cv::COLOR_BGR2GRAY);
            spares[0].convertTo(spares[1], CV_32F, 1 / 255.0);
            cv::subtract(1, spares[1], spares[2]);
            cv::blendLinear(in, in, spares[1], spares[2], out);
        }};
    return name == "clahe" ? equalising(values) : name == "colour" ? adjusting(values) : FilterPeer{};
}

FilterPeer detecting(const std::string& name, const Values& values)
{
    if (name == "range")
        return {[hsv = cv::Mat()](In in, Out out) mutable {
                    cv::cvtColor(in, hsv, cv::COLOR_BGR2HSV);
                    cv::inRange(hsv, cv::Scalar(0, 90, 60), cv::Scalar(40, 255, 255), out);
                },
                false};
    if (name == "channel")
        return {[isHue = values.text("channel") == "hue", hsv = cv::Mat()](In in, Out out) mutable {
                    if (isHue)
                        cv::cvtColor(in, hsv, cv::COLOR_BGR2HSV);
                    cv::extractChannel(isHue ? hsv : in, out, 0);
                },
                false};
    if (name == "levels") {
        cv::Mat1b table(1, levelCount);
        std::iota(table.begin(), table.end(), 0);
        return {[=](In in, Out out) { cv::LUT(in, table, out); }};
    }
    if (name == "adaptive")
        return {[method = values.text("method") == "mean" ? cv::ADAPTIVE_THRESH_MEAN_C
                                                          : cv::ADAPTIVE_THRESH_GAUSSIAN_C,
                 size = values.whole("size"), offset = values.number("offset")](In in, Out out) {
            cv::adaptiveThreshold(in, out, 255, method, cv::THRESH_BINARY, size, offset);
        }};
    if (name == "morphology")
        return {[shape = cv::getStructuringElement(
                     values.text("shape") == "disc" ? cv::MORPH_ELLIPSE : cv::MORPH_RECT,
                     {values.whole("size"), values.whole("size")})](In in, Out out) {
            cv::morphologyEx(in, out, cv::MORPH_OPEN, shape);
        }};
    if (name == "combine")
        return {[blends = values.text("operation") == "blend"](In in, Out out) {
            blends ? cv::addWeighted(in, 0.5, in, 0.5, 0, out) : cv::bitwise_and(in, in, out);
        }};
    if (name == "region")
        return {[mask = cv::Mat()](In in, Out out) mutable {
            mask = mask.empty() ? cv::Mat(in.size(), CV_8U, 255) : mask;
            in.copyTo(out, mask);
        }};
    if (name == "blobs" && values.text("split") == "false")
        return {[spares = Spares()](In in, Out out) mutable {
                    cv::connectedComponentsWithStats(in, spares[0], out, spares[1]);
                },
                false};
    if (name == "lines")
        return {[votes = values.whole("votes")](In in, Out out) {
                    cv::HoughLines(in, out, 1, CV_PI / 180, votes);
                },
                false};
    if (name == "measure")
        return {[](In in, Out out) {
                    cv::Vec3d figures{cv::mean(in)[0]};
                    cv::minMaxLoc(in, &figures[1], &figures[2]);
                    out = cv::Mat(figures);
                },
                false};
    if (name == "features")
        return {[orb = cv::ORB::create(values.whole("count"))](In in, Out out) {
                    std::vector<cv::KeyPoint> points;
                    orb->detectAndCompute(in, cv::noArray(), points, out);
                },
                false};
    if (name == "motion" && values.text("method") == "mog2")
        return {[model = cv::createBackgroundSubtractorMOG2()](In in, Out out) { model->apply(in, out); }};
    return {};
}

} // namespace

FilterPeer peerOf(const Chain& chain, const Step& step)
{
    const Values values{chain, step};
    const std::string name(step.filter->name);
    if (name == "blur")
        return blurring(values);
    if (name == "kernel")
        return convolving(values);
    if (name == "warp")
        return warping(values);
    if (name == "grey" || name == "swap-rb")
        return {[code = name == "grey" ? cv::COLOR_BGR2GRAY : cv::COLOR_BGR2RGB](In in, Out out) {
            cv::cvtColor(in, out, code);
        }};
    if (name == "sobel")
        return {[spares = Spares()](In in, Out out) mutable {
            cv::Sobel(in, spares[0], CV_32F, 1, 0);
            cv::Sobel(in, spares[1], CV_32F, 0, 1);
            cv::magnitude(spares[0], spares[1], spares[2]);
            spares[2].convertTo(out, CV_8U);
        }};
    if (name == "threshold")
        return {
            [type = values.text("auto") == "true" ? cv::THRESH_OTSU : cv::THRESH_BINARY,
             level = values.number("level")](In in, Out out) { cv::threshold(in, out, level, 255, type); }};
    if (name == "canny")
        return {[low = values.number("low"), high = values.number("high")](In in, Out out) {
            cv::Canny(in, out, low, high);
        }};
    if (name == "median")
        return {[side = 2 * values.whole("radius") + 1](In in, Out out) { cv::medianBlur(in, out, side); }};
    if (name == "resize")
        return {[factor = values.number("size")](In in, Out out) {
            cv::resize(in, out, {}, factor, factor, factor < 1 ? cv::INTER_AREA : cv::INTER_LINEAR);
        }};
    return step.filter->group == "Looks" ? looks(name, values) : detecting(name, values);
}

} // namespace kernelcam
