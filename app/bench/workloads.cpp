#include "bench/workloads.h"

#include "base/error.h"
#include "base/text.h"
#include "bench/filter_workloads.h"
#include "chain/edit.h"
#include "chain/preset_store.h"
#include "common/mat.h"
#include "source/scene/poster.h"

#include <fmt/format.h>
#include <opencv2/imgproc.hpp>
#include <opencv2/video/background_segm.hpp>

#if defined(HAVE_OPENCV_BGSEGM) && defined(HAVE_OPENCV_OPTFLOW)
#define KERNELCAM_HAS_CONTRIB
#include <opencv2/bgsegm.hpp>
#include <opencv2/calib3d.hpp>
#include <opencv2/features2d.hpp>
#include <opencv2/optflow.hpp>
#endif

namespace kernelcam {
namespace {

constexpr double mogRate = 0.01;
constexpr int gmgTrainingFrames = 40;

Peer edgeChain()
{
    return [planes = std::array<cv::Mat, 7>()](const ImageView& frame) mutable {
        const cv::Matx<float, 5, 5> kernel{2,  4, 5, 4, 2,  4, 9, 12, 9, 4, 5, 12, 15,
                                           12, 5, 4, 9, 12, 9, 4, 2,  4, 5, 4, 2};
        auto& [bgr, grey, blurred, gx, gy, length, sobel] = planes;
        if (frame.layout.format == PixelFormat::Yuyv)
            cv::cvtColor(asMat(frame), bgr, cv::COLOR_YUV2BGR_YUYV);
        else if (frame.layout.format == PixelFormat::Nv12)
            cv::cvtColorTwoPlane(asMat(frame), asMat(frame, 1), bgr, cv::COLOR_YUV2BGR_NV12);
        else
            bgr = asMat(frame);
        cv::cvtColor(bgr, grey, cv::COLOR_BGR2GRAY);
        cv::filter2D(grey, blurred, -1, kernel / 159.0F);
        cv::Sobel(blurred, gx, CV_32F, 1, 0);
        cv::Sobel(blurred, gy, CV_32F, 0, 1);
        cv::magnitude(gx, gy, length);
        length.convertTo(sobel, CV_8U);
        return sobel;
    };
}

Peer subtracting(const cv::Ptr<cv::BackgroundSubtractor>& model, double rate = -1)
{
    return [model, rate, mask = cv::Mat()](const ImageView& frame) mutable {
        model->apply(asMat(frame), mask, rate);
        return mask;
    };
}

Peer mog2()
{
    return subtracting(cv::createBackgroundSubtractorMOG2());
}

#ifdef KERNELCAM_HAS_CONTRIB
Peer mog()
{
    return subtracting(cv::bgsegm::createBackgroundSubtractorMOG(), mogRate);
}

Peer gmg()
{
    return subtracting(cv::bgsegm::createBackgroundSubtractorGMG(gmgTrainingFrames));
}

Peer tvl1()
{
    return [method = cv::optflow::DualTVL1OpticalFlow::create(),
            planes = std::array<cv::Mat, 3>()](const ImageView& frame) mutable {
        auto& [before, after, flow] = planes;
        std::swap(before, after);
        cv::cvtColor(asMat(frame), after, cv::COLOR_BGR2GRAY);
        if (!before.empty())
            method->calc(before, after, flow);
        return flow;
    };
}
#else
constexpr Peer (*mog)() = nullptr;
constexpr Peer (*gmg)() = nullptr;
constexpr Peer (*tvl1)() = nullptr;
#endif

Chain chainOf(const std::vector<std::string>& settings)
{
    Chain chain;
    for (const std::string& text : settings)
        chain = withEdit(chain, {.settings = {parseSetting(text)}});
    return chain;
}

Workload edgesFrom(PixelFormat format, std::string_view name, std::string_view title)
{
    return {.name = std::string(name),
            .title = title,
            .chain = {},
            .views = {"grey", "blurred", "sobel"},
            .scene = "scene:demo",
            .makePeer = edgeChain,
            .peerIsOracle = true,
            .format = format,
            .floor = format == PixelFormat::Bgr ? Floor::Copying : Floor::None};
}

// The rows are sorted, as each engine has its own order. The first is blank, so that there is always one.
cv::Mat sortedBoxes(std::vector<std::array<double, 5>> boxes)
{
    boxes.emplace_back();
    std::ranges::sort(boxes);
    return cv::Mat(static_cast<int>(boxes.size()), 5, CV_64F, boxes.data()).clone();
}

// Does in OpenCV what the blobs and zones steps do with a mask. Only its time is used.
void measureAsZonesDo(const cv::Mat& mask)
{
    std::vector<std::vector<cv::Point>> outlines;
    cv::findContours(mask, outlines, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_NONE);
    std::vector<cv::Point> corners;
    for (const std::vector<cv::Point>& outline : outlines) {
        cv::minAreaRect(outline);
        cv::approxPolyDP(outline, corners, 0.025 * cv::arcLength(outline, true), true);
    }
    for (int zone = 0; zone < 100; ++zone)
        cv::countNonZero(mask({zone % 10 * mask.cols / 10, zone / 10 * mask.rows / 10, mask.cols * 9 / 100,
                               mask.rows * 9 / 100}));
}

template <bool HasZones> Peer detectChain()
{
    return [planes = std::array<cv::Mat, 6>()](const ImageView& frame) mutable {
        auto& [hsv, mask, opened, labels, stats, centroids] = planes;
        cv::cvtColor(asMat(frame), hsv, cv::COLOR_BGR2HSV);
        cv::inRange(hsv, cv::Scalar(0, 90, 60), cv::Scalar(40, 255, 255), mask);
        cv::morphologyEx(mask, opened, cv::MORPH_OPEN, cv::getStructuringElement(cv::MORPH_RECT, {7, 7}));
        std::vector<std::array<double, 5>> boxes(
            cv::connectedComponentsWithStats(opened, labels, stats, centroids) - 1);
        for (int label = 1; label < stats.rows; ++label)
            std::copy_n(stats.ptr<int>(label), 5, boxes[label - 1].begin());
        if (HasZones)
            measureAsZonesDo(opened);
        return sortedBoxes(std::move(boxes));
    };
}

Workload detecting()
{
    const Edit edit{{{"colour", "range"}, {"opened", "morphology", "colour"}, {"found", "blobs", "opened"}},
                    {{"colour.hue", "0..40"},
                     {"colour.saturation", "90..255"},
                     {"colour.value", "60..255"},
                     {"opened.size", "7"}}};
    return {.name = "detect",
            .title = "Colour range to blobs",
            .chain = withEdit({}, edit),
            .views = {"found.table"},
            .scene = "scene:demo",
            .makePeer = detectChain<false>,
            .peerIsOracle = true,
            .floor = Floor::Reading};
}

Workload countingInZones()
{
    std::string zones;
    for (int zone = 0; zone < 100; ++zone)
        zones += fmt::format("0.{0},0.{1} 0.{0}9,0.{1} 0.{0}9,0.{1}9 0.{0},0.{1}9;", zone % 10, zone / 10);
    Workload workload = detecting();
    workload.name = "zones";
    workload.chain = withEdit(workload.chain, {{{"places", "zones", "found"}}, {{"places.zones", zones}}});
    workload.views.emplace_back("places.table");
    workload.makePeer = detectChain<true>;
    workload.peerIsOracle = false;
    return workload;
}

Chain eightSteps()
{
    Edit edit;
    for (const char* filter :
         {"median", "levels", "kernel", "colour", "morphology", "swap-rb", "kernel", "levels"})
        edit.steps.push_back({fmt::format("s{}", edit.steps.size()), filter,
                              edit.steps.empty() ? "source" : edit.steps.back().name});
    edit.settings = {{"s4.operation", "erode"}};
    return withEdit({}, edit);
}

Peer orbChain()
{
    const cv::Ptr<cv::ORB> orb = cv::ORB::create(1000);
    std::vector<cv::KeyPoint> known;
    cv::Mat knownDescriptors;
    orb->detectAndCompute(Poster::face(), cv::noArray(), known, knownDescriptors);
    return [=](const ImageView& frame) {
        std::vector<cv::KeyPoint> points;
        cv::Mat descriptors;
        orb->detectAndCompute(asMat(frame), cv::noArray(), points, descriptors);
        std::vector<std::vector<cv::DMatch>> pairs;
        if (points.size() > 1)
            cv::BFMatcher(cv::NORM_HAMMING).knnMatch(knownDescriptors, descriptors, pairs, 2);
        std::vector<cv::Point2f> from;
        std::vector<cv::Point2f> to;
        for (const std::vector<cv::DMatch>& nearest : pairs) {
            if (nearest[0].distance < 0.8 * nearest[1].distance) {
                from.push_back(known[nearest[0].queryIdx].pt);
                to.push_back(points[nearest[0].trainIdx].pt);
            }
        }
        return from.size() < 4 ? cv::Mat() : cv::findHomography(from, to, cv::RANSAC);
    };
}

Workload matching()
{
    return {
        .name = "match",
        .title = "Finding a poster",
        .chain = withEdit({}, {{{"poster", "match"}}, {{"poster.reference", "scene:match"}}}),
        .views = {"poster.table"},
        .scene = "scene:match",
        .makePeer = orbChain,
        .peerIsOracle = false,
    };
}

Workload motionBy(std::string_view method, std::string_view title, Peer (*peer)(), bool peerIsOracle,
                  std::vector<std::string> assignments = {})
{
    assignments.push_back(fmt::format("motion.method={}", method));
    return {.name = std::string(method),
            .title = title,
            .chain = chainOf(assignments),
            .views = {"mask"},
            .scene = "scene:motion",
            .makePeer = peer,
            .peerIsOracle = peerIsOracle,
            .tolerance = 255 * 0.001,
            .keepsAModel = true};
}

Workload flowAt(std::string_view quality, std::string_view name, std::string_view title, Peer (*peer)())
{
    // A pixel that is about to be hidden has no match, so rounding alone moves its flow a long way.
    return {.name = std::string(name),
            .title = title,
            .chain = chainOf({fmt::format("flow.quality={}", quality)}),
            .views = {"flow-vectors"},
            .scene = "scene:flow",
            .makePeer = peer,
            .peerIsOracle = false,
            .tolerance = 0.1,
            .differenceCap = 1};
}

} // namespace

bool Workload::accepts(const cv::Mat& answer, const cv::Mat& expected) const
{
    if (answer.size() != expected.size())
        return false;
    cv::Mat difference;
    cv::absdiff(answer, expected, difference);
    if (!cv::checkRange(difference))
        return false;
    cv::threshold(difference, difference, differenceCap, 0, cv::THRESH_TRUNC);
    return cv::norm(difference, cv::NORM_L1) <= tolerance * static_cast<double>(difference.total());
}

cv::Mat answerIn(const Table& table)
{
    if (!table.has(idColumn)) {
        std::vector<double> values = table.values;
        values.push_back(0); // An answer is never empty.
        return cv::Mat(values, true);
    }
    std::vector<std::array<double, 5>> boxes(table.rowCount());
    for (std::size_t row = 0; row < boxes.size(); ++row) {
        const auto cell = [&](const TableColumn& column) { return table.at(row, column); };
        boxes[row] = {cell(leftColumn), cell(topColumn), cell(widthColumn), cell(heightColumn),
                      cell(areaColumn)};
    }
    return sortedBoxes(std::move(boxes));
}

const std::vector<Workload>& allWorkloads()
{
    static const std::vector<Workload> workloads{
        edgesFrom(PixelFormat::Bgr, "edges", "Edge chain"),
        edgesFrom(PixelFormat::Yuyv, "edges-yuyv", "Edge chain, from YUYV"),
        edgesFrom(PixelFormat::Nv12, "edges-nv12", "Edge chain, from NV12"),
        motionBy("mog", "Motion, MOG", mog, true, {fmt::format("motion.learning_rate={}", mogRate)}),
        motionBy("mog2", "Motion, MOG2", mog2, true),
        motionBy("gmg", "Motion, GMG", gmg, false,
                 {fmt::format("gmg.training_frames={}", gmgTrainingFrames)}),
        motionBy("fgd", "Motion, FGD", nullptr, false),
        flowAt("balanced", "flow", "Flow, balanced", tvl1),
        flowAt("fast", "flow-fast", "Flow, fast", nullptr),
        flowAt("accurate", "flow-accurate", "Flow, accurate", nullptr),
        detecting(),
        matching(),
        {.name = "jpeg",
         .title = "Decoding a JPEG",
         .chain = {},
         .views = {"source"},
         .scene = "scene:demo",
         .makePeer = nullptr,
         .peerIsOracle = false,
         .onlyDecodes = true},
    };
    return workloads;
}

std::string workloadNames()
{
    std::string names;
    for (const Workload& workload : allWorkloads())
        names += fmt::format("{}{}", names.empty() ? "" : ", ", workload.name);
    return names;
}

std::vector<Workload> findWorkloads(const std::string& name)
{
    std::vector<Workload> found = allWorkloads();
    found.push_back({.name = "person/network",
                     .title = "",
                     .chain = builtInPreset("background-blur").chain,
                     .views = {"me.raw"},
                     .scene = "scene:demo",
                     .makePeer = {},
                     .peerIsOracle = false,
                     .tolerance = 0.1});
    found.push_back(found.back());
    found.back().name = "person/blur";
    found.back().views = {"look"};
    found.back().floor = Floor::Copying;
    found.push_back(countingInZones());
    found.push_back({.name = "chain",
                     .title = "",
                     .chain = eightSteps(),
                     .views = {"s7"},
                     .scene = "scene:demo",
                     .makePeer = {},
                     .peerIsOracle = false,
                     .floor = Floor::Copying});
    if (name.starts_with("filters"))
        found = filterWorkloads();
    std::erase_if(found,
                  [&](const Workload& workload) { return !(workload.name + "/").starts_with(name + "/"); });
    if (found.empty())
        throw UsageError(fmt::format(
            "There is no workload {}. Give one of {}, chain, filters, filters/NAME, person, video or zones.",
            inQuotes(name), workloadNames()));
    return found;
}

} // namespace kernelcam
