#include "user_code/worker/access_costs.h"

#include <algorithm>
#include <map>
#include <set>

namespace kernelcam {
namespace {

constexpr std::uint64_t sectorBytes = 32;
constexpr std::uint64_t bankBytes = 4;
constexpr std::uint32_t bankCount = 32;
constexpr unsigned lanesInAWarp = 32;

void addRequest(const std::vector<std::uint64_t>& addresses, std::uint64_t bytes, TrialCost& cost)
{
    const std::uint64_t unit = cost.isShared ? bankBytes : sectorBytes;
    std::set<std::uint64_t> units;
    std::size_t farApart = 0;
    for (std::size_t lane = 0; lane < addresses.size(); ++lane) {
        for (std::uint64_t each = addresses[lane] / unit; each <= (addresses[lane] + bytes - 1) / unit;
             ++each)
            units.insert(each);
        if (lane > 0 &&
            std::max(addresses[lane], addresses[lane - 1]) - std::min(addresses[lane], addresses[lane - 1]) >
                sectorBytes)
            ++farApart;
    }
    // Threads that want the same word share it, and different words in one bank take turns.
    std::array<std::uint32_t, bankCount> turns{};
    for (const std::uint64_t word : units)
        ++turns.at(word % bankCount);
    const auto count = static_cast<std::uint32_t>(units.size());
    ++cost.requests;
    cost.transactions += cost.isShared ? std::ranges::max(turns) : count;
    cost.leastTransactions +=
        cost.isShared
            ? (count + bankCount - 1) / bankCount
            : static_cast<std::uint32_t>((addresses.size() * bytes + sectorBytes - 1) / sectorBytes);
    cost.scatteredRequests += addresses.size() > 4 && 2 * farApart > addresses.size() ? 1 : 0;
}

} // namespace

void addCosts(const std::vector<TracedAccess>& accesses, TrialResult& result)
{
    struct Site {
        TracedAccess first;
        std::map<unsigned, unsigned> countByThread{};
        std::map<std::pair<unsigned, unsigned>, std::vector<std::uint64_t>> requests{};
    };
    std::map<std::pair<std::uint32_t, bool>, Site> sites;
    for (const TracedAccess& access : accesses) {
        Site& site = sites.try_emplace({access.instruction, access.isShared}, Site{access}).first->second;
        site.requests[{access.thread / lanesInAWarp, site.countByThread[access.thread]++}].push_back(
            access.address);
    }
    for (auto& [key, site] : sites) {
        if (result.costCount == result.costs.size())
            return;
        TrialCost& cost = result.costs.at(result.costCount++) = {
            {key.first, 0, {}}, site.first.isShared, site.first.isLookup, 0, 0, 0, 0};
        // A GPU has no access of 3 or 12 bytes, so it makes one for each member.
        const int parts = site.first.bytes % 3 == 0 ? 3 : 1;
        const std::uint64_t bytes = site.first.bytes / parts;
        for (auto& [place, addresses] : site.requests) {
            for (int part = 0; part < parts; ++part) {
                addRequest(addresses, bytes, cost);
                std::ranges::for_each(addresses, [bytes](std::uint64_t& address) { address += bytes; });
            }
        }
    }
}

} // namespace kernelcam
