#pragma once

#include "filters/masks/bit_mask.h"
#include <algorithm>

// This finds connected components with a lock-free union-find, whose nodes are the runs of bits within each
// word. It takes a fixed number of launches however long a component is, so the host never has to check on
// it.
namespace kernelcam {

struct Blob {
    Point first; // These are the corners of the blob's bounding box.
    Point last;
    int area;
};

// Holds the sums of the coordinates of a blob's pixels.
struct Moments {
    SharedSum x;
    SharedSum y;
    int lastPixel; // This is its last in reading order, as y * maxFrameSide + x. Its outline is traced from
                   // there.
};

enum class Measures : std::uint8_t { Nothing, Boxes, BoxesAndMoments };

// Set pixels join their eight neighbours, and clear pixels their four, so a component of one kind never
// crosses one of the other.
struct Components {
    BitMask mask;
    bool ofSetPixels;
    int* parents;
    int* marks;  // This and the next two arrays have meaning only at roots.
    Blob* blobs; // Each is null unless it is measured.
    Moments* moments;

    static constexpr int mostRunsInAWord = wordBits / 2;

    Word emptyWord() const { return ofSetPixels ? 0 : ~Word{0}; }

    KERNELCAM_HOST_DEVICE Word word(int column, int y) const { return mask.select(column, y, ofSetPixels); }

    // Returns the node of the run that contains `bit`. Every word's first run is numbered first, so the nodes
    // in use lie close together.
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

    // A parent is only ever replaced by an ancestor with a lower number, so shortening a path needs no lock.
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

// Calls `function(column, y)` for the words of one row, and passes quickly over those that have no runs.
template <typename Function> struct WordsWithRuns {
    BitMask mask;
    Word empty;
    Function function;

    void operator()(int /*run*/, int y) const
    {
        const Word* words = &mask.at(0, y);
        const Word* end = words + mask.columns();
        for (const Word* word = words;
             (word = std::find_if(word, end, [this](Word bits) { return bits != empty; })) != end; ++word)
            function(static_cast<int>(word - words), y);
    }
};

// Calls `function(column, y)` at least for each word that has runs.
template <PassRunner Runner, typename Function>
void forEachWord(const Runner& runner, const Components& parts, Function function)
{
    if constexpr (Runner::isGpu)
        runner.forEach(parts.mask.grid(), function);
    else
        runner.template forEachRun<maxFrameSide>(
            {divideRoundingUp(parts.mask.size.width, 8), parts.mask.size.height},
            WordsWithRuns<Function>{parts.mask, parts.emptyWord(), function});
}

// Adds the runs of one word to their blobs' boxes, areas and moments.
template <bool IsShared> struct MeasuredWord {
    Components parts;

    KERNELCAM_HOST_DEVICE void operator()(int column, int y) const
    {
        parts.forEachRun(column, y, [&](int node, Word run) {
            const int root = parts.rootOf(node);
            Blob& blob = parts.blobs[root];
            const int length = bitCount(run);
            const int left = column * wordBits + bitCount(lowestBit(run) - 1);
            if constexpr (IsShared) {
                sharedMin(blob.first.x, left);
                sharedMin(blob.first.y, y);
                sharedMax(blob.last.x, left + length - 1);
                sharedMax(blob.last.y, y);
            } else {
                blob.first = {lesser(blob.first.x, left), lesser(blob.first.y, y)};
                blob.last = {greater(blob.last.x, left + length - 1), greater(blob.last.y, y)};
            }
            add(blob.area, length);
            if (parts.moments != nullptr) {
                add(parts.moments[root].x, static_cast<SharedSum>(length * (2 * left + length - 1) / 2));
                add(parts.moments[root].y, static_cast<SharedSum>(length) * y);
                const int end = y * maxFrameSide + left + length - 1;
                if constexpr (IsShared)
                    sharedMax(parts.moments[root].lastPixel, end);
                else
                    parts.moments[root].lastPixel = end;
            }
        });
    }

    template <typename T> KERNELCAM_HOST_DEVICE static void add(T& sum, T value)
    {
        if constexpr (IsShared)
            sharedAdd(sum, value);
        else
            sum += value;
    }
};

template <PassRunner Runner> class Labeller {
public:
    Components label(const Runner& runner, BitMask mask, bool ofSetPixels,
                     Measures measures = Measures::Nothing)
    {
        const std::size_t nodes = mask.byteCount() / sizeof(Word) * Components::mostRunsInAWord;
        links_.resize(2 * nodes * sizeof(int));
        if (measures != Measures::Nothing)
            blobs_.resize(nodes * sizeof(Blob));
        if (measures == Measures::BoxesAndMoments)
            moments_.resize(nodes * sizeof(Moments));
        auto* links = links_.template as<int>();
        const Components parts{mask,
                               ofSetPixels,
                               links,
                               links + nodes,
                               measures != Measures::Nothing ? blobs_.template as<Blob>() : nullptr,
                               measures == Measures::BoxesAndMoments ? moments_.template as<Moments>()
                                                                     : nullptr};
        forEachWord(runner, parts, [=] KERNELCAM_SHARED(int column, int y) {
            parts.forEachRun(column, y, [&](int node, Word) {
                parts.parents[node] = node;
                parts.marks[node] = 0;
                if (parts.blobs != nullptr)
                    parts.blobs[node] = {{maxFrameSide, maxFrameSide}, {0, 0}, 0};
                if (parts.moments != nullptr)
                    parts.moments[node] = {};
            });
        });
        forEachWord(runner, parts,
                    [=] KERNELCAM_SHARED(int column, int y) { parts.joinLeftAndUp(column, y); });
        if (measures == Measures::Nothing)
            return parts;
        // On a CPU, atomics would cost far more time than the other cores could save.
        if constexpr (Runner::isGpu) {
            runner.forEach(mask.grid(), MeasuredWord<true>{parts});
        } else {
            runner.forEachInOrder({1, mask.size.height},
                                  WordsWithRuns<MeasuredWord<false>>{mask, parts.emptyWord(), {parts}});
        }
        return parts;
    }

private:
    typename Runner::Buffer links_;
    typename Runner::Buffer blobs_;
    typename Runner::Buffer moments_;
};

// Draws a frame of that width just outside a blob's box. Threads: any.
KERNELCAM_HOST_DEVICE void outline(BitMask ink, const Blob& blob, int pen)
{
    const auto [left, top] = blob.first;
    const auto [right, bottom] = blob.last;
    ink.fill({left - pen, top - pen}, {right + pen, top - 1});
    ink.fill({left - pen, bottom + 1}, {right + pen, bottom + pen});
    ink.fill({left - pen, top}, {left - 1, bottom});
    ink.fill({right + 1, top}, {right + pen, bottom});
}

// Marks each component that has a pixel of `seeds(column, y)`.
template <PassRunner Runner, typename Seeds>
void markSeeded(const Runner& runner, Components parts, Seeds seeds)
{
    forEachWord(runner, parts, [=] KERNELCAM_SHARED(int column, int y) {
        const Word seeded = seeds(column, y);
        if (seeded == 0)
            return;
        parts.forEachRun(column, y, [&](int node, Word run) {
            if ((run & seeded) != 0)
                sharedStore(parts.marks[parts.rootOf(node)], 1);
        });
    });
}

// Inverts, in the mask itself, each component for which `flips(root)` is true.
template <PassRunner Runner, typename Flips>
void flipComponents(const Runner& runner, Components parts, Flips flips)
{
    forEachWord(runner, parts, [=] KERNELCAM_SHARED(int column, int y) {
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
