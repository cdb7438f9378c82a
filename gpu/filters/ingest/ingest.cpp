#include "filters/ingest/ingest.h"

#include "core/explanation.h"
#include "filters/ingest/colour.h"

#include <fmt/format.h>

namespace kernelcam {
namespace {

Explanation explainGrey(const Probe& probe)
{
    const auto [b, g, r] = probe.image(sourceView).planes[0].rowOf<Colour>(probe.at.y)[probe.at.x];
    return {&greyView,
            {},
            {fmt::format("0.299 × R {}", r), fmt::format("+ 0.587 × G {}", g),
             fmt::format("+ 0.114 × B {}", b), fmt::format("→ {}", greyOf({b, g, r}))}};
}

std::string ingestPython(const Settings& settings)
{
    constexpr std::array turns{"", "ROTATE_90_CLOCKWISE", "ROTATE_180", "ROTATE_90_COUNTERCLOCKWISE"};
    const auto [quarterTurns, mirrored] = Orientation::from(settings);
    std::string source =
        quarterTurns == 0 ? "frame" : fmt::format("cv2.rotate(frame, cv2.{})", turns.at(quarterTurns));
    if (mirrored)
        source = fmt::format("cv2.flip({}, 1)", source);
    return fmt::format("source = {}\ngrey = cv2.cvtColor(source, cv2.COLOR_BGR2GRAY)", source);
}

} // namespace

Filter ingestFilter()
{
    return {
        .title = "Input",
        .params = {&inputMirror, &inputRotate},
        .views = {&sourceView, &greyView},
        .explain = explainGrey,
        .python = ingestPython,
        .makeCpuPass = makeCpuIngest,
        .makeCudaPass = KERNELCAM_CUDA_PASS(makeCudaIngest),
    };
}

} // namespace kernelcam
