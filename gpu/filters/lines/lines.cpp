#include "filters/lines/lines.h"

#include "core/filter.h"
#include "cpu/cpu_runner.h"
#include "filters/lines/lines_pass.h"

#include <numbers>

namespace kernelcam {

Geometry geometryOfVotes(const Settings& /*settings*/, const Geometry& /*input*/,
                         const Pictures* /*pictures*/)
{
    return {{4 * lineAngleCount, 3 * lineAngleCount}, "votes"};
}

std::array<Vector, lineAngleCount> lineNormals()
{
    std::array<Vector, lineAngleCount> normals{};
    float theta = 0;
    for (Vector& normal : normals) {
        normal = {static_cast<float>(std::cos(1.0 * theta)), static_cast<float>(std::sin(1.0 * theta))};
        theta += static_cast<float>(std::numbers::pi / lineAngleCount);
    }
    return normals;
}

LineEnds endsOf(VotedLine line, Size size)
{
    const double theta = line.angle * std::numbers::pi / lineAngleCount;
    const std::array foot{line.rho * std::cos(theta), line.rho * std::sin(theta)};
    const std::array along{-std::sin(theta), std::cos(theta)};
    const std::array last{size.width - 1.0, size.height - 1.0};
    Interval part{-2.0 * maxFrameSide, 2.0 * maxFrameSide};
    for (std::size_t axis = 0; axis < 2; ++axis) {
        if (std::abs(along.at(axis)) < 1e-9)
            continue;
        const double one = -foot.at(axis) / along.at(axis);
        const double other = (last.at(axis) - foot.at(axis)) / along.at(axis);
        part = {std::max(part.low, std::min(one, other)), std::min(part.high, std::max(one, other))};
    }
    const auto at = [&](double distance, std::size_t axis) {
        return static_cast<float>(std::clamp(foot.at(axis) + distance * along.at(axis), 0.0, last.at(axis)));
    };
    return {at(part.low, 0), at(part.low, 1), at(part.high, 0), at(part.high, 1)};
}

std::shared_ptr<const Table> keepStrongest(std::vector<VotedLine>& lines, const Job& job)
{
    std::ranges::sort(lines, {},
                      [](VotedLine line) { return std::tuple(-line.votes, line.angle, line.rho); });
    lines.resize(std::min<std::size_t>(lines.size(), job.settings.whole(linesCount)));
    const auto table = std::make_shared<Table>(Table{lineColumns});
    for (const VotedLine line : lines) {
        const auto [x0, y0, x1, y1] = endsOf(line, job.size);
        table->values.insert(table->values.end(),
                             {1.0 * line.rho, line.angle * std::numbers::pi / lineAngleCount,
                              1.0 * line.votes, x0, y0, x1, y1});
    }
    return table;
}

Filter linesFilter()
{
    return {
        .name = "lines",
        .title = "Lines",
        .group = "Detect",
        .help = "Finds the straight lines among some edges.",
        .passes = {{
            .title = "Lines",
            .reads = {&linesInput, &linesOver},
            .params = {&linesVotes, &linesAngles, &linesCount},
            .views = {&linesView, &linesVotesView, &linesTableView},
            .makeCpuPass = onCpu<LinesPass>,
            .makeCudaPass = KERNELCAM_CUDA_PASS(onGpu<LinesPass>),
        }},
        .essentials = {&linesVotes, &linesCount},
    };
}

} // namespace kernelcam
