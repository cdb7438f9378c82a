#pragma once

#include "filters/masks/mask_editor.h"
#include "filters/motion/motion.h"

// These passes lay the mask over the source.
namespace kernelcam {

template <PassRunner Runner> class ForegroundPass final : public Pass {
public:
    void run(const Job& job) override
    {
        const Plane source = job.input();
        const Plane mask = job.input(1);
        Runner(job).paint(job.size, job.output(), [=] KERNELCAM_SHARED(int x, int y) {
            const Colour& colour = source.rowOf<Colour>(y)[x];
            return mixed({0, 0, 0}, colour, mask.row(y)[x] > shadowLevel ? 256 : 0);
        });
    }
};

template <PassRunner Runner> class OverlayPass final : public Pass {
public:
    void run(const Job& job) override
    {
        const Runner runner(job);
        const Plane source = job.input();
        const Plane mask = job.input(1);
        editor_.load(runner, mask, job.size);
        const Components parts = editor_.label(runner, Measures::Boxes);
        const auto boxes = BitMask::in(boxes_, job.size);
        runner.clear(boxes.words, boxes.byteCount());

        const int leastArea = job.settings.whole(overlayArea);
        const int pen = penWidth(job.size);
        runner.forEach(boxes.grid(), [=] KERNELCAM_SHARED(int column, int y) {
            parts.forEachRun(column, y, [&](int node, Word) {
                if (parts.parents[node] == node && parts.blobs[node].area >= leastArea)
                    outline(boxes, parts.blobs[node], pen);
            });
        });
        const Plane ink = ink_.plane(job.size, PixelFormat::Grey);
        unpackBits(runner, boxes, {ink});
        runner.paint(job.size, job.output(), [=] KERNELCAM_SHARED(int x, int y) {
            const Colour tinted =
                mixed(source.rowOf<Colour>(y)[x], {96, 32, 255}, mask.row(y)[x] > shadowLevel ? 128 : 0);
            return mixed(tinted, {64, 255, 96}, ink.row(y)[x] != 0 ? 256 : 0);
        });
    }

private:
    MaskEditor<Runner> editor_;
    typename Runner::Buffer boxes_;
    typename Runner::Buffer ink_;
};

KERNELCAM_GPU_PASS(ForegroundPass)
KERNELCAM_GPU_PASS(OverlayPass)

} // namespace kernelcam
