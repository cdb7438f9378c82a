#pragma once

#include "core/pictures.h"
#include "core/runner.h"
#include "filters/picture/picture.h"

namespace kernelcam {

template <PassRunner Runner> class PicturePass final : public Pass {
public:
    void run(const Job& job) override
    {
        const Runner runner(job);
        const SharedPicture picture =
            job.pictures != nullptr ? job.pictures->find(job.settings.text(pictureFile)) : nullptr;
        // The pixels cross the bus only when they change.
        if (picture != picture_ && picture && picture->bgr) {
            const ImageView& pixels = picture->bgr;
            memory_.resize(byteSpanOf(pixels));
            runner.copy(memory_.template as<void>(), pixels.planes[0].data, byteSpanOf(pixels));
        }
        picture_ = picture;

        const Size bytes{3 * job.size.width, job.size.height};
        if (hasPixels()) {
            const Plane kept{memory_.template as<std::uint8_t>(), picture->bgr.planes[0].pitch};
            runner.paint(bytes, job.output(), [=] KERNELCAM_SHARED(int x, int y) { return kept.row(y)[x]; });
        } else {
            runner.paint(bytes, job.output(), [] KERNELCAM_SHARED(int, int) { return std::uint8_t{0}; });
        }
    }

    void report(const Job& job, Report& report) override
    {
        if (picture_ && !hasPixels())
            report.status = StepStatus::refused(picture_->problem);
        else if (job.settings.text(pictureFile).empty())
            report.status = StepStatus::refused("A picture step has no image. Set its file to one.");
        else if (!picture_)
            report.status = StepStatus::refused("A picture step's file has no pixels. The library reads no "
                                                "image files, so give them with set_picture.");
    }

private:
    bool hasPixels() const { return picture_ && picture_->bgr; }

    SharedPicture picture_;
    typename Runner::Buffer memory_;
};

KERNELCAM_GPU_PASS(PicturePass)

} // namespace kernelcam
