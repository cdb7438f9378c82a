#include "user_code/checker/verdicts.h"

#include <cmath>
#include <csignal>
#include <cstring>
#include <fmt/format.h>
#include <map>

namespace kernelcam {
namespace {

using Kind = KernelFinding::Kind;

template <std::size_t Size> std::string textOf(const std::array<char, Size>& text)
{
    return {text.data(), strnlen(text.data(), Size)};
}

Diagnostic diagnosticOf(const CodePlace& place, int fallbackLine, std::string message)
{
    const std::string file = place.line > 0 ? textOf(place.file) : "";
    return {place.line > 0 ? place.line : fallbackLine, std::move(message), file == "kernel.cu" ? "" : file};
}

void addOnce(KernelFindings& findings, KernelFinding finding)
{
    const auto isSame = [&](const KernelFinding& other) {
        return other.kind == finding.kind && other.where.line == finding.where.line &&
               other.where.file == finding.where.file;
    };
    if (std::ranges::none_of(findings, isSame))
        findings.push_back(std::move(finding));
}

class Wording {
public:
    Wording(const Trial& trial, const TrialFinding& found) : plan_(trial.plan), found_(found) {}

    std::pair<Kind, std::string> verdict() const
    {
        using Found = TrialFinding::Kind;
        switch (found_.kind) {
        case Found::Bounds: return {Kind::Bounds, bounds()};
        case Found::Index:
            return {Kind::Bounds, fmt::format("{} uses the index {}, which is outside its array. Check the "
                                              "array's size against the block's, and any halo.",
                                              who(), found_.offset)};
        case Found::Race: return {Kind::Race, race()};
        case Found::Barrier:
            return {Kind::Barrier,
                    fmt::format("{} waits at this barrier, but thread ({}, {}) {}. Move __syncthreads() out "
                                "of the `if` or the loop, and let no thread return before it.",
                                who(), found_.other.thread[0], found_.other.thread[1],
                                found_.otherPlace.address == 0
                                    ? "has already returned"
                                    : fmt::format("waits at the one on line {}", found_.otherPlace.line))};
        case Found::Uninitialised:
            return {Kind::Uninitialised,
                    fmt::format("{} reads {}, which no thread of its block has written. Fill all of the "
                                "array first, also its halo and what lies beyond the picture.",
                                who(), memory())};
        case Found::Timeout:
            return {Kind::Timeout,
                    fmt::format("{} was still running after 1.5 s. Look for a loop that never ends.", who())};
        case Found::Crash: break;
        }
        return {found_.offset == SIGSEGV || found_.offset == SIGBUS ? Kind::Bounds : Kind::Crash,
                who() +
                    (found_.offset == SIGFPE ? " divides a whole number by zero. Check the divisor first."
                     : found_.offset == SIGSEGV || found_.offset == SIGBUS
                         ? " uses memory far outside its pictures and arrays. Check each index."
                         : " stops itself, or runs off the end of a function that should return a value.")};
    }

private:
    static std::string nameOf(const ThreadPlace& place)
    {
        return fmt::format("({}, {}) of block ({}, {})", place.thread[0], place.thread[1], place.block[0],
                           place.block[1]);
    }
    std::string who() const { return "Thread " + nameOf(found_.who); }
    bool isInSlot() const { return found_.region >= 0 && found_.region < std::ssize(plan_.slots); }

    std::string memory() const
    {
        if (!isInSlot()) {
            const std::string array = textOf(found_.array);
            const auto index = static_cast<std::int64_t>(
                std::floor(static_cast<double>(found_.offset) /
                           static_cast<double>(std::max<std::size_t>(found_.accessBytes, 1))));
            return fmt::format("element {} of {}", index,
                               array.empty() ? "the dynamic shared memory" : "the shared array " + array);
        }
        const SlotPixels& pixels = plan_.slots[found_.region].pixels;
        const std::string& name = plan_.reading.slots[found_.region].name;
        const auto floorOf = [](std::int64_t value, std::int64_t divisor) {
            return (value - (value < 0 ? divisor - 1 : 0)) / divisor;
        };
        if (!plan_.reading.slots[found_.region].isPicture())
            return fmt::format("element {} of {}", floorOf(found_.offset, pixels.pixelStep), name);
        // Just before a picture is most likely a column left of its first row.
        const std::int64_t row = found_.offset < 0 ? -((pixels.rowStep / 2 - found_.offset) / pixels.rowStep)
                                                   : found_.offset / pixels.rowStep;
        return fmt::format("pixel ({}, {}) of {}",
                           floorOf(found_.offset - row * pixels.rowStep, pixels.pixelStep), row, name);
    }

    std::string bounds() const
    {
        const std::string start =
            fmt::format("{} {} {}", who(), found_.isWrite ? "writes" : "reads", memory());
        if (!isInSlot())
            return fmt::format("{}, which has {}. Make the array large enough for the block and its halo.",
                               start, found_.arrayBytes / std::max<std::size_t>(found_.accessBytes, 1));
        const Size size = plan_.slots[found_.region].size;
        if (!plan_.reading.slots[found_.region].isPicture())
            return fmt::format("{}, which has {}. Check the index against the buffer's count.", start,
                               size.width);
        return fmt::format("{}, which is {}×{} in this trial. Return if the thread is outside the picture, "
                           "and clamp the places of its neighbours.",
                           start, size.width, size.height);
    }

