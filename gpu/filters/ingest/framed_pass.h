#pragma once

#include "filters/convert/convert_pass.h"
#include "filters/ingest/ingest.h"
#include "filters/resize/shrinker.h"

namespace kernelcam {

// Crops and shrinks what `Upright` makes, which is the pass that reads the frame and turns it.
template <PassRunner Runner, typename Upright> class FramedPass final : public Pass {
public:
    void run(const Job& job) override
    {
        const auto framing = Framing::from(job.settings, job.inputs[0].layout.size());
        if (framing.scaled == framing.upright) {
            upright_.run(job);
            return;
        }
        Plane whole = whole_.plane(framing.upright, PixelFormat::Bgr);
        const Job::Output onlySource{&sourceView, {whole}};
        Job reading = job;
        reading.size = framing.upright;
        reading.outputs = {&onlySource, 1};
        upright_.run(reading);
        whole.data = whole.row(framing.first.y) + 3 * framing.first.x;

        const Runner runner(job);
        Target source = job.output(sourceView);
        const Target grey = job.output(greyView);
        if (grey && !source.work)
            source.work = framed_.plane(job.size, PixelFormat::Bgr);
        if (framing.scaled == framing.cropped)
            runner.paint({3 * job.size.width, job.size.height}, source,
                         [=] KERNELCAM_SHARED(int x, int y) { return whole.row(y)[x]; });
        else
            shrinker_.template shrink<Colour>(runner, whole, framing.cropped, source, framing.scaled);
        if (grey)
            paintGrey(runner, job.size, grey, source.work);
    }

private:
    Upright upright_;
    typename Runner::Buffer whole_;
    typename Runner::Buffer framed_;
    Shrinker<Runner> shrinker_;
};

} // namespace kernelcam
