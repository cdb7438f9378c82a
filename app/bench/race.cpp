#include "bench/race.h"

#include "common/mat.h"
#include "engine/engine.h"
#include "filters/ingest/ingest.h"
#include "source/source_spec.h"

#include <fmt/format.h>
#include <opencv2/imgproc.hpp>

namespace kernelcam {
namespace {

constexpr int rounds = 10;
constexpr int framesARound = 10;
constexpr double patienceMs = 5000; // A contender that needs no continuity stops after this much.

struct Lap {
    double ms;
    double wallMs;
    cv::Mat answer{};
    std::shared_ptr<void> owner{}; // Of the answer's pixels.
};

struct Contender {
    std::string name;
    std::function<Lap(const Image&)> run;
    Lap last{};
    std::vector<double> us{};
    std::vector<double> wallUs{};
    double spentMs = 0;
};

// A source's frames as BGR of one size, over and over.
class Footage {
public:
    Footage(const std::string& name, Size size) : size_(size)
    {
        const bool isScene = resolveSource(name).kind == SourceKind::Scene;
        source_ = openerFor(resolveSource(name, isScene ? Mode{size} : Mode{}))({});
    }

    std::vector<Image> take(int count)
    {
        std::vector<Image> frames(count);
        for (Image& image : frames) {
            std::optional<Frame> frame = source_->read();
            if (!frame) {
                source_->seek(0);
                frame = source_->read();
            }
            if (!frame)
                throw Error(fmt::format("'{}' gave no picture. Time another source.", source_->info().name));
            image = pool_.acquire({size_.width, size_.height, PixelFormat::Bgr});
            cv::resize(asMat(converter_.process(frame->image, {}, {&sourceView}).views[0].image),
                       asMat(image), {size_.width, size_.height});
        }
        return frames;
    }

private:
    Size size_;
    std::unique_ptr<Source> source_;
    Engine converter_{{.backend = Backend::Cpu}};
    ImagePool pool_;
};

double percentile(std::vector<double> samples, std::size_t percent)
{
    std::ranges::sort(samples);
    return samples[(samples.size() - 1) * percent / 100];
}

Contender engineContender(const std::string& name, const EngineOptions& options, const Workload& workload)
{
    return {name, [engine = std::make_shared<Engine>(options), &workload](const Image& frame) {
                const Output output = engine->process(frame, workload.settings, workload.views);
                for (const Readout& readout : output.report.readouts) {
                    if (readout.isRefusal)
                        throw Error(readout.text);
                }
                const Image& answer = output.views.back().image;
                return Lap{output.timings.gpuMs.value_or(output.timings.wallMs), output.timings.wallMs,
                           asMat(answer), answer.buffer};
            }};
}

// The edge chain moves three bytes a pixel each way, and so does this, at the launch size that suits it.
Contender linkFloor(const GpuInfo& gpu, Size size)
{
    const Layout layout{size.width, size.height, PixelFormat::Bgr};
    const std::size_t bytes = std::size_t{3} * size.width * size.height;
    const auto copy = [gpu, bytes, target = ImagePool().acquire(layout)](const Image& frame, int blocks) {
        return timeMappedCopy(gpu, frame, target, bytes, blocks);
    };
    const Image sample = ImagePool().acquire(layout);
    std::map<double, int> blocksByTime;
    for (const int blocks : {8, 16, 24, 32, 48, 64, 96, 128, 256, 1024}) {
        std::vector<double> samples(15);
        std::ranges::generate(samples, [&] { return copy(sample, blocks); });
        blocksByTime[percentile(samples, 50)] = blocks;
    }
    return {"link-floor", [copy, best = blocksByTime.begin()->second](const Image& frame) {
                const double ms = copy(frame, best);
                return Lap{ms, ms};
            }};
}

std::vector<Contender> contendersFor(const Workload& workload, Size size, const std::optional<GpuInfo>& gpu)
{
    std::vector<Contender> contenders;
    if (gpu) {
        for (const auto& [name, memory] : {std::pair{"cuda-zero-copy", MemoryMode::ZeroCopy},
                                           {"cuda-copy", MemoryMode::Copy},
                                           {"cuda-resident", MemoryMode::Resident}}) {
            if (memory != MemoryMode::ZeroCopy || gpu->mapsHostMemory)
                contenders.push_back(engineContender(
                    name, {.backend = Backend::Cuda, .memory = memory, .gpu = gpu->index}, workload));
        }
        if (gpu->mapsHostMemory && workload.name == "edges")
            contenders.push_back(linkFloor(*gpu, size));
    }
    contenders.push_back(engineContender("cpu", {.backend = Backend::Cpu}, workload));
    if (workload.makePeer != nullptr) {
        contenders.push_back({"opencv", [peer = workload.makePeer()](const Image& frame) {
                                  const auto start = Clock::now();
                                  const cv::Mat answer = peer(asMat(frame));
                                  const double ms = millisecondsSince(start);
                                  return Lap{ms, ms, answer};
                              }});
    }
    return contenders;
}

void checkAnswers(const Workload& workload, const std::vector<Contender>& contenders)
{
    const bool byPeer = workload.peerIsOracle && workload.makePeer != nullptr;
    const Contender& oracle = *std::ranges::find(contenders, byPeer ? "opencv" : "cpu", &Contender::name);
    for (const Contender& contender : contenders) {
        const cv::Mat& answer = contender.last.answer;
        if (&contender == &oracle)
            return;
        if (!answer.empty() && !(cv::norm(answer, oracle.last.answer, cv::NORM_L1) <=
                                 workload.tolerance * static_cast<double>(answer.total())))
            throw Error(fmt::format("In the {} workload, {} differs from {}. Please report this.",
                                    workload.name, contender.name, oracle.name));
    }
}

} // namespace

std::vector<BenchResult> race(const Workload& workload, const std::string& source, Size size,
                              const std::optional<GpuInfo>& gpu)
{
    Footage footage(source.empty() ? std::string(workload.scene) : source, size);
    std::vector<Contender> contenders = contendersFor(workload, size, gpu);
    for (int left = workload.untimedFrames; left > 0; left -= framesARound) {
        for (const Image& frame : footage.take(std::min(left, framesARound))) {
            for (Contender& contender : contenders)
                contender.last = contender.run(frame);
        }
    }
    checkAnswers(workload, contenders);

    const bool learns = workload.untimedFrames > framesARound;
    for (int round = 0; round < rounds; ++round) {
        const std::vector<Image> frames = footage.take(framesARound);
        for (Contender& contender : contenders) {
            contender.last = {};
            for (const Image& frame : frames) {
                if (!learns && contender.spentMs > patienceMs)
                    break;
                const Lap lap = contender.run(frame);
                contender.spentMs += lap.wallMs;
                contender.us.push_back(1000 * lap.ms);
                contender.wallUs.push_back(1000 * lap.wallMs);
            }
        }
    }
    std::vector<BenchResult> results;
    results.reserve(contenders.size());
    for (const Contender& contender : contenders)
        results.push_back({contender.name, percentile(contender.us, 50), percentile(contender.us, 99),
                           percentile(contender.wallUs, 50)});
    return results;
}

} // namespace kernelcam
