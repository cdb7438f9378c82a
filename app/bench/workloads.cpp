#include "bench/workloads.h"

#include "core/error.h"
#include "core/text.h"
#include "filters/flow/flow.h"
#include "filters/registry.h"

#include <fmt/format.h>
#include <opencv2/imgproc.hpp>
#include <opencv2/video/background_segm.hpp>

#if defined(HAVE_OPENCV_BGSEGM) && defined(HAVE_OPENCV_OPTFLOW)
#define KERNELCAM_HAS_CONTRIB
#include <opencv2/bgsegm.hpp>
#include <opencv2/optflow.hpp>
#endif

namespace kernelcam {
namespace {

constexpr double mogRate = 0.01;
constexpr int gmgTrainingFrames = 40;

Peer edgeChain()
{
    return [planes = std::array<cv::Mat, 6>()](const cv::Mat& frame) mutable {
        const cv::Matx<float, 5, 5> kernel{2,  4, 5, 4, 2,  4, 9, 12, 9, 4, 5, 12, 15,
                                           12, 5, 4, 9, 12, 9, 4, 2,  4, 5, 4, 2};
        auto& [grey, blurred, gx, gy, length, sobel] = planes;
        cv::cvtColor(frame, grey, cv::COLOR_BGR2GRAY);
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
    return [model, rate, mask = cv::Mat()](const cv::Mat& frame) mutable {
        model->apply(frame, mask, rate);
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
            planes = std::array<cv::Mat, 3>()](const cv::Mat& frame) mutable {
        auto& [before, after, flow] = planes;
        std::swap(before, after);
        cv::cvtColor(frame, after, cv::COLOR_BGR2GRAY);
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

Settings settingsOf(const std::vector<std::string>& assignments)
{
    Settings settings;
    for (const std::string& text : assignments)
        settings.apply(Assignments{parseAssignment(text)});
    return settings;
}

Workload motion(std::string_view method, Peer (*peer)(), bool peerIsOracle,
                std::vector<std::string> assignments = {})
{
    assignments.push_back(fmt::format("motion.method={}", method));
    return {
        method, settingsOf(assignments), parseViews("mask"), "scene:motion", peer, peerIsOracle, 255 * 0.001,
        150};
}

Workload flow(std::string_view name, std::string_view quality, Peer (*peer)())
{
    return {name,
            settingsOf({fmt::format("flow.quality={}", quality)}),
            {&flowVectorsView},
            "scene:flow",
            peer,
            false,
            0.1,
            2};
}

} // namespace

const std::vector<Workload>& allWorkloads()
{
    static const std::vector<Workload> workloads{
        {"edges", {}, parseViews("grey,blurred,sobel"), "scene:demo", edgeChain, true, 0, 2},
        motion("mog", mog, true, {fmt::format("motion.learning_rate={}", mogRate)}),
        motion("mog2", mog2, true),
        motion("gmg", gmg, false, {fmt::format("gmg.training_frames={}", gmgTrainingFrames)}),
        motion("fgd", nullptr, false),
        flow("flow", "balanced", tvl1),
        flow("flow-fast", "fast", nullptr),
        flow("flow-accurate", "accurate", nullptr),
    };
    return workloads;
}

const Workload& findWorkload(std::string_view name)
{
    std::string known;
    for (const Workload& workload : allWorkloads()) {
        if (workload.name == name)
            return workload;
        known += fmt::format("{}{}", known.empty() ? "" : ", ", workload.name);
    }
    throw UsageError(fmt::format("There is no workload {}. Give one of {}.", inQuotes(name), known));
}

} // namespace kernelcam
