#pragma once

#include "core/byte_rows.h"
#include "core/runner.h"
#include "filters/median/median.h"

namespace kernelcam {

// Sorts by a fixed network of comparisons, which has no branch. The compiler drops those whose results are
// not used.
template <int Count, typename Item> KERNELCAM_HOST_DEVICE auto sortedItems(Item item)
{
    std::array<decltype(item(0)), Count> items;
    KERNELCAM_UNROLL
    for (int i = 0; i < Count; ++i)
        items[i] = item(i);
    const auto order = [&](int first, int second) {
        const auto least = lesser(items[first], items[second]);
        items[second] = greater(items[first], items[second]);
        items[first] = least;
    };
    if constexpr (Count == 3) {
        order(0, 1), order(1, 2), order(0, 1);
    } else {
        order(0, 1), order(3, 4), order(2, 4), order(2, 3), order(0, 3);
        order(0, 2), order(1, 4), order(1, 3), order(1, 2);
    }
    return items;
}

// Once a square is sorted both ways, its median lies on or next to the diagonal that runs between its least
// and its greatest corner.
template <int Radius> struct Median {
    static constexpr int radius = Radius;
    static constexpr int kept = 2 * radius + 1;

    template <typename Pixel> KERNELCAM_HOST_DEVICE auto ofLine(Pixel pixel) const
    {
        return sortedItems<kept>([&](int i) { return pixel(i - radius); });
    }

    template <typename Value> KERNELCAM_HOST_DEVICE auto ofLines(Value value) const
    {
        std::array<std::array<decltype(value(0, 0)), kept>, kept> square;
        KERNELCAM_UNROLL
        for (int rank = 0; rank < kept; ++rank)
            square[rank] = sortedItems<kept>([&](int i) { return value(i - radius, rank); });
        const auto middle = sortedItems<kept>([&](int i) { return square[i][kept - 1 - i]; })[radius];
        if constexpr (radius == 1) {
            return middle;
        } else {
            const auto low =
                greater(greater(square[0][3], square[1][2]), greater(square[2][1], square[3][0]));
            const auto high = lesser(lesser(square[1][4], square[2][3]), lesser(square[3][2], square[4][1]));
            return greater(lesser(low, high), lesser(greater(low, high), middle));
        }
    }
};

template <PassRunner Runner> class MedianPass final : public Pass {
public:
    void run(const Job& job) override
    {
        const auto input = ByteRows::of(job, Border::Replicate);
        if (job.settings.whole(medianRadius) == 1)
            Runner(job).filter(input, job.output(), Median<1>());
        else
            Runner(job).filter(input, job.output(), Median<2>());
    }
};

KERNELCAM_GPU_PASS(MedianPass)

} // namespace kernelcam
