#pragma once

#include "core/atomics.h"
#include "core/pass.h"
#include "core/runner.h"

#include <bit>
#include <cstring>

// These masks have one bit a pixel, so that each thread, on either engine, works on 32 pixels at once.
namespace kernelcam {

using Word = std::uint32_t;
inline constexpr int wordBits = 32;

template <typename Bits> KERNELCAM_HOST_DEVICE int bitCount(Bits bits)
{
#ifdef __CUDA_ARCH__
    return sizeof(Bits) > 4 ? __popcll(bits) : __popc(static_cast<Word>(bits));
#else
    return std::popcount(bits);
#endif
}

KERNELCAM_HOST_DEVICE Word lowestBit(Word bits)
{
    return bits & (0 - bits);
}

// Borrows its words. Bit 0 is the leftmost pixel, and bits past the right edge are always clear.
struct BitMask {
    Word* words = nullptr;
    Size size{};

    template <typename Buffer> static BitMask in(Buffer& buffer, Size size)
    {
        buffer.resize(BitMask{nullptr, size}.byteCount());
        return {buffer.template as<Word>(), size};
    }

    // Views a plane whose format is Bits. Its rows follow each other with no padding.
    static BitMask of(Plane plane, Size size) { return {plane.rowOf<Word>(0), size}; }
    Plane plane() const
    {
        return {reinterpret_cast<std::uint8_t*>(words),
                static_cast<std::ptrdiff_t>(sizeof(Word)) * columns()};
    }

    KERNELCAM_HOST_DEVICE int columns() const { return divideRoundingUp(size.width, wordBits); }
    KERNELCAM_HOST_DEVICE Size grid() const { return {columns(), size.height}; }
    std::size_t byteCount() const { return sizeof(Word) * columns() * size.height; }

    KERNELCAM_HOST_DEVICE Word& at(int column, int y) const { return words[y * columns() + column]; }
    KERNELCAM_HOST_DEVICE bool test(int x, int y) const
    {
        return (at(x / wordBits, y) >> (x % wordBits) & 1) != 0;
    }

    // Returns the bits of a word that lie inside the picture.
    KERNELCAM_HOST_DEVICE Word pixelsOf(int column) const
    {
        const int count = size.width - column * wordBits;
        return count >= wordBits ? ~Word{0} : (Word{1} << count) - 1;
    }

    // Returns a word's set pixels, or its clear ones. Pixels outside the picture count as neither.
    KERNELCAM_HOST_DEVICE Word select(int column, int y, bool set = true) const
    {
        if (column < 0 || column >= columns() || y < 0 || y >= size.height)
            return 0;
        return set ? at(column, y) : ~at(column, y) & pixelsOf(column);
    }

    // Sets the pixels of a rectangle that lie inside the picture. The rectangle is given by its first and
    // last pixels.
    // Threads: any.
    KERNELCAM_HOST_DEVICE void fill(Point first, Point last) const
    {
        const int left = greater(first.x, 0);
        const int right = lesser(last.x, size.width - 1);
        for (int y = greater(first.y, 0); y <= lesser(last.y, size.height - 1) && left <= right; ++y) {
            for (int column = left / wordBits; column <= right / wordBits; ++column) {
                const int start = column * wordBits;
                sharedOr(at(column, y), ~Word{0} << greater(left - start, 0) &
                                            ~Word{0} >> greater(start + wordBits - 1 - right, 0));
            }
        }
    }
};

// Returns a width for lines that must still show when the picture is shrunk to a tile.
inline int penWidth(Size size)
{
    return greater(1, (greater(size.width, size.height) + 200) / 480);
}

// Takes bit `bit` of each of eight bytes.
KERNELCAM_HOST_DEVICE Word gatherBits(std::uint64_t eight, int bit)
{
    return static_cast<Word>((eight >> bit & 0x0101010101010101) * 0x0102040810204080 >> 56);
}

// Sets the pixels that are 255 in a padded plane.
template <PassRunner Runner> void packWhite(const Runner& runner, Plane bytes, BitMask mask)
{
    runner.template forEachRun<wordBits>(mask.size, [=] KERNELCAM_SHARED(int column, int y) {
        Word word = 0;
        for (int i = 0; i < 4; ++i) {
            // A byte's lower seven bits carry into its highest only if they are all set.
            const std::uint64_t eight = bytes.rowOf<std::uint64_t>(y)[4 * column + i];
            word |= gatherBits(((eight & 0x7F7F7F7F7F7F7F7F) + 0x0101010101010101) & eight, 7) << (8 * i);
        }
        mask.at(column, y) = word & mask.pixelsOf(column);
    });
}

// Takes bit `bit` of each byte of a padded plane.
template <PassRunner Runner> void packBits(const Runner& runner, Plane bytes, int bit, BitMask mask)
{
    runner.forEach(mask.grid(), [=] KERNELCAM_SHARED(int column, int y) {
        Word word = 0;
        for (int i = 0; i < 4; ++i)
            word |= gatherBits(bytes.rowOf<std::uint64_t>(y)[4 * column + i], bit) << (8 * i);
        mask.at(column, y) = word & mask.pixelsOf(column);
    });
}

// Paints set pixels 255. The others are 0, or 127 where an optional plane of `shadows` has that.
template <PassRunner Runner>
void unpackBits(const Runner& runner, BitMask mask, const Target& target, Plane shadows = {})
{
    runner.paint({divideRoundingUp(mask.size.width, 4), mask.size.height}, target,
                 [=] KERNELCAM_SHARED(int quad, int y) {
                     constexpr Word ones = 0x01010101;
                     const Word set = (mask.at(quad / 8, y) >> (quad % 8 * 4) & 15) * 0x00204081 & ones;
                     const Word levels = shadows ? shadows.rowOf<Word>(y)[quad] : 0;
                     return set * 255 | (levels & ~(levels >> 7) & ones) * 127;
                 });
}

// Adds the number of set pixels to `*total`.
template <PassRunner Runner> void countBits(const Runner& runner, BitMask mask, int* total)
{
    constexpr int rowsEach = 8;
    runner.forEach({mask.columns(), divideRoundingUp(mask.size.height, rowsEach)},
                   [=] KERNELCAM_SHARED(int column, int group) {
                       int count = 0;
                       for (int row = 0; row < rowsEach; ++row)
                           count += bitCount(mask.select(column, group * rowsEach + row));
                       if (count > 0)
                           sharedAdd(*total, count);
                   });
}

} // namespace kernelcam
