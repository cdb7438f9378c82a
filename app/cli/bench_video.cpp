#include "cli/bench_video.h"

#include "chain/preset_store.h"
#include "cli/commands.h"
#include "engine/engine.h"
#include "source/mode.h"
#include "source/source_spec.h"

#include <QTemporaryDir>
#include <ctime>

namespace kernelcam {
namespace {

struct Spent {
    double wallUs = 0;
    double processorUs = 0;

    void on(const std::function<void()>& work)
    {
        const auto start = SteadyClock::now();
        const std::clock_t ticks = std::clock();
        work();
        wallUs += 1000 * millisecondsSince(start);
        processorUs += 1e6 * static_cast<double>(std::clock() - ticks) / CLOCKS_PER_SEC;
    }
};

void process(std::vector<std::string> words)
{
    words.insert(words.begin(), "process");
    if (const std::optional<CommandLine> line = parseCommandLine(std::move(words)))
        runProcess(*line);
}

BenchResults timeOn(const std::string& file, const std::string& table, const EngineOptions& options)
{
    const bool isGpu = options.backend == Backend::Cuda;
    const SourceContext context{.use = {.gpu = isGpu ? std::optional(options.gpu) : std::nullopt}};
    Engine engine(options);
    Spent decoding;
    Size size;
    double frames = 0;
    decoding.on([&] {
        for (const auto source = openerFor(resolveSource(file))(context);
             const std::optional<Frame> frame = source->read(); ++frames)
            size = frame->image.layout.size();
    });

    // Frames are decoded in batches, so that the decoder's threads are idle while the chain is timed.
    Spent filtering;
    const ChainViews wanted{builtInPreset("people").chain, {"people.table"}};
    std::vector<Frame> batch;
    for (const auto source = openerFor(resolveSource(file))(context); true; batch.clear()) {
        for (std::optional<Frame> frame; batch.size() < 60 && (frame = source->read());)
            batch.push_back(*frame);
        if (batch.empty())
            break;
        filtering.on([&] {
            for (const Frame& frame : batch)
                engine.process({.frame = frame.image, .wanted = wanted, .time = frame.time});
        });
    }
    Spent whole;
    whole.on([&] {
        process({file, "--preset=people", "--table", table, "--overwrite",
                 isGpu ? "--backend=cuda" : "--backend=cpu", "--gpu", std::to_string(options.gpu)});
    });

    BenchResults results;
    for (const auto& [part, spent] :
         {std::pair{"decoder", decoding}, {"chain", filtering}, {"process", whole}}) {
        const double us = (isGpu ? spent.wallUs : spent.processorUs) / frames;
        results.push_back(
            {size, std::string(isGpu ? "cuda-" : "cpu-") + part, us, us, spent.wallUs / frames});
    }
    return results;
}

} // namespace

Workload videoWorkload()
{
    return {.name = "video",
            .title = "",
            .chain = {},
            .views = {},
            .scene = "scene:motion",
            .makePeer = {},
            .peerIsOracle = false};
}

BenchResults raceVideo(Size size, const RaceTerms& terms)
{
    const QTemporaryDir folder;
    const std::string file =
        terms.footage.empty() ? folder.filePath("clip.mp4").toStdString() : terms.footage;
    const std::string table = folder.filePath("table.csv").toStdString();
    if (terms.footage.empty())
        process({std::string(videoWorkload().scene), "--mode", formatMode({size}), "--frames=600",
                 "--views=source", "--backend=cpu", "-o", file});
    BenchResults results =
        terms.gpu ? timeOn(file, table, {.backend = Backend::Cuda, .gpu = terms.gpu->index}) : BenchResults();
    if (!terms.gpuOnly)
        std::ranges::copy(timeOn(file, table, {.backend = Backend::Cpu}), std::back_inserter(results));
    return results;
}

} // namespace kernelcam
