#include "bench/race.h"

#include "bench/footage.h"
#include "common/mat.h"
#include "source/jpeg.h"
#include "source/picture_files.h"

#include <fmt/format.h>

namespace kernelcam {
namespace {

constexpr int framesARound = 10;
constexpr double patienceMs = 3000; // A slow contender stops after this much time.

struct Lap {
    double ms;
    double wallMs;
    cv::Mat answer{};
    std::shared_ptr<void> owner{}; // This keeps the answer's pixels alive.
};

struct Contender {
    std::string name;
    std::function<Lap(const Image&)> run;
    Lap last{};
    std::vector<double> us{};
    std::vector<double> wallUs{};
    double spentMs = 0;

    bool isSpent() const { return spentMs > patienceMs; }

    void count(const Lap& lap)
    {
        spentMs += lap.wallMs;
        us.push_back(1000 * lap.ms);
        wallUs.push_back(1000 * lap.wallMs);
    }
};

double percentile(std::vector<double> samples, std::size_t percent)
{
    std::ranges::sort(samples);
    return samples[(samples.size() - 1) * percent / 100];
}

Contender engineContender(const std::string& name, const EngineOptions& options, const Workload& workload)
{
    Pictures pictures;
    PictureFiles().addTo(pictures, workload.chain);
    return {name, [engine = std::make_shared<Engine>(options), &workload, pictures,
                   time = 0.0](const Image& frame) mutable {
                const Output output = engine->process({.frame = frame,
                                                       .wanted = {workload.chain, workload.views},
                                                       .time = time += 1.0 / 30,
                                                       .pictures = &pictures});
                if (const StepReport* refused = output.firstRefusal())
                    throw Error(refused->status.reason);
                const double ms = workload.timedStep.empty()
                                      ? output.timings.gpuMs.value_or(output.timings.wallMs)
                                      : output.reportOf(workload.timedStep)->ms;
                if (output.views.empty())
                    return Lap{ms, output.timings.wallMs, answerIn(*output.steps.back().table)};
                const Image& answer = output.views.back().image;
                return Lap{ms, output.timings.wallMs, asMat(answer), answer.buffer};
            }};
}

// The GPU leaves the BGR on the device. The CPU engine decodes with libjpeg.
Contender decoder(const std::string& name, const EngineOptions& options)
{
    return {name, [engine = std::make_shared<Engine>(options), pool = ImagePool()](const Image& frame) {
                const auto start = SteadyClock::now();
                const Image decoded =
                    engine->status().onGpu && engine->decode(frame) ? frame : decodeJpeg(frame, pool);
                const double ms = millisecondsSince(start);
                const Image answer = engine->process(decoded, {}, {"source"}).views.front().image;
                return Lap{ms, ms, asMat(answer), answer.buffer};
            }};
}

// The edge chain moves three bytes a pixel each way, and detection moves them one way. This does the same and
// nothing else, at the launch size that suits it.
Contender linkFloor(const GpuInfo& gpu, Size size, Floor floor)
{
    const Layout layout{size.width, size.height, PixelFormat::Bgr};
    const std::size_t bytes = std::size_t{3} * size.width * size.height;
    const auto copy = [gpu, bytes, target = floor == Floor::Copying ? ImagePool().acquire(layout) : Image()](
                          const Image& frame, int blocks) {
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

Contender deviceFloor(const GpuInfo& gpu, Size size, std::size_t channels)
{
    return {"device-floor", [=](const Image&) {
                const double ms = timeDeviceCopy(gpu, channels * size.width * size.height);
                return Lap{ms, ms};
            }};
}

Contender peerContender(const Workload& workload)
{
    return {"opencv",
            [&workload, peer = workload.makePeer(),
             engine = std::make_shared<Engine>(EngineOptions{.backend = Backend::Cpu})](const Image& frame) {
                const Image input = workload.timedStep.empty()
                                        ? frame
                                        : engine
                                              ->process(frame, workload.chain,
                                                        {workload.chain.step(workload.timedStep).mainInput()})
                                              .views.front()
                                              .image;
                const auto start = SteadyClock::now();
                const cv::Mat answer = peer(input);
                const double ms = millisecondsSince(start);
                return Lap{ms, ms, answer};
            }};
}

std::vector<Contender> contendersFor(const Workload& workload, Size size, const RaceTerms& terms)
{
    const std::optional<GpuInfo>& gpu = terms.gpu;
    std::vector<Contender> contenders;
    if (workload.onlyDecodes) {
        if (gpu)
            contenders.push_back(decoder("cuda-zero-copy", {.backend = Backend::Cuda, .gpu = gpu->index}));
        contenders.push_back(decoder("cpu", {.backend = Backend::Cpu}));
        return contenders;
    }
    if (gpu && !workload.timedStep.empty()) {
        contenders.push_back(engineContender(
            "cuda-resident", {.backend = Backend::Cuda, .memory = MemoryMode::Resident, .gpu = gpu->index},
            workload));
        contenders.push_back(deviceFloor(*gpu, size, workload.name.ends_with("/grey") ? 1 : 3));
    } else if (gpu) {
        for (const auto& [name, memory] : {std::pair{"cuda-zero-copy", MemoryMode::ZeroCopy},
                                           {"cuda-copy", MemoryMode::Copy},
                                           {"cuda-resident", MemoryMode::Resident}}) {
            if (memory != MemoryMode::ZeroCopy || gpu->mapsHostMemory)
                contenders.push_back(engineContender(
                    name, {.backend = Backend::Cuda, .memory = memory, .gpu = gpu->index}, workload));
        }
        if (gpu->mapsHostMemory && workload.floor != Floor::None)
            contenders.push_back(linkFloor(*gpu, size, workload.floor));
        if (workload.floor == Floor::Copying)
            contenders.push_back(deviceFloor(*gpu, size, 3));
    }
    contenders.push_back(engineContender("cpu", {.backend = Backend::Cpu}, workload));
    if (workload.makePeer && !terms.gpuOnly)
        contenders.push_back(peerContender(workload));
    return contenders;
}

void checkAnswers(const Workload& workload, const std::vector<Contender>& contenders)
{
    const bool byPeer = workload.peerIsOracle && contenders.back().name == "opencv";
    const Contender& oracle = *std::ranges::find(contenders, byPeer ? "opencv" : "cpu", &Contender::name);
    for (const Contender& contender : contenders) {
        const cv::Mat& answer = contender.last.answer;
        if (&contender == &oracle)
            return;
        if (!answer.empty() && !workload.accepts(answer, oracle.last.answer))
            throw Error(fmt::format("In the {} workload, {} differs from {}. Please report this.",
                                    workload.name, contender.name, oracle.name));
    }
}

} // namespace

BenchResults race(const Workload& workload, Size size, const RaceTerms& terms)
{
    if (workload.format != PixelFormat::Bgr && (size.width % 2 != 0 || size.height % 2 != 0))
        throw UsageError(fmt::format("The workload {} needs even sides, as OpenCV does. Give another size.",
                                     workload.name));
    BenchFootage footage(terms.footage.empty() ? std::string(workload.scene) : terms.footage,
                         {size.width, size.height, workload.format});
    std::vector<Contender> contenders = contendersFor(workload, size, terms);
    const auto take = [&](int count) {
        std::vector<Image> frames = footage.take(count);
        if (workload.onlyDecodes)
            std::ranges::transform(frames, frames.begin(), encodeAsWebcam);
        return frames;
    };

    for (int left = workload.keepsAModel ? terms.learningFrames : 2; left > 0; left -= framesARound) {
        for (const Image& frame : take(std::min(left, framesARound))) {
            for (Contender& contender : contenders)
                contender.last = contender.run(frame);
        }
    }
    checkAnswers(workload, contenders);
    if (terms.gpuOnly)
        contenders.pop_back();

    for (Contender& contender : contenders) {
        // A contender that takes seconds over a frame is not warmed up.
        if (const Lap lap = std::exchange(contender.last, {}); lap.wallMs > patienceMs)
            contender.count(lap);
    }
    const int rounds = workload.timedStep.empty() ? 10 : 2; // There are about a hundred of the latter.
    for (int round = 0; round < rounds && !std::ranges::all_of(contenders, &Contender::isSpent); ++round) {
        const std::vector<Image> frames = take(framesARound);
        // The contenders take turns at going first, because the first finds the frames still in the CPU's
        // cache.
        for (std::size_t place = 0; place < contenders.size(); ++place) {
            Contender& contender = contenders[(place + round) % contenders.size()];
            for (auto frame = frames.begin(); frame != frames.end() && !contender.isSpent(); ++frame)
                contender.count(contender.run(*frame));
        }
    }

    BenchResults results;
    results.reserve(contenders.size());
    for (const Contender& contender : contenders)
        results.push_back({size, contender.name, percentile(contender.us, 50), percentile(contender.us, 99),
                           percentile(contender.wallUs, 50)});
    return results;
}

} // namespace kernelcam
