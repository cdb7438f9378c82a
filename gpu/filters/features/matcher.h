#pragma once

#include "filters/features/extractor.h"
#include "filters/features/ransac.h"

namespace kernelcam {

struct MatchTerms {
    Size referenceSize;
    int most; // Each of the two sets has room for this many points.
    int ratioPercent;
    int fewestInliers;
};

struct Matched {
    const Match* matches; // There is one match for each place in the frame's set.
    const Finding* finding;
};

// Finds the reference among a frame's points. The result is in the engine's memory, and is valid until the
// next call.
template <PassRunner Runner> class Matcher {
public:
    Matched match(const Runner& runner, const FeatureSet& reference, const FeatureSet& frame,
                  const MatchTerms& terms)
    {
        const int most = terms.most;
        constexpr int length = Runner::isGpu ? 32 : 8192;
        const NeighbourSearch<length> search{reference, frame,
                                             resizedTo<std::uint8_t>(distances_, most * most), most,
                                             resizedTo<Neighbours>(neighbours_, most)};
        runner.clear(search.neighbours, most * sizeof(Neighbours));
        runner.template forEachRun<length>(
            {most, most}, [=] KERNELCAM_SHARED(int run, int point) { search.findNearest(run, point); });
        runner.template forEachRun<length>(
            {most, most}, [=] KERNELCAM_SHARED(int run, int point) { search.findRival(run, point); });
        auto* matches = resizedTo<Match>(matches_, most);
        auto* keys = resizedTo<std::uint32_t>(keys_, most);
        runner.forEach({most, 1}, RatioTest{reference, frame, search.neighbours, terms.referenceSize,
                                            terms.ratioPercent, matches, keys});

        // The corners are the middles of the reference's corner pixels.
        const auto [width, height] = terms.referenceSize;
        const auto longer = static_cast<float>(std::max(width, height));
        const Vector halfSize{static_cast<float>(width - 1) / longer,
                              static_cast<float>(height - 1) / longer};
        auto* finding = resizedTo<Finding>(finding_, 1);
        auto* guesses = resizedTo<Homography>(guesses_, Guess::count);
        runner.clear(finding, sizeof(Finding));
        runner.forEach({32, Guess::count / 32},
                       Guess{matches, ranking_.rank(runner, keys, most, Guess::mostMatches), halfSize,
                             guesses, finding});

        Refinement step{matches, most, guesses, 0, resizedTo<Refinement::Sums>(sums_, Refinement::parts + 1),
                        finding};
        for (const float tolerance : {5.0F, 5.0F, 3.0F, 3.0F, 3.0F}) {
            step.tolerance = tolerance;
            runner.forEach({Refinement::parts, 1},
                           [=] KERNELCAM_SHARED(int part, int) { step.sumPart(part); });
            runner.forEach({Refinement::sumCount, 1},
                           [=] KERNELCAM_SHARED(int entry, int) { step.sumParts(entry); });
            runner.forEach({1, 1}, [=] KERNELCAM_SHARED(int, int) { step.solve(); });
            step.guess = nullptr;
        }
        const Verdict verdict{matches, halfSize, terms.fewestInliers, finding};
        runner.forEach({most, 1}, [=] KERNELCAM_SHARED(int index, int) { verdict.count(index); });
        runner.forEach({1, 1}, [=] KERNELCAM_SHARED(int, int) { verdict.decide(); });
        return {matches, finding};
    }

private:
    using Buffer = typename Runner::Buffer;
    Buffer distances_;
    Buffer neighbours_;
    Buffer matches_;
    Buffer keys_;
    Buffer guesses_;
    Buffer sums_;
    Buffer finding_;
    Ranking<Runner> ranking_;
};

} // namespace kernelcam
