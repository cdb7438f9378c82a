#include "filters/motion/motion.h"

#include "base/text.h"
#include "core/explanation.h"
#include "core/filter.h"
#include "cpu/cpu_runner.h"
#include "filters/motion/cutouts_pass.h"
#include "filters/motion/model.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

namespace kernelcam {
namespace {

// Makes the grids that show a mixture's modes, from what its pass reported about the probed pixel.
void explainModes(const Probe& probe, Explanation& explanation)
{
    const std::vector<float>& probed = probe.report->probed;
    const int count = static_cast<int>(probed.size() / ProbedModes::fields);
    NumberGrid colours{"modes: R G B", {3, count}, {}, NumberGrid::Kind::Levels};
    NumberGrid weights{"weight %", {1, count}, {}, NumberGrid::Kind::Figures};
    NumberGrid distances{"distance²", {1, count}, {}, NumberGrid::Kind::Figures};
    const Colour colour = probe.colour();
    for (int mode = 0; mode < count; ++mode) {
        const std::span<const float> fields = std::span(probed).subspan(mode * ProbedModes::fields);
        const auto [weight, b, g, r, variance] =
            std::tuple(fields[0], fields[1], fields[2], fields[3], fields[4]);
        colours.values.insert(colours.values.end(), {std::round(r), std::round(g), std::round(b)});
        weights.values.push_back(std::round(100 * weight));
        const double squared =
            std::pow(b - colour.b, 2) + std::pow(g - colour.g, 2) + std::pow(r - colour.r, 2);
        distances.values.push_back(std::round(10 * squared / variance) / 10);
    }
    explanation.grids = {colours, weights, distances};
    const bool isMog2 = probe.settings.choice<MotionMethod>(motionMethod) == MotionMethod::Mog2;
    explanation.lines.push_back(
        fmt::format("fits below {:g} σ²", isMog2 ? probe.settings.number(mog2Threshold) : mogMatchThreshold));
}

Explanation explainMask(const Probe& probe)
{
    const auto [b, g, r] = probe.colour();
    Explanation explanation{{}, {fmt::format("R {} G {} B {}", r, g, b)}};
    if (probe.report != nullptr && !probe.report->probed.empty())
        explainModes(probe, explanation);
    const int level = probe.madeLevel(maskView);
    explanation.lines.emplace_back(level == 0             ? "is background"
                                   : level == shadowLevel ? "is a shadow"
                                                          : "is moving");
    explanation.lines.push_back(fmt::format("→ {}", level));
    return explanation;
}

bool readsSourceOnce(const Settings& settings)
{
    return settings.choice<MotionMethod>(motionMethod) != MotionMethod::Fgd && !isPatient(settings) &&
           !isSteadied(settings);
}

} // namespace

std::size_t roomForModel(std::size_t spareBytes)
{
    const std::size_t room = spareBytes / 10 * 9; // The other views need some too.
    const char* limit = std::getenv("KERNELCAM_MODEL_MIB");
    const std::optional<double> mebibytes = limit != nullptr ? parseNumber(limit) : std::nullopt;
    return mebibytes ? std::min(room, static_cast<std::size_t>(std::clamp(*mebibytes, 0.0, 1e9) * 0x1p20))
                     : room;
}

std::string explainRefusal(const Settings& settings, Size size, std::size_t bytes,
                           std::optional<std::size_t> room)
{
    const bool hasSmallerPeer = settings.choice<MotionMethod>(motionMethod) != MotionMethod::Mog2;
    return fmt::format("The {} model of a {}x{} picture needs {} MiB, and {}. Use a smaller mode{}, or close "
                       "other programs.",
                       settings.text(motionMethod), size.width, size.height,
                       divideRoundingUp<std::size_t>(bytes, 1 << 20),
                       room ? fmt::format("there is room for {}", *room >> 20) : "that was refused",
                       hasSmallerPeer ? " or the method mog2" : "");
}

std::string methodDetail(const Settings& settings)
{
    constexpr std::array titles{", MOG2", ", MOG", ", GMG", ", FGD"};
    return titles.at(settings.choice<std::size_t>(motionMethod));
}

Filter motionFilter()
{
    const PassInfo subtraction{
        .title = "Motion",
        .reads = {&motionInput},
        .params =
            {&motionMethod,    &motionRate,       &motionPatience,      &motionLightFades, &motionCleanup,
             &motionDespeckle, &motionClosing,    &motionHoles,         &motionArea,       &motionSteady,
             &mog2History,     &mog2Threshold,    &mog2Match,           &mog2Ratio,        &mog2LeastVariance,
             &mog2Modes,       &mog2Shadows,      &mog2ShadowThreshold, &mogHistory,       &mogNoise,
             &mogRatio,        &mogModes,         &gmgTraining,         &gmgThreshold,     &gmgPrior,
             &gmgLevels,       &gmgEntries,       &gmgSmoothing,        &fgdTolerance,     &fgdThreshold,
             &fgdTrainingRate, &fgdReferenceRate, &fgdMorphology,       &fgdArea,          &fgdHoles},
        .views = {&maskView, &backgroundView},
        .memory = Memory::Model,
        .streamsInput = readsSourceOnce,
        .explain = explainMask,
        .makeCpuPass = makeCpuMotion,
        .makeCudaPass = KERNELCAM_CUDA_PASS(makeCudaMotion),
    };
    return {
        .name = "motion",
        .title = "Motion",
        .group = "Motion",
        .help = "Learns the background of a fixed camera, and finds what moves.",
        .passes = {subtraction,
                   {
                       .title = "Foreground",
                       .reads = {&motionInput, &maskView},
                       .views = {&foregroundView},
                       .makeCpuPass = onCpu<ForegroundPass>,
                       .makeCudaPass = KERNELCAM_CUDA_PASS(onGpu<ForegroundPass>),
                   },
                   {
                       .title = "Overlay",
                       .reads = {&motionInput, &maskView},
                       .params = {&overlayArea},
                       .views = {&overlayView},
                       .makeCpuPass = onCpu<OverlayPass>,
                       .makeCudaPass = KERNELCAM_CUDA_PASS(onGpu<OverlayPass>),
                   }},
        .essentials = {&motionMethod, &motionCleanup, &motionPatience, &mog2Threshold, &mogNoise,
                       &gmgThreshold, &fgdTolerance},
        .costliest = {{"fgd", "method=fgd"}},
    };
}

} // namespace kernelcam
