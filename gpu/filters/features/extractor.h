#pragma once

#include "filters/features/descriptors.h"
#include "filters/features/pyramid.h"
#include <deque>
#include <utility>

namespace kernelcam {

template <typename Item, typename Buffer> Item* resizedTo(Buffer& buffer, int count)
{
    buffer.resize(std::max(count, 1) * sizeof(Item));
    return buffer.template as<Item>();
}

// Finds and describes the points of one picture. The result is valid until the next call.
template <PassRunner Runner> class FeatureExtractor {
public:
    // Levels with a side that is longer than `longestSide` are not searched.
    FeatureSet extract(const Runner& runner, const ImageView& bgr, int most, int longestSide = maxFrameSide)
    {
        PyramidLevels pyramid = buildPyramid(runner, bgr, longestSide);
        cutIntoCells(pyramid, most);
        auto* candidates = resizedTo<Candidate>(candidates_, pyramid.cellCount);
        auto* keys = resizedTo<std::uint32_t>(keys_, pyramid.cellCount);
        if (pyramid.cellCount > 0) {
            constexpr int row = CornerOfCell::cellsInARow;
            // The size is that of the pixels that are read, from which the CPU judges whether threads will
            // pay.
            runner.template forEachRun<256>({256 * row, divideRoundingUp(pyramid.cellCount, row)},
                                            CornerOfCell{pyramid, candidates});
            runner.forEach({pyramid.cellCount, 1}, SpreadKey{pyramid, candidates, keys});
        }
        const ChosenCorners chosen{pyramid, candidates, ranking_.rank(runner, keys, pyramid.cellCount, most)};

        auto* features = resizedTo<Feature>(features_, most);
        auto* sums = resizedTo<PlaceSums>(sums_, most);
        auto* descriptors = resizedTo<Descriptor256>(descriptors_, most);
        runner.forEach({most, 1}, Orientation{chosen, features});
        runner.template forEachRun<SteeredSample::length>({sampledPlaces.size(), most},
                                                          SteeredSample{chosen, features, sums});
        runner.forEach({most, 4}, DescriptorWord{chosen.ranked.count, sums, descriptors});
        return {chosen.ranked.count, features, descriptors};
    }

private:
    PyramidLevels buildPyramid(const Runner& runner, const ImageView& bgr, int longestSide)
    {
        PyramidLevels pyramid{};
        Size size = bgr.layout.size();
        Plane grey{};
        float scale = 1;
        for (std::size_t level = 0;
             pyramid.count < searchedLevels && std::min(size.width, size.height) > 2 * cornerMargin + 2;
             ++level) {
            const Plane larger =
                std::exchange(grey, (level < greys_.size() ? greys_[level] : greys_.emplace_back())
                                        .plane(size, PixelFormat::Grey));
            if (level == 0)
                runner.paint(size, {grey}, GreyLevel{bgr.planes[0]});
            else
                runner.forEach({size.width / 4, size.height / 4}, ShrunkBlock{larger, grey});
            if (std::max(size.width, size.height) <= longestSide) {
                const Size scored{size.width - 2 * cornerMargin, size.height - 2 * cornerMargin};
                const Plane scores = scores_[pyramid.count].plane(scored, PixelFormat::Grey);
                runner.paint(scored, {scores}, FastScore{grey});
                pyramid.levels[pyramid.count++] = {grey, scores, scored, {}, {}, 0, scale};
            }
            size = {size.width / 5 * 4, size.height / 5 * 4};
            scale *= levelRatio;
        }
        return pyramid;
    }

    // There are several cells for each wanted point. The coarser levels get more than their area's share, so
    // that an object is still found when it is much nearer than it was in the reference.
    static void cutIntoCells(PyramidLevels& pyramid, int most)
    {
        constexpr int cellsForAPoint = 8;
        const std::span levels(pyramid.levels.data(), pyramid.count);
        double weightedArea = 0;
        for (const PyramidLevel& level : levels)
            weightedArea += 1.0 * level.scale * level.scored.width * level.scored.height;
        for (PyramidLevel& level : levels) {
            const double area = weightedArea / (cellsForAPoint * most) / level.scale;
            const int width = 8 * std::max(1, static_cast<int>(std::lround(std::sqrt(area) / 8)));
            level.cell = {width, std::max(3, static_cast<int>(std::lround(area / width)))};
            level.cells = {divideRoundingUp(level.scored.width, width),
                           divideRoundingUp(level.scored.height, level.cell.height)};
            level.firstCell = pyramid.cellCount;
            pyramid.cellCount += level.cells.width * level.cells.height;
        }
    }

    using Buffer = typename Runner::Buffer;
    std::deque<Buffer> greys_;
    std::array<Buffer, searchedLevels> scores_;
    Buffer candidates_;
    Buffer keys_;
    Buffer features_;
    Buffer sums_;
    Buffer descriptors_;
    Ranking<Runner> ranking_;
};

} // namespace kernelcam