    std::string race() const
    {
        const bool isAcrossBlocks = found_.who.block != found_.other.block;
        const std::string_view remedy =
            found_.isWrite   ? "Give each thread a place of its own, or use an atomic such as atomicAdd."
            : isAcrossBlocks ? "Blocks cannot wait for each other, so write to a second picture or buffer, "
                               "or use an atomic."
            : isInSlot()     ? "Write to a second picture or buffer, use an atomic, or put __syncthreads() "
                               "between the two."
                             : "Put __syncthreads() between the write and the read, or use an atomic.";
        return fmt::format("{} {} {}, and thread {} writes it on line {}, in no fixed order. {}", who(),
                           found_.isWrite ? "writes" : "reads", memory(), nameOf(found_.other),
                           found_.otherPlace.line, remedy);
    }

    const LaunchPlan& plan_;
    const TrialFinding& found_;
};

// A picture that is filled from the input is not expected to be written all over.
void addUnwritten(const Trial& trial, const KernelFile& file, KernelFindings& findings)
{
    const KernelReading& reading = trial.plan.reading;
    const Slot& shown = reading.slots[reading.shown];
    if (!trial.ranWhole() || shown.role != Slot::Role::Output)
        return;
    const Trial::Use& use = trial.uses[reading.shown];
    const Size size = trial.plan.visibleSizeOf(reading.shown);
    const int line = shown.writtenAtLine > 0 ? shown.writtenAtLine : file.line();
    if (const std::optional<Point> at = use.unwrittenInside) {
        addOnce(findings,
                {Kind::Unwritten,
                 {line, fmt::format("No thread writes {} of the {}×{} pixels of {}, such as ({}, {}). Check "
                                    "the index and the guard, and write the output in every branch.",
                                    use.unwrittenCount, size.width, size.height, shown.name, at->x, at->y)}});
    } else if (const std::optional<Point> rim = use.unwrittenAtBorder) {
        addOnce(findings, {Kind::Border,
                           {line, fmt::format("No thread writes the border of {}, such as pixel ({}, {}). "
                                              "Clamp the places of the neighbours, or write a value there.",
                                              shown.name, rim->x, rim->y)}});
    }
}

} // namespace

std::string LineCost::words() const
{
    if (!isShared)
        return fmt::format("{:.3g} sectors/request", std::round(10 * transactions / requests) / 10);
    const double ways = std::round(10 * transactions / leastTransactions) / 10;
    return ways > 1 ? fmt::format("{:.3g}-way bank conflict", ways) : "no bank conflict";
}

void addFindings(const Trial& trial, const KernelFile& file, KernelFindings& findings)
{
    const auto found = std::span(trial.result->findings).first(trial.result->findingCount);
    for (const TrialFinding& each : found) {
        auto [kind, message] = Wording(trial, each).verdict();
        addOnce(findings, {kind, diagnosticOf(each.place, file.line(), std::move(message)), each.who.block,
                           each.who.thread});
    }
    if (found.empty() && trial.result->ending != TrialResult::Ending::Finished)
        addOnce(findings, {Kind::Crash,
                           {file.line(), trial.plan.problem.empty() ? "The kernel ended its own process."
                                                                    : trial.plan.problem}});
    addUnwritten(trial, file, findings);
}

std::vector<LineCost> costsOf(const Trial& trial, KernelFindings& findings)
{
    std::map<std::pair<int, bool>, LineCost> lines;
    for (const TrialCost& cost : std::span(trial.result->costs).first(trial.result->costCount)) {
        const Diagnostic place = diagnosticOf(cost.place, 0, "");
        const LineCost own{place.line, cost.isShared, 1.0 * cost.requests, 1.0 * cost.transactions,
                           1.0 * cost.leastTransactions};
        if (place.line == 0 || !place.file.empty() || cost.requests == 0)
            continue;
        LineCost& sum = lines.try_emplace({own.line, own.isShared}, LineCost{own.line, own.isShared, 0, 0, 0})
                            .first->second;
        sum = {own.line, own.isShared, sum.requests + own.requests, sum.transactions + own.transactions,
               sum.leastTransactions + own.leastTransactions};
        if (cost.isLookup)
            continue;
        if (!cost.isShared && 2 * cost.scatteredRequests > cost.requests &&
            own.transactions >= 8 * own.requests) {
            addOnce(
                findings,
                {Kind::Uncoalesced,
                 {own.line, fmt::format("Neighbouring threads use memory that is far apart here, which takes "
                                        "{} where {:.0f} would do. Let threadIdx.x run along a row.",
                                        own.words(), own.leastTransactions / own.requests)}});
        } else if (cost.isShared && own.transactions > 2.5 * own.leastTransactions) {
            addOnce(findings,
                    {Kind::BankConflict,
                     {own.line,
                      fmt::format("This line has a {}, so a warp's threads take turns. Pad each row of the "
                                  "shared array by one element, or let threadIdx.x run along a row.",
                                  own.words())}});
        }
    }
    std::vector<LineCost> costs;
    costs.reserve(lines.size());
    for (const auto& [key, cost] : lines)
        costs.push_back(cost);
    return costs;
}

} // namespace kernelcam
