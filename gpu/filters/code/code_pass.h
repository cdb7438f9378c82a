#pragma once

#include "filters/code/code.h"
#include "filters/code/kernel_file.h"
#include "filters/code/kernel_host.h"
#include "filters/convert/convert_pass.h"

namespace kernelcam {

// Each engine has an `Exchange`, which is the place where it and the worker leave pictures for each other.
template <PassRunner Runner, typename Exchange> class CodePass final : public Pass {
public:
    void run(const Job& job) override
    {
        if (const std::size_t needed =
                roundUp(std::size_t{3} * job.size.width * job.size.height, picturesOffset);
            !host_ || host_->pictureBytes() < needed) {
            host_.reset();
            host_ = std::make_unique<KernelHost>(exchange_.open(needed));
        }
        const std::shared_ptr<const KernelFile> file = parseKernel(job.settings.text(codeText));
        if (host_->prepare(job, *file)) {
            for (std::size_t i = 0; i < file->inputs.size(); ++i)
                exchange_.put(job, *host_, 1 + i,
                              converted<Runner>(job, job.inputs[i], file->inputs[i], converted_));
            exchange_.flush(job);
            host_->launch(job, *file);
        }

        const Layout layout{job.size.width, job.size.height, file->output};
        const Size bytes{layout.rowBytes(0), layout.height};
        if (host_->hasPicture(layout)) {
            const Plane packed{exchange_.result(job, *host_, layout), bytes.width};
            Runner(job).paint(bytes, job.output(),
                              [=] KERNELCAM_SHARED(int x, int y) { return packed.row(y)[x]; });
        } else {
            Runner(job).paint(bytes, job.output(), [] KERNELCAM_SHARED(int, int) { return std::uint8_t{0}; });
        }
    }

    void report(const Job& job, Report& report) override { host_->report(job, report); }

private:
    typename Runner::Buffer converted_;
    Exchange exchange_;
    // This is declared last, so that the worker is ended before its memory is freed.
    std::unique_ptr<KernelHost> host_;
};

// Gives the largest difference among a pixel's channels. A grey picture counts as the same in all three.
struct PixelDifference {
    Plane one;
    Plane other;
    int oneIsColour;
    int otherIsColour;

    KERNELCAM_HOST_DEVICE int operator()(int x, int y) const
    {
        int largest = 0;
        for (int channel = 0; channel < 3; ++channel) {
            const int difference = one.row(y)[x + oneIsColour * (2 * x + channel)] -
                                   other.row(y)[x + otherIsColour * (2 * x + channel)];
            largest = greater(largest, greater(difference, -difference));
        }
        return largest;
    }
};

template <PassRunner Runner> class CodeCheckPass final : public Pass {
public:
    void run(const Job& job) override
    {
        const Runner runner(job);
        const PixelDifference difference{job.input(), job.input(1), job.inputIsColour() ? 1 : 0,
                                         job.inputs[1].layout.format == PixelFormat::Bgr ? 1 : 0};
        counts_.resize(sizeof(LevelCounts));
        runner.countLevels(job.size, counts_.template as<LevelCounts>(),
                           [=] KERNELCAM_SHARED(int x, int y) { return std::array{difference(x, y)}; });
        runner.paint(job.size, job.output(), [=] KERNELCAM_SHARED(int x, int y) {
            const int level = difference(x, y);
            return static_cast<std::uint8_t>(level == 0 ? 0 : lesser(80 + 4 * level, 255));
        });
    }

    void report(const Job& job, Report& report) override
    {
        const LevelCounts counts = Runner(job).read(counts_.template as<LevelCounts>());
        report.readings.insert(report.readings.begin(),
                               {&differingPixels, 1.0 * job.size.width * job.size.height - counts[0]});
        for (int level = levelCount - 1; level > 0; --level) {
            if (counts[level] > 0) {
                report.readings.insert(report.readings.begin() + 1, {&largestDifference, 1.0 * level});
                return;
            }
        }
    }

private:
    typename Runner::Buffer counts_;
};

} // namespace kernelcam
