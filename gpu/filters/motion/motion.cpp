#include "filters/motion/motion.h"

#include "core/error.h"
#include "core/text.h"
#include "filters/ingest/ingest.h"
#include "filters/motion/model.h"

#include <fmt/format.h>

#include <cstdlib>

namespace kernelcam {
namespace {

constexpr View maskBy(std::string_view name, std::string_view title, MotionMethod method)
{
    return {.name = name,
            .title = title,
            .help = "The mask by this method, whichever is chosen.",
            .workspace = "Motion",
            .variant = {&maskView, &motionMethod, motionMethods.at(static_cast<std::size_t>(method))}};
}

constexpr View mogMask = maskBy("mask-mog", "MOG", MotionMethod::Mog);
constexpr View mog2Mask = maskBy("mask-mog2", "MOG2", MotionMethod::Mog2);
constexpr View gmgMask = maskBy("mask-gmg", "GMG", MotionMethod::Gmg);
constexpr View fgdMask = maskBy("mask-fgd", "FGD", MotionMethod::Fgd);

Views readsSourceAndMask(const Settings& /*settings*/)
{
    return {&sourceView, &maskView};
}

bool readsSourceOnce(const Settings& settings)
{
    return settings.choice<MotionMethod>(motionMethod) != MotionMethod::Fgd && !isPatient(settings);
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

Filter motionFilter()
{
    return {
        .title = "Motion",
        .params = {&motionMethod,      &motionRate,       &motionPatience, &motionCleanup,
                   &motionDespeckle,   &motionClosing,    &motionHoles,    &motionArea,
                   &mog2History,       &mog2Threshold,    &mog2Match,      &mog2Ratio,
                   &mog2LeastVariance, &mog2Modes,        &mog2Shadows,    &mog2ShadowThreshold,
                   &mogHistory,        &mogNoise,         &mogRatio,       &mogModes,
                   &gmgTraining,       &gmgThreshold,     &gmgPrior,       &gmgLevels,
                   &gmgEntries,        &gmgSmoothing,     &fgdTolerance,   &fgdThreshold,
                   &fgdTrainingRate,   &fgdReferenceRate, &fgdMorphology,  &fgdArea,
                   &fgdHoles},
        .views = {&maskView, &backgroundView},
        .variants = {&mogMask, &mog2Mask, &gmgMask, &fgdMask},
        .workspaces = {{"Motion", {&sourceView, &maskView, &foregroundView, &backgroundView, &overlayView}},
                       {"Methods", {&sourceView, &mogMask, &mog2Mask, &gmgMask, &fgdMask}}},
        .inputs = [](const Settings&) { return Views{&sourceView}; },
        .streamsInput = readsSourceOnce,
        .looksBack = true,
        .restartLabel = "Relearn",
        .makeCpuPass = makeCpuMotion,
        .makeCudaPass = KERNELCAM_CUDA_PASS(makeCudaMotion),
    };
}

Filter foregroundFilter()
{
    return {
        .title = "Foreground",
        .views = {&foregroundView},
        .inputs = readsSourceAndMask,
        .makeCpuPass = makeCpuForeground,
        .makeCudaPass = KERNELCAM_CUDA_PASS(makeCudaForeground),
    };
}

Filter overlayFilter()
{
    return {
        .title = "Overlay",
        .params = {&overlayArea},
        .views = {&overlayView},
        .inputs = readsSourceAndMask,
        .makeCpuPass = makeCpuOverlay,
        .makeCudaPass = KERNELCAM_CUDA_PASS(makeCudaOverlay),
    };
}

} // namespace kernelcam
