#pragma once

#include "filters/masks/components.h"
#include "filters/masks/growth.h"

namespace kernelcam {

// Returns 64 pixels of a row, from 16 before a word to 16 after it.
KERNELCAM_HOST_DEVICE std::uint64_t windowOf(Word left, Word middle, Word right)
{
    return left >> 16 | std::uint64_t{middle} << 16 | std::uint64_t{right} << 48;
}

// Does the same, with the picture's edge pixels repeated outside it.
KERNELCAM_HOST_DEVICE std::uint64_t replicatedWindow(BitMask mask, int column, int y)
{
    y = clamped(y, 0, mask.size.height - 1);
    const auto word = [&](int at) {
        if (at < 0)
            return 0 - (mask.at(0, y) & 1);
        if (at < mask.columns() - 1)
            return mask.at(at, y);
        const Word beyond = mask.test(mask.size.width - 1, y) ? ~Word{0} : 0;
        return at == mask.columns() ? beyond : mask.at(at, y) | (beyond & ~mask.pixelsOf(at));
    };
    return windowOf(word(column - 1), word(column), word(column + 1));
}

// Returns one word of the median over a square.
KERNELCAM_HOST_DEVICE Word majorityWord(BitMask mask, int column, int y, int side)
{
    // These hold a count for each column. Each number holds one binary digit of all 64 counts.
    std::uint64_t digits[4] = {};
    for (int dy = -side / 2; dy <= side / 2; ++dy) {
        std::uint64_t carry = replicatedWindow(mask, column, y + dy);
        for (std::uint64_t& digit : digits) {
            digit ^= carry;
            carry &= ~digit;
        }
    }
    if ((digits[0] | digits[1] | digits[2] | digits[3]) == 0)
        return 0;
    Word word = 0;
    std::uint64_t square = ((std::uint64_t{1} << side) - 1) << (16 - side / 2);
    for (int bit = 0; bit < wordBits; ++bit, square <<= 1) {
        int count = 0;
        for (int i = 0; i < 4; ++i)
            count += bitCount(digits[i] & square) << i;
        word |= static_cast<Word>(2 * count > side * side) << bit;
    }
    return word & mask.pixelsOf(column);
}

KERNELCAM_HOST_DEVICE Word borderWord(BitMask mask, int column, int y)
{
    if (y == 0 || y == mask.size.height - 1)
        return mask.pixelsOf(column);
    const Word last = column == mask.columns() - 1 ? Word{1} << ((mask.size.width - 1) % wordBits) : 0;
    return last | (column == 0 ? 1 : 0);
}

struct BorderOf {
    BitMask mask;

    KERNELCAM_HOST_DEVICE Word operator()(int column, int y) const { return borderWord(mask, column, y); }
};

enum class BlobMeasure : std::uint8_t { Pixels, Box };

// Holds a mask, and changes its shapes. Windows are squares with odd sides up to 15; below 3 they do nothing.
template <PassRunner Runner> class MaskEditor {
public:
    BitMask mask() const { return mask_; }

    // Sets the mask from the pixels that are 128 or more.
    void load(const Runner& runner, Plane bytes, Size size)
    {
        mask_ = BitMask::in(buffers_[0], size);
        spare_ = BitMask::in(buffers_[1], size);
        packBits(runner, bytes, 7, mask_);
    }

    void median(const Runner& runner, int side)
    {
        if (side < 3)
            return;
        const BitMask from = mask_;
        const BitMask to = spare_;
        runner.forEach(to.grid(), [=] KERNELCAM_SHARED(int column, int y) {
            to.at(column, y) = majorityWord(from, column, y, side);
        });
        std::swap(mask_, spare_);
    }

    void grow(const Runner& runner, int side, Grow what)
    {
        if (side < 3)
            return;
        growMask(runner, mask_, spare_, Footprint::square(side), what);
        std::swap(mask_, spare_);
    }

    void open(const Runner& runner, int side)
    {
        grow(runner, side, Grow::Dark);
        grow(runner, side, Grow::Light);
    }

    void close(const Runner& runner, int side)
    {
        grow(runner, side, Grow::Light);
        grow(runner, side, Grow::Dark);
    }

    void clearBorder(const Runner& runner)
    {
        const BitMask mask = mask_;
        runner.forEach(mask.grid(), [=] KERNELCAM_SHARED(int column, int y) {
            mask.at(column, y) &= ~borderWord(mask, column, y);
        });
    }

    void fillHoles(const Runner& runner)
    {
        const Components gaps = labeller_.label(runner, mask_, false);
        markSeeded(runner, gaps, BorderOf{mask_});
        flipComponents(runner, gaps, IsUnmarked{gaps.marks});
    }

    void dropSmallerThan(const Runner& runner, int area, BlobMeasure measure)
    {
        if (area < 2)
            return;
        const Components parts = label(runner, Measures::Boxes);
        flipComponents(runner, parts, [=] KERNELCAM_SHARED(int root) {
            const Blob blob = parts.blobs[root];
            const int box = (blob.last.x - blob.first.x + 1) * (blob.last.y - blob.first.y + 1);
            return (measure == BlobMeasure::Box ? box : blob.area) < area;
        });
    }

    Components label(const Runner& runner, Measures measures)
    {
        return labeller_.label(runner, mask_, true, measures);
    }

private:
    std::array<typename Runner::Buffer, 2> buffers_;
    BitMask mask_;
    BitMask spare_;
    Labeller<Runner> labeller_;
};

} // namespace kernelcam
