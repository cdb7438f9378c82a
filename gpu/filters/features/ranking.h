#pragma once

#include "core/atomics.h"
#include "core/runner.h"
#include <algorithm>
#include <vector>

namespace kernelcam {

// Holds the best of some keys, in order. Equal keys keep their order, and a key of 0 is never chosen.
struct Ranked {
    const int* count;
    const int* indices;
};

template <PassRunner Runner> class Ranking {
public:
    Ranked rank(const Runner& runner, const std::uint32_t* keys, int keyCount, int most)
    {
        memory_.resize((1 + keyCount + most) * sizeof(int));
        int* count = memory_.template as<int>();
        int* ranks = count + 1;
        int* indices = ranks + keyCount;
        runner.clear(count, (1 + keyCount) * sizeof(int));
        if constexpr (Runner::isGpu) {
            if (keyCount > 0) {
                runner.forEach({keyCount, divideRoundingUp(keyCount, CountBetter::slice)},
                               CountBetter{keys, keyCount, ranks});
                runner.forEach({keyCount, 1}, Place{keys, ranks, most, count, indices});
            }
        } else {
            sorted_.clear();
            for (int i = 0; i < keyCount; ++i) {
                if (keys[i] != 0)
                    sorted_.push_back(std::uint64_t{~keys[i]} << 32 | i);
            }
            *count = std::min(static_cast<int>(sorted_.size()), most);
            std::nth_element(sorted_.begin(), sorted_.begin() + *count, sorted_.end());
            std::sort(sorted_.begin(), sorted_.begin() + *count);
            std::transform(sorted_.begin(), sorted_.begin() + *count, indices,
                           [](std::uint64_t entry) { return static_cast<int>(entry & INT32_MAX); });
        }
        return {count, indices};
    }

    // For a few thousand keys, comparing each with every other takes a GPU less time than the launches of a
    // sort.
    struct CountBetter {
        static constexpr int slice = 256;
        const std::uint32_t* keys;
        int keyCount;
        int* ranks;

        KERNELCAM_HOST_DEVICE void operator()(int index, int part) const
        {
            const std::uint32_t own = keys[index];
            int better = 0;
            for (int i = part * slice; own != 0 && i < lesser((part + 1) * slice, keyCount); ++i)
                better += keys[i] > own - (i < index ? 1 : 0) ? 1 : 0;
            if (better > 0)
                sharedAdd(ranks[index], better);
        }
    };

    struct Place {
        const std::uint32_t* keys;
        const int* ranks;
        int most;
        int* count;
        int* indices;

        KERNELCAM_HOST_DEVICE void operator()(int index, int /*y*/) const
        {
            if (keys[index] != 0 && ranks[index] < most) {
                indices[ranks[index]] = index;
                sharedAdd(*count, 1);
            }
        }
    };

private:
    typename Runner::Buffer memory_;
    std::vector<std::uint64_t> sorted_;
};

} // namespace kernelcam
