#pragma once

#include "core/pictures.h"
#include "core/runner.h"
#include "filters/picture/picture.h"
#include "filters/resize/resizer.h"

namespace kernelcam {

template <PassRunner Runner> class PicturePass final : public Pass {
public:
    void run(const Job& job) override
    {
        const Runner runner(job);
        const SharedPicture picture =
            job.pictures != nullptr ? job.pictures->find(job.settings.text(pictureFile)) : nullptr;
        const bool isNew = std::exchange(picture_, picture) != picture;
        const Size bytes{3 * job.size.width, job.size.height};
        if (hasPixels()) {
            // The pixels cross the bus, and are scaled, only when something changes.
            const Plane kept = kept_.plane(job.size, PixelFormat::Bgr);
            if (std::exchange(keptSize_, job.size) != job.size || isNew)
                keep(runner, picture->bgr, kept);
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

    // An image that has the view's size already comes through this unchanged.
    void keep(const Runner& runner, const ImageView& pixels, Plane kept)
    {
        given_.resize(byteSpanOf(pixels));
        runner.copy(given_.template as<void>(), pixels.planes[0].data, byteSpanOf(pixels));
        const Size whole = pixels.layout.size();
        const Size part{clamped(whole.height * keptSize_.width / keptSize_.height, 1, whole.width),
                        clamped(whole.width * keptSize_.height / keptSize_.width, 1, whole.height)};
        const Plane given{given_.template as<std::uint8_t>(), pixels.planes[0].pitch};
        const Plane middle{given.row((whole.height - part.height) / 2) + 3 * ((whole.width - part.width) / 2),
                           given.pitch};
        resizer_.template resize<Colour>(runner, middle, part, {kept}, keptSize_);
    }

    SharedPicture picture_;
    Size keptSize_;
    typename Runner::Buffer given_;
    typename Runner::Buffer kept_;
    Resizer<Runner> resizer_;
};

KERNELCAM_GPU_PASS(PicturePass)

} // namespace kernelcam
