#include "filters/person/network.h"

#include <fmt/format.h>

#include <map>

namespace kernelcam {

std::vector<int> Network::places(int kept) const
{
    const int count = static_cast<int>(layers.size());
    std::vector<int> lastReader(count, count);
    for (int number = 0; number < count; ++number) {
        for (const int read : {layers[number].input, layers[number].gate, layers[number].residual}) {
            if (read > 0 && read != kept)
                lastReader[read] = number;
        }
    }
    std::vector<int> starts;
    std::multimap<int, int> freeBySize;
    int end = 0;
    for (int number = 0; number < count; ++number) {
        const int floats = roundUp(layers[number].out.floats(), channelBlock);
        const auto free = freeBySize.find(floats);
        starts.push_back(free != freeBySize.end() ? freeBySize.extract(free).mapped()
                                                  : (end += floats) - floats);
        for (int earlier = 0; earlier < number; ++earlier) {
            if (lastReader[earlier] == number)
                freeBySize.emplace(layers[earlier].out.floats(), starts[earlier]);
        }
    }
    starts.push_back(end);
    return starts;
}

std::string Network::titleOf(int layer) const
{
    constexpr std::array kinds{"input", "convolution", "depthwise", "mean", "enlargement", "gate or sum"};
    const Layer& own = layers.at(layer);
    return fmt::format("{} {}{}, {} of {}×{}", layer, own.side > 1 ? fmt::format("{0}×{0} ", own.side) : "",
                       kinds.at(static_cast<std::size_t>(own.kind)), own.out.channels, own.out.width,
                       own.out.height);
}

} // namespace kernelcam
