// These functions of the C interface take frames and process them.
#include "base/lists.h"
#include "bindings/c/handles.h"
#include "chain/workspaces.h"

#include <cmath>
#include <utility>

using namespace kernelcam;

namespace {

Views viewsFor(const kernelcam_engine& engine, const char* typed)
{
    if (typed != nullptr && *typed == '\0' && !engine.chain.tables().empty())
        return {};
    if (typed != nullptr)
        return engine.chain.parseViews(typed, Chain::Allow::Vectors);
    const Views named = engine.chain.existing(engine.presetViews);
    return named.empty() ? usualViews(engine.chain) : named;
}

std::vector<kernelcam_result::DescribedTable> tablesIn(const Output& output)
{
    std::vector<kernelcam_result::DescribedTable> tables;
    for (const StepReport& report : output.steps) {
        if (!report.table)
            continue;
        tables.push_back({report.step, report.table.get()});
        for (const TableColumn* column : report.table->columns) {
            tables.back().names.push_back(literal(column->name));
            tables.back().isWhole.push_back(column->decimals == 0 ? 1 : 0);
        }
    }
    return tables;
}

double timeOfNextFrame(kernelcam_engine& engine, int continuity)
{
    const double usual =
        engine.lastTime ? *engine.lastTime + (continuity == KERNELCAM_REPEAT ? 0 : 1.0 / 30) : 0;
    return engine.lastTime.emplace(std::exchange(engine.nextTime, std::nullopt).value_or(usual));
}

kernelcam_result* process(kernelcam_engine& engine, const Image& frame, const char* views, int continuity,
                          CUstream_st* stream)
{
    if (continuity < KERNELCAM_NEXT || continuity > KERNELCAM_FRESH)
        throw UsageError(
            fmt::format("The continuity cannot be {}. Give KERNELCAM_NEXT or one of its like.", continuity));
    Views wanted = viewsFor(engine, views);
    addMissing(wanted, engine.chain.tables());
    Output output = engine.engine.process({.frame = frame,
                                           .wanted = {engine.chain, std::move(wanted)},
                                           .continuity = static_cast<Continuity>(continuity),
                                           .time = timeOfNextFrame(engine, continuity),
                                           .trust = &engine.trust,
                                           .callersStream = stream,
                                           .pictures = &engine.pictures});
    if (const StepReport* refused = output.firstRefusal())
        throw Error(refused->status.reason);
    if (!frame.isOnDevice)
        separate(output.views, frame, engine.pool);
    auto tables = tablesIn(output);
    return new kernelcam_result{std::move(output), engine.chain, std::move(tables),
                                engine.gpu,        stream,       engine.callersGpu};
}

kernelcam_result* processOnDevice(kernelcam_engine& engine, const Image& frame, const char* views,
                                  int continuity, CUstream_st* stream)
{
    std::unique_ptr<kernelcam_result> result;
    try {
        result.reset(process(engine, frame, views, continuity, stream));
    } catch (const Error&) {
        if (engine.callersGpu)
            engine.callersGpu->noteInUse(frame, stream); // Some of the work may have been queued.
        throw;
    }
    engine.callersGpu->noteInUse(frame, stream);
    return result.release();
}

} // namespace

kernelcam_status kernelcam_lend_frame(kernelcam_engine* engine, int width, int height, int format,
                                      kernelcam_frame** frame, kernelcam_image* image)
{
    return guarded([&] {
        *required(frame, "frame") = nullptr;
        const Image pixels = required(engine, "engine")->pool.acquire(layoutOf(width, height, format));
        *required(image, "image") = describe(pixels);
        std::erase_if(engine->lent, [](const auto& entry) { return entry.second.expired(); });
        engine->lent.emplace_back(pixels, pixels.buffer);
        *frame = new kernelcam_frame{pixels};
    });
}

void kernelcam_release_frame(kernelcam_frame* frame)
{
    delete frame;
}

kernelcam_status kernelcam_set_time(kernelcam_engine* engine, double seconds)
{
    return guarded([&] {
        if (!std::isfinite(seconds))
            throw UsageError("A frame's time must be a finite number of seconds.");
        required(engine, "engine")->nextTime = seconds;
    });
}

kernelcam_status kernelcam_process(kernelcam_engine* engine, const kernelcam_image* image, const char* views,
                                   int continuity, kernelcam_result** result)
{
    return guarded([&] {
        *required(result, "result") = nullptr;
        const Image frame = imageOf(*required(image, "image"), *required(engine, "engine"));
        *result = process(*engine, frame, views, continuity, nullptr);
    });
}

kernelcam_status kernelcam_process_on_device(kernelcam_engine* engine, const kernelcam_image* image,
                                             const char* views, int continuity, void* stream,
                                             kernelcam_result** result)
{
    return guarded([&] {
        *required(result, "result") = nullptr;
        const Image frame{imageOf(*required(image, "image"), *required(engine, "engine")), nullptr, nullptr,
                          true};
        if (std::ranges::any_of(frame.planes, [](Plane plane) { return plane.pitch < 0; }))
            throw UsageError("A frame on the device cannot have a negative stride.");
        *result = processOnDevice(*engine, frame, views, continuity, static_cast<CUstream_st*>(stream));
    });
}

kernelcam_status kernelcam_process_dlpack(kernelcam_engine* engine, const void* tensor, const char* views,
                                          int continuity, void* stream, kernelcam_result** result)
{
    return guarded([&] {
        *required(result, "result") = nullptr;
        const StridedImage given = imageOfTensor(*static_cast<const DLTensor*>(required(tensor, "tensor")));
        const Layout layout =
            layoutOf(given.layout.width, given.layout.height, static_cast<int>(given.layout.format));
        auto* const queue = static_cast<CUstream_st*>(stream);
        const bool hasWholeRows = given.byteStride == 1 && given.pixelStride == given.pixelBytes() &&
                                  given.rowStride >= layout.rowBytes(0);
        CallersGpu* gpu = required(engine, "engine")->callersGpu.get();
        const Image frame =
            hasWholeRows || gpu == nullptr
                ? Image{{layout, {Plane{given.data, given.rowStride}}}, nullptr, nullptr, true}
                : gpu->packedCopy(given, queue);
        *result = processOnDevice(*engine, frame, views, continuity, queue);
    });
}

kernelcam_status kernelcam_frames_in_use(kernelcam_engine* engine, int most, int* count)
{
    return guarded([&] {
        *required(count, "count") = 0;
        if (required(engine, "engine")->callersGpu)
            *count = engine->callersGpu->framesInUse(std::max(most, 0));
    });
}
