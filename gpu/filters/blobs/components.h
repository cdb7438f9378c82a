#pragma once

#include "filters/blobs/bit_mask.h"

// Connected components, by a lock-free union-find whose nodes are the runs within each word. It
// takes a fixed number of steps however long a chain is, so the host never has to look.
namespace kernelcam {

struct Blob {
    Point first; // Of its bounding box.
    Point last;
    int area;
};

// Set pixels join their eight neighbours, and clear ones their four, so neither crosses the other.
struct Components {
    BitMask mask;
    bool ofSetPixels;
    int* parents;
    int* marks;  // Meaningful for roots, as is the next.
    Blob* blobs; // May be null.

    static constexpr int mostRunsInAWord = wordBits / 2;

    KERNELCAM_HOST_DEVICE Word word(int column, int y) const { return mask.select(column, y, ofSetPixels); }

    // Of the run that has `bit`. First runs come first, so the nodes in use lie close together.
    KERNELCAM_HOST_DEVICE int nodeOf(int column, int y, Word bits, Word bit) const
    {
        const int ordinal = bitCount(bits & ~(bits << 1) & (bit | (bit - 1))) - 1;
        return (ordinal * mask.size.height + y) * mask.columns() + column;
    }

    // Calls `visit(node, run)`.
    template <typename Visit> KERNELCAM_HOST_DEVICE void forEachRun(int column, int y, Visit visit) const
    {
        const Word bits = word(column, y);
        for (Word rest = bits; rest != 0;) {
            const Word run = rest & ~(rest + lowestBit(rest));
            visit(nodeOf(column, y, bits, lowestBit(rest)), run);
            rest &= ~run;
        }
    }

    // Parents only ever become lower ancestors, so shortening a path needs no lock.
    KERNELCAM_HOST_DEVICE int rootOf(int node) const
    {
        for (int parent = sharedLoad(parents[node]); parent != node;) {
            const int grandparent = sharedLoad(parents[parent]);
            if (grandparent != parent)
                sharedStore(parents[node], grandparent);
            node = parent;
            parent = grandparent;
        }
        return node;
    }

    KERNELCAM_HOST_DEVICE void join(int one, int other) const
    {
        while (true) {
            one = rootOf(one);
            other = rootOf(other);
            const int higher = greater(one, other);
            if (one == other || sharedReplace(parents[higher], higher, lesser(one, other)))
                return;
        }
    }

    KERNELCAM_HOST_DEVICE void joinTouching(int node, int column, int y, Word reach) const
    {
        const Word bits = word(column, y);
        const Word touching = bits & reach;
        for (Word starts = touching & ~(touching << 1); starts != 0; starts &= starts - 1)
            join(node, nodeOf(column, y, bits, lowestBit(starts)));
    }

    KERNELCAM_HOST_DEVICE void joinLeftAndUp(int column, int y) const
    {
        constexpr Word topBit = Word{1} << (wordBits - 1);
        forEachRun(column, y, [&](int node, Word run) {
            Word reach = ofSetPixels ? run | run << 1 | run >> 1 : run;
            if ((run & 1) != 0) {
                joinTouching(node, column - 1, y, topBit);
                const Word above = word(column, y - 1);
                if ((above & 1) != 0 && (word(column - 1, y) & word(column - 1, y - 1) & topBit) != 0)
                    reach &= above + 1; // The word to the left joins these two rows' runs.
                else if (ofSetPixels)
                    joinTouching(node, column - 1, y - 1, topBit);
            }
            joinTouching(node, column, y - 1, reach);
            if (ofSetPixels && (run & topBit) != 0)
                joinTouching(node, column + 1, y - 1, 1);
        });
    }
};

template <PassRunner Runner> class Labeller {
public:
    Components label(const Runner& runner, BitMask mask, bool ofSetPixels, bool measures = false)
    {
        const std::size_t nodes = mask.byteCount() / sizeof(Word) * Components::mostRunsInAWord;
        links_.resize(2 * nodes * sizeof(int));
        if (measures)
            blobs_.resize(nodes * sizeof(Blob));
        auto* links = links_.template as<int>();
        const Components parts{mask, ofSetPixels, links, links + nodes,
                               measures ? blobs_.template as<Blob>() : nullptr};
        runner.forEach(mask.grid(), [=] KERNELCAM_SHARED(int column, int y) {
            parts.forEachRun(column, y, [&](int node, Word) {
                parts.parents[node] = node;
                parts.marks[node] = 0;
                if (parts.blobs != nullptr)
                    parts.blobs[node] = {{maxFrameSide, maxFrameSide}, {0, 0}, 0};
            });
        });
        runner.forEach(mask.grid(),
                       [=] KERNELCAM_SHARED(int column, int y) { parts.joinLeftAndUp(column, y); });
        if (!measures)
            return parts;
        runner.forEach(mask.grid(), [=] KERNELCAM_SHARED(int column, int y) {
            parts.forEachRun(column, y, [&](int node, Word run) {
                Blob& blob = parts.blobs[parts.rootOf(node)];
                const int left = column * wordBits + bitCount(lowestBit(run) - 1);
                sharedMin(blob.first.x, left);
                sharedMin(blob.first.y, y);
                sharedMax(blob.last.x, left + bitCount(run) - 1);
                sharedMax(blob.last.y, y);
                sharedAdd(blob.area, bitCount(run));
            });
        });
        return parts;
    }

private:
    typename Runner::Buffer links_;
    typename Runner::Buffer blobs_;
};

// Marks each component that has a pixel of `seeds(column, y)`.
template <PassRunner Runner, typename Seeds>
void markSeeded(const Runner& runner, Components parts, Seeds seeds)
{
    runner.forEach(parts.mask.grid(), [=] KERNELCAM_SHARED(int column, int y) {
        const Word seeded = seeds(column, y);
        if (seeded == 0)
            return;
        parts.forEachRun(column, y, [&](int node, Word run) {
            if ((run & seeded) != 0)
                sharedStore(parts.marks[parts.rootOf(node)], 1);
        });
    });
}

// Turns over, in the mask itself, each component for which `flips(root)`.
template <PassRunner Runner, typename Flips>
void flipComponents(const Runner& runner, Components parts, Flips flips)
{
    runner.forEach(parts.mask.grid(), [=] KERNELCAM_SHARED(int column, int y) {
        Word flipped = 0;
        parts.forEachRun(column, y,
                         [&](int node, Word run) { flipped |= flips(parts.rootOf(node)) ? run : 0; });
        parts.mask.at(column, y) ^= flipped;
    });
}

struct WordsOf {
    BitMask mask;

    KERNELCAM_HOST_DEVICE Word operator()(int column, int y) const { return mask.at(column, y); }
};

struct IsUnmarked {
    const int* marks;

    KERNELCAM_HOST_DEVICE bool operator()(int root) const { return marks[root] == 0; }
};

} // namespace kernelcam
