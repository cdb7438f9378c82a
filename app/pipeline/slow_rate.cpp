#include "pipeline/slow_rate.h"

#include <fmt/format.h>

namespace kernelcam {
namespace {

constexpr double nearEnough = 0.88;

std::string whyTheSourceIsSlow(const SourceInfo& source, const StatisticsSnapshot& statistics)
{
    const Mode& mode = source.mode;
    if (statistics.recentDecodeMs * statistics[Stage::Source].fps > 700) {
        return fmt::format("{} each frame takes this computer {:.0f} ms. Use a smaller picture.",
                           source.kind == SourceKind::Scene ? "drawing" : "decoding",
                           statistics.recentDecodeMs);
    }
    if (source.kind == SourceKind::Stream && source.endless)
        return "the stream is arriving slowly. Check the network.";
    if (source.kind != SourceKind::Camera)
        return {}; // A file's rate may simply vary.
    if (statistics.usb.droppedPerSecond > mode.fps * (1 - nearEnough) / 2)
        return "frames are lost on the way from the camera, as when USB is short of bandwidth. Try another "
               "port or cable.";
    if (statistics[Stage::Source].droppedPerSecond > mode.fps * (1 - nearEnough) / 2)
        return "the camera sends damaged frames, as when USB is short of bandwidth. Try another port or "
               "cable.";

    constexpr double usb2BytesPerSecond = 24.6e6;
    if (mode.format != "MJPG" && 2.0 * mode.size.width * mode.size.height * mode.fps > usb2BytesPerSecond)
        return "the camera sends no more. This mode needs USB 3's bandwidth, and a short exposure. Try MJPG, "
               "or more light.";
    return "the camera sends no more, most likely because dim light lengthens its exposure. Add light, or "
           "set the exposure by hand.";
}

} // namespace

std::string explainSlowRate(const SourceInfo& source, const StatisticsSnapshot& statistics)
{
    const double captured = statistics[Stage::Source].fps;
    const double processed = statistics[Stage::Pipeline].fps;
    const double shown = statistics[Stage::Display].fps;
    if (shown == 0 || shown >= nearEnough * source.mode.fps)
        return {};

    // Blame the stage that loses the most.
    const double lostProcessing = captured - processed;
    const double lostShowing = processed - shown;
    std::string cause;
    if (source.mode.fps - captured > std::max(lostProcessing, lostShowing))
        cause = whyTheSourceIsSlow(source, statistics);
    else if (lostProcessing > lostShowing && statistics.decodeMs && statistics.processMs &&
             statistics.decodeMs->p50 > statistics.processMs->p50)
        cause = fmt::format("decoding each frame takes this computer {:.0f} ms. Use a smaller picture.",
                            statistics.decodeMs->p50);
    else if (lostProcessing > lostShowing)
        cause = "processing cannot keep up. Use a smaller picture, fewer views or a lighter filter.";
    else
        cause = "the display cannot keep up. Make the window smaller, or show fewer views.";
    return cause.empty() ? cause : fmt::format("{:.0f} of {:.4g} fps: {}", shown, source.mode.fps, cause);
}

} // namespace kernelcam
