#pragma once

#include "core/pictures.h"
#include "filters/features/drawing.h"
#include "filters/features/features.h"

namespace kernelcam {

inline constexpr Quantity inliersFound{"{:.0f} inliers"};
inline constexpr Quantity referenceNotFound{"not found"};
inline constexpr Quantity referenceNotChosen{"no reference yet"};

template <PassRunner Runner> class MatchPass final : public Pass {
public:
    void run(const Job& job) override
    {
        const Runner runner(job);
        const int most = job.settings.whole(matchCount);
        learnReference(job, most);
        const FeatureSet points = extractor_.extract(runner, job.inputs[0], most);
        Matched matched{};
        if (hasReference()) {
            matched = matcher_.match(runner, referencePoints_, points,
                                     {reference_.layout.size(), most,
                                      static_cast<int>(std::lround(100 * job.settings.number(matchRatio))),
                                      job.settings.whole(matchInliers)});
            runner.copy(resizedTo<Finding>(finding_, 1), matched.finding, sizeof(Finding));
        }
        if (const Target target = job.output(matchView))
            drawing_.drawOutline(job, target, matched.finding);
        if (const Target target = job.output(matchPointsView))
            drawing_.drawPoints(job, target, points, most);
        if (const Target target = job.output(matchPairsView); target && hasReference())
            drawing_.drawPairs(job, target, reference_, matched, most);
        else if (target)
            drawing_.drawOutline(job, target, nullptr);
    }

    void report(const Job& job, Report& report) override
    {
        const Finding finding = hasReference() ? *finding_.template as<Finding>() : Finding{};
        Table table{matchColumns};
        if (finding.isFound != 0) {
            table.values.push_back(finding.inliers);
            for (const Vector corner : finding.corners) {
                table.values.push_back(corner.x);
                table.values.push_back(corner.y);
            }
        }
        report.table = std::make_shared<Table>(std::move(table));

        // Somebody who is watching may be about to choose a reference. A script never will.
        const bool isUnchosen = job.settings.text(matchReference).empty();
        if (picture_ && !hasReference())
            report.status = StepStatus::refused(picture_->problem);
        else if (!picture_ && (!isUnchosen || job.urgency == Urgency::None))
            report.status = StepStatus::refused(
                isUnchosen ? "A match step has nothing to look for. Set its reference to an image."
                           : "A match step's reference has no pixels. The library reads no image "
                             "files, so give them with set_picture.");
        else if (job.wantsReadings)
            report.readings.push_back({isUnchosen             ? &referenceNotChosen
                                       : finding.isFound != 0 ? &inliersFound
                                                              : &referenceNotFound,
                                       1.0 * finding.isFound * finding.inliers});
    }

private:
    bool hasReference() const { return picture_ && picture_->bgr; }

    // A reference may be larger than the frame. Its levels that are larger could never be matched, so they
    // are skipped.
    void learnReference(const Job& job, int most)
    {
        const SharedPicture picture =
            job.pictures != nullptr ? job.pictures->find(job.settings.text(matchReference)) : nullptr;
        const std::pair terms(most, std::max(job.size.width, job.size.height));
        if (picture == picture_ && terms == learntFor_)
            return;
        picture_.reset();
        if (picture && picture->bgr) {
            const Runner runner(job);
            const ImageView& pixels = picture->bgr;
            reference_ = movedTo(
                pixels, resizedTo<std::uint8_t>(referenceMemory_, static_cast<int>(byteSpanOf(pixels))));
            runner.copy(reference_.planes[0].data, pixels.planes[0].data, byteSpanOf(pixels));
            referencePoints_ = referenceExtractor_.extract(runner, reference_, most, terms.second);
        }
        picture_ = picture;
        learntFor_ = terms;
    }

    SharedPicture picture_;
    std::pair<int, int> learntFor_;
    typename Runner::Buffer referenceMemory_;
    ImageView reference_{};
    FeatureExtractor<Runner> referenceExtractor_;
    FeatureSet referencePoints_{};
    FeatureExtractor<Runner> extractor_;
    Matcher<Runner> matcher_;
    FeatureDrawing<Runner> drawing_;
    typename Runner::ResultBuffer finding_;
};

KERNELCAM_GPU_PASS(MatchPass)

} // namespace kernelcam
