#include "bench/edge_bench.h"

#include "common/mat.h"
#include "core/error.h"
#include "engine/engine.h"
#include "filters/registry.h"
#include "source/scene/harbour.h"

#include <fmt/core.h>
#include <opencv2/imgproc.hpp>

namespace kernelcam {
namespace {

constexpr int rounds = 10;
constexpr int warmUps = 2;
constexpr int samplesARound = 10;

struct Contender {
    std::string name;
    std::function<double(const Image&)> milliseconds;
    std::vector<double> samples{};
};

// The same chain as an OpenCV user would write it, with its buffers kept between frames.
class OpenCvChain {
public:
    const std::array<cv::Mat, 3>& run(const Image& frame)
    {
        const cv::Matx<float, 5, 5> kernel{2,  4, 5, 4, 2,  4, 9, 12, 9, 4, 5, 12, 15,
                                           12, 5, 4, 9, 12, 9, 4, 2,  4, 5, 4, 2};
        auto& [grey, blurred, sobel] = views_;
        cv::cvtColor(asMat(frame), grey, cv::COLOR_BGR2GRAY);
        cv::filter2D(grey, blurred, -1, kernel / 159.0F);
        cv::Sobel(blurred, gx_, CV_32F, 1, 0);
        cv::Sobel(blurred, gy_, CV_32F, 0, 1);
        cv::magnitude(gx_, gy_, length_);
        length_.convertTo(sobel, CV_8U);
        return views_;
    }

private:
    std::array<cv::Mat, 3> views_;
    cv::Mat gx_;
    cv::Mat gy_;
    cv::Mat length_;
};

Contender engineContender(const std::string& name, const EngineOptions& options, const Image& sample)
{
    const auto engine = std::make_shared<Engine>(options);
    const Views views = parseViews("grey,blurred,sobel");
    const Output output = engine->process(sample, {}, views);
    const std::array<cv::Mat, 3> expected = OpenCvChain().run(sample);
    for (std::size_t i = 0; i < views.size(); ++i) {
        if (!samePixels(output.views[i].image, asImageView(expected[i])))
            throw Error(fmt::format("The {} engine's {} view differs from OpenCV's. Please report this.",
                                    name, views[i]->name));
    }
    return {name, [engine, views](const Image& frame) {
                const Timings timings = engine->process(frame, {}, views).timings;
                return timings.gpuMs.value_or(timings.wallMs);
            }};
}

double percentile(std::vector<double> samples, std::size_t percent)
{
    std::ranges::sort(samples);
    return samples[(samples.size() - 1) * percent / 100];
}

// The chain moves three bytes a pixel each way, and so does this, at the launch size that suits it.
Contender linkFloor(const GpuInfo& gpu, const Image& sample)
{
    const std::size_t bytes = std::size_t{3} * sample.layout.width * sample.layout.height;
    const auto copy = [gpu, bytes, target = ImagePool().acquire(sample.layout)](const Image& frame,
                                                                                int blocks) {
        return timeMappedCopy(gpu, frame, target, bytes, blocks);
    };
    std::map<double, int> blocksByTime;
    for (const int blocks : {8, 16, 24, 32, 48, 64, 96, 128, 256, 1024}) {
        std::vector<double> samples(15);
        std::ranges::generate(samples, [&] { return copy(sample, blocks); });
        blocksByTime[percentile(samples, 50)] = blocks;
    }
    return {"link-floor",
            [copy, best = blocksByTime.begin()->second](const Image& frame) { return copy(frame, best); }};
}

std::vector<Contender> contendersFor(const Image& sample, const std::optional<GpuInfo>& gpu)
{
    std::vector<Contender> contenders;
    if (gpu) {
        for (const auto& [name, memory] : {std::pair{"cuda-zero-copy", MemoryMode::ZeroCopy},
                                           {"cuda-copy", MemoryMode::Copy},
                                           {"cuda-resident", MemoryMode::Resident}}) {
            if (memory != MemoryMode::ZeroCopy || gpu->mapsHostMemory)
                contenders.push_back(engineContender(
                    name, {.backend = Backend::Cuda, .memory = memory, .gpu = gpu->index}, sample));
        }
        if (gpu->mapsHostMemory)
            contenders.push_back(linkFloor(*gpu, sample));
    }
    contenders.push_back(engineContender("cpu", {.backend = Backend::Cpu}, sample));
    contenders.push_back({"opencv", [chain = OpenCvChain()](const Image& frame) mutable {
                              const auto start = Clock::now();
                              chain.run(frame);
                              return millisecondsSince(start);
                          }});
    return contenders;
}

} // namespace

std::vector<BenchResult> benchEdges(Size size, const std::optional<GpuInfo>& gpu)
{
    const Harbour scene({size.width, size.height});
    std::array<Image, 2> frames;
    for (std::int64_t number = 0; Image & frame : frames) {
        frame = ImagePool().acquire({size.width, size.height, PixelFormat::Bgr});
        scene.draw(100 * number++, asMat(frame));
    }

    std::vector<Contender> contenders = contendersFor(frames[0], gpu);
    for (int round = 0; round < rounds; ++round) {
        for (Contender& contender : contenders) {
            for (int run = 0; run < warmUps + samplesARound; ++run) {
                const double ms = contender.milliseconds(frames[run % frames.size()]);
                if (run >= warmUps)
                    contender.samples.push_back(1000 * ms);
            }
        }
    }
    std::vector<BenchResult> results;
    results.reserve(contenders.size());
    for (const Contender& contender : contenders)
        results.push_back(
            {contender.name, percentile(contender.samples, 50), percentile(contender.samples, 99)});
    return results;
}

} // namespace kernelcam
