#pragma once

#include "filters/resize/resize.h"
#include "filters/resize/shrinker.h"

namespace kernelcam {

// Names the two pixels along one axis that a pixel of a larger picture lies between.
struct LinearTap {
    static constexpr int unit = 2048;

    int first;
    int second;
    int secondWeight;

    static LinearTap of(int index, int from, int to)
    {
        const auto place = static_cast<float>((index + 0.5) * (1 / (1.0 * to / from)) - 0.5);
        const auto first = static_cast<int>(std::floor(place));
        return {clamped(first, 0, from - 1), clamped(first + 1, 0, from - 1),
                static_cast<int>(std::lrint((place - static_cast<float>(first)) * unit))};
    }
};

// The fixed-point steps are those of OpenCV's INTER_LINEAR.
template <typename Pixel> struct EnlargedPixel {
    Plane picture;
    const LinearTap* columns;
    const LinearTap* rows;

    KERNELCAM_HOST_DEVICE Pixel operator()(int x, int y) const
    {
        constexpr int channels = sizeof(Pixel);
        const LinearTap across = columns[x];
        const LinearTap down = rows[y];
        return pixelOf<Pixel>([&](int channel) {
            const auto weighted = [&](int row, int weight) {
                const std::uint8_t* bytes = picture.row(row) + channel;
                const int sum = bytes[channels * across.first] * (LinearTap::unit - across.secondWeight) +
                                bytes[channels * across.second] * across.secondWeight;
                return (sum >> 4) * weight >> 16;
            };
            return static_cast<std::uint8_t>((weighted(down.first, LinearTap::unit - down.secondWeight) +
                                              weighted(down.second, down.secondWeight) + 2) >>
                                             2);
        });
    }
};

template <PassRunner Runner> class ResizePass final : public Pass {
public:
    void run(const Job& job) override
    {
        refusal_ = refusalToResize(job.settings, job.inputs[0].layout.size());
        if (job.inputIsColour())
            resize<Colour>(job);
        else
            resize<std::uint8_t>(job);
    }

    void report(const Job& /*job*/, Report& report) override
    {
        if (!refusal_.empty())
            report.status = StepStatus::refused(refusal_);
    }

    // If one side shrinks and the other grows, the shrinking comes first.
    template <typename Pixel> void resize(const Job& job)
    {
        const Runner runner(job);
        const Size from = job.inputs[0].layout.size();
        const Size shrunk{lesser(from.width, job.size.width), lesser(from.height, job.size.height)};
        Plane picture = job.input();
        if (!refusal_.empty()) {
            runner.paint(job.size, job.output(), [] KERNELCAM_SHARED(int, int) { return Pixel{}; });
            return;
        }
        if (shrunk == job.size) {
            runner.paint(shrunk, job.output(),
                         shrinker_.template painter<Pixel>(runner, picture, from, shrunk));
            return;
        }
        if (shrunk != from) {
            const Plane between = between_.plane(shrunk, job.inputs[0].layout.format);
            runner.paint(shrunk, {between}, shrinker_.template painter<Pixel>(runner, picture, from, shrunk));
            picture = between;
        }
        const LinearTap* columns = tapsFor(runner, shrunk, job.size);
        runner.paint(job.size, job.output(),
                     EnlargedPixel<Pixel>{picture, columns, columns + job.size.width});
    }

private:
    // The rows' taps follow the columns'.
    const LinearTap* tapsFor(const Runner& runner, Size from, Size to)
    {
        if (std::exchange(tappedSizes_, {from, to}) != std::pair(from, to)) {
            std::vector<LinearTap> both;
            both.reserve(to.width + to.height);
            for (int x = 0; x < to.width; ++x)
                both.push_back(LinearTap::of(x, from.width, to.width));
            for (int y = 0; y < to.height; ++y)
                both.push_back(LinearTap::of(y, from.height, to.height));
            taps_.resize(both.size() * sizeof(LinearTap));
            runner.copy(taps_.template as<void>(), both.data(), both.size() * sizeof(LinearTap));
        }
        return taps_.template as<LinearTap>();
    }

    std::string refusal_;
    Shrinker<Runner> shrinker_;
    typename Runner::Buffer between_;
    typename Runner::Buffer taps_;
    std::pair<Size, Size> tappedSizes_;
};

KERNELCAM_GPU_PASS(ResizePass)

} // namespace kernelcam
