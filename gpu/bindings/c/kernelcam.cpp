#include "kernelcam.h"

#include "base/text.h"
#include "bindings/c/tensors.h"
#include "chain/preset_store.h"
#include "chain/workspaces.h"
#include "core/pictures.h"
#include "engine/engine.h"
#include "user_code/code_trust.h"
#include <cmath>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

using namespace kernelcam;

struct kernelcam_engine {
    explicit kernelcam_engine(EngineOptions options) : gpu(options.gpu), engine(std::move(options))
    {
        trust.allowAll();
        if (engine.status().onGpu)
            callersGpu = makeCallersGpu(gpu);
    }

    int gpu;
    std::shared_ptr<CallersGpu> callersGpu; // This is null on the CPU, which refuses frames in device memory.
    Engine engine;
    Chain chain;
    Views presetViews;
    Pictures pictures;
    CodeTrust trust; // Code that is not allowed never gets into the chain.
    bool allowsCode = false;
    ImagePool pool;
    std::vector<std::pair<ImageView, std::weak_ptr<HostBuffer>>> lent;
    std::string lastValue;
    std::optional<double> lastTime;
    std::optional<double> nextTime;
};

struct kernelcam_frame {
    Image image;
};

struct kernelcam_result {
    struct DescribedTable {
        std::string step;
        const Table* table;
        std::vector<const char*> names{};
        std::vector<std::uint8_t> isWhole{};
    };

    Output output;
    Chain chain;
    std::vector<DescribedTable> tables;
    int gpu;
    CUstream_st* stream;
    std::shared_ptr<CallersGpu> callersGpu;
};

namespace {

// This has a fixed size, so that even a failure to allocate memory can be reported.
thread_local std::array<char, 2048> lastError{};

kernelcam_status fail(kernelcam_status status, std::string_view message)
{
    lastError[message.copy(lastError.data(), lastError.size() - 1)] = '\0';
    return status;
}

template <typename Action> kernelcam_status guarded(Action action) noexcept
{
    try {
        action();
        return KERNELCAM_OK;
    } catch (const UsageError& error) {
        return fail(KERNELCAM_BAD_ARGUMENT, error.what());
    } catch (const std::bad_alloc&) {
        return fail(KERNELCAM_FAILED,
                    "There is not enough memory. Release some results, or use smaller frames.");
    } catch (const std::exception& error) {
        return fail(KERNELCAM_FAILED, error.what());
    } catch (...) {
        return fail(KERNELCAM_FAILED, "Something failed, and gave no reason.");
    }
}

template <typename T> T* required(T* pointer, std::string_view name)
{
    if (pointer == nullptr)
        throw UsageError(fmt::format("The argument `{}` is NULL.", name));
    return pointer;
}

template <typename Enum>
Enum chosen(const char* word, std::string_view what, const std::vector<std::string_view>& words)
{
    const auto found = word == nullptr ? words.begin() : std::ranges::find(words, lowerCase(word));
    if (found == words.end())
        throw UsageError(fmt::format("The {} cannot be {}. Give one of {}.", what, inQuotes(word),
                                     fmt::join(words, ", ")));
    return static_cast<Enum>(found - words.begin());
}

static_assert(KERNELCAM_BGR == static_cast<int>(PixelFormat::Bgr) &&
              KERNELCAM_INT == static_cast<int>(PixelFormat::Int));
static_assert(KERNELCAM_REPEAT == static_cast<int>(Continuity::Repeat) &&
              KERNELCAM_FRESH == static_cast<int>(Continuity::Fresh));

Layout layoutOf(int width, int height, int format)
{
    if (format < KERNELCAM_GREY || format > KERNELCAM_I420)
        throw UsageError(
            fmt::format("A frame cannot have the format {}. Give KERNELCAM_BGR or one of its like.", format));
    try {
        checkFrameSize({width, height}, "The frame");
    } catch (const Error& error) {
        throw UsageError(error.what());
    }
    return {width, height, static_cast<PixelFormat>(format)};
}

kernelcam_image describe(const ImageView& view)
{
    kernelcam_image image{
        view.layout.width, view.layout.height, static_cast<int>(view.layout.format), {}, {}};
    for (int plane = 0; plane < view.layout.planeCount(); ++plane) {
        image.planes[plane] = view.planes[plane].data;
        image.strides[plane] = view.planes[plane].pitch;
    }
    return image;
}

// Wraps the caller's image. If that is the whole of a frame that we lent, the result also holds its buffer.
Image imageOf(const kernelcam_image& given, const kernelcam_engine& engine)
{
    Image image{{layoutOf(given.width, given.height, given.format)}};
    for (int plane = 0; plane < image.layout.planeCount(); ++plane) {
        image.planes[plane] = {required(given.planes[plane], "image->planes"), given.strides[plane]};
        if (image.layout.rowCount(plane) > 1 &&
            std::abs(given.strides[plane]) < image.layout.rowBytes(plane)) {
            throw UsageError(fmt::format("The frame's stride is {} bytes, and each of its rows needs {}.",
                                         given.strides[plane], image.layout.rowBytes(plane)));
        }
    }
    const auto samePlane = [](Plane one, Plane other) {
        return one.data == other.data && one.pitch == other.pitch;
    };
    for (const auto& [view, buffer] : engine.lent) {
        if (view.layout == image.layout && std::ranges::equal(view.planes, image.planes, samePlane) &&
            !buffer.expired())
            image.buffer = buffer.lock();
    }
    return image;
}

Views viewsFor(const kernelcam_engine& engine, const char* typed)
{
    if (typed != nullptr && *typed == '\0' && !engine.chain.tables().empty())
        return {};
    if (typed != nullptr)
        return engine.chain.parseViews(typed, Chain::Allow::Vectors);
    const Views named = engine.chain.existing(engine.presetViews);
    return named.empty() ? usualViews(engine.chain) : named;
}

// The caller will fill its frame again, and may write into any view, so no two of them can share memory.
void separate(std::vector<ViewImage>& views, const Image& frame, const ImagePool& pool)
{
    std::vector<const HostBuffer*> taken{frame.buffer.get()};
    for (ViewImage& made : views) {
        if (contains(taken, made.image.buffer.get()))
            made.image = pool.copyOf(made.image);
        taken.push_back(made.image.buffer.get());
    }
}

template <typename Item> const Item* itemAt(const std::vector<Item>& items, int index)
{
    return index >= 0 && index < std::ssize(items) ? &items[index] : nullptr;
}

// The text must be a whole string literal, because C needs the zero at its end.
const char* literal(std::string_view text)
{
    return text.data(); // NOLINT(bugprone-suspicious-stringview-data-usage)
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

const Image& viewIn(const kernelcam_result& result, const char* name)
{
    const Image* made = result.output.find(result.chain.view(required(name, "name")).name());
    if (made == nullptr)
        throw UsageError(
            fmt::format("The result has no view {}. Ask for it when processing.", inQuotes(name)));
    return *made;
}

const Image& deviceViewIn(const kernelcam_result* result, const char* name)
{
    const Image& view = viewIn(*required(result, "result"), name);
    if (!view.isOnDevice)
        throw UsageError("This result is in host memory. Use kernelcam_view().");
    return view;
}

DLManagedTensor* handOver(const Image& view, const kernelcam_result& result, void* stream)
{
    if (view.isOnDevice && stream != result.stream && reinterpret_cast<std::intptr_t>(stream) != -1)
        orderCudaStreams(result.gpu, result.stream, static_cast<CUstream_st*>(stream));
    return tensorOfImage(view, result.gpu);
}

} // namespace

int kernelcam_api_version()
{
    return KERNELCAM_API_VERSION;
}

const char* kernelcam_version()
{
    return KERNELCAM_VERSION;
}

const char* kernelcam_last_error()
{
    return lastError.data();
}

kernelcam_status kernelcam_create(const char* backend, const char* memory, int gpu, kernelcam_engine** engine)
{
    return guarded([&] {
        *required(engine, "engine") = nullptr;
        *engine =
            new kernelcam_engine({.backend = chosen<Backend>(backend, "backend", {"auto", "cuda", "cpu"}),
                                  .memory = chosen<MemoryMode>(memory, "memory", {"zero-copy", "copy"}),
                                  .gpu = gpu});
    });
}

void kernelcam_destroy(kernelcam_engine* engine)
{
    delete engine;
}

const char* kernelcam_backend(const kernelcam_engine* engine)
{
    return engine == nullptr ? "" : literal(engine->engine.status().backendName());
}

const char* kernelcam_device(const kernelcam_engine* engine)
{
    return engine == nullptr ? "" : engine->engine.status().device.c_str();
}

const char* kernelcam_fallback_reason(const kernelcam_engine* engine)
{
    return engine == nullptr ? "" : engine->engine.status().fallbackReason.c_str();
}

kernelcam_status kernelcam_set(kernelcam_engine* engine, const char* key, const char* value)
{
    return guarded([&] {
        Chain& chain = required(engine, "engine")->chain;
        chain = withSetting(chain, required(key, "key"), required(value, "value"));
    });
}

kernelcam_status kernelcam_get(kernelcam_engine* engine, const char* key, const char** value)
{
    return guarded([&] {
        *required(value, "value") = nullptr;
        const Chain& chain = required(engine, "engine")->chain;
        engine->lastValue = chain.text(required(key, "key"));
        *value = engine->lastValue.c_str();
    });
}

kernelcam_status kernelcam_add(kernelcam_engine* engine, const char* name, const char* filter,
                               const char* input)
{
    return guarded([&] {
        Chain& chain = required(engine, "engine")->chain;
        const bool readsLast = input == nullptr && !chain.addedSteps().empty();
        chain = withEdit(chain, {.steps = {{.name = required(name, "name"),
                                            .filter = required(filter, "filter"),
                                            .input = input != nullptr ? input : "",
                                            .after = readsLast ? chain.steps().back().name : ""}}});
    });
}

kernelcam_status kernelcam_remove(kernelcam_engine* engine, const char* name)
{
    return guarded([&] {
        Chain& chain = required(engine, "engine")->chain;
        chain = withoutStep(chain, required(name, "name"));
    });
}

kernelcam_status kernelcam_load_preset(kernelcam_engine* engine, const char* name_or_path)
{
    return guarded([&] {
        const Preset preset = presetFromFileOrName(required(name_or_path, "name_or_path"));
        Chain& chain = required(engine, "engine")->chain;
        const Chain edited = withEdit(chain, preset.edit);
        for (const Step& step : edited.steps()) {
            const Step* before = chain.findStep(step.name);
            if (step.filter->code != nullptr && !engine->allowsCode &&
                !AllowedProgram::admit(step.code(), nullptr) &&
                (before == nullptr || before->code() != step.code()))
                throw UsageError(fmt::format("{} holds code in its step {}. If you trust it, allow code "
                                             "first, as with allow_code=True.",
                                             inQuotes(name_or_path), inQuotes(step.name)));
        }
        chain = edited;
        if (!preset.views.empty())
            engine->presetViews = preset.views;
    });
}

kernelcam_status kernelcam_allow_code(kernelcam_engine* engine, int allows)
{
    return guarded([&] { required(engine, "engine")->allowsCode = allows != 0; });
}

kernelcam_status kernelcam_set_picture(kernelcam_engine* engine, const char* key,
                                       const kernelcam_image* image)
{
    return guarded([&] {
        const Control control = required(engine, "engine")->chain.control(required(key, "key"));
        if (control.param->type != ParamType::Picture)
            throw UsageError(fmt::format("The key {} takes no image. It takes {}.", inQuotes(key),
                                         describeValues(*control.param)));
        const Image given = imageOf(*required(image, "image"), *engine);
        Output made = Engine({.backend = Backend::Cpu}).process(given, {}, {"source"});
        separate(made.views, given, engine->pool);
        const std::string name = "given:" + control.key;
        engine->chain = withSetting(engine->chain, control.key, name);
        engine->pictures.byName[name] = std::make_shared<Picture>(Picture{made.views.front().image});
    });
}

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

kernelcam_status kernelcam_view_dlpack(const kernelcam_result* result, const char* name, void* stream,
                                       void** tensor)
{
    return guarded([&] {
        *required(tensor, "tensor") = nullptr;
        const Image& view = deviceViewIn(result, name);
        *tensor = handOver(view, *result, stream);
    });
}

kernelcam_status kernelcam_copy_view_dlpack(const kernelcam_result* result, const char* name, void* stream,
                                            int to_host, void** tensor)
{
    return guarded([&] {
        *required(tensor, "tensor") = nullptr;
        const Image& view = deviceViewIn(result, name);
        const StridedImage strided{view.layout, view.planes[0].data, view.planes[0].pitch,
                                   view.layout.rowBytes(0) / view.layout.width, 1};
        CallersGpu& gpu = *result->callersGpu;
        *tensor = handOver(to_host != 0 ? gpu.hostCopy(view, result->stream)
                                        : gpu.packedCopy(strided, result->stream),
                           *result, stream);
    });
}

void kernelcam_release_result(kernelcam_result* result)
{
    delete result;
}

const char* kernelcam_view_name(const kernelcam_result* result, int index)
{
    const ViewImage* made = result == nullptr ? nullptr : itemAt(result->output.views, index);
    return made == nullptr ? nullptr : made->view.c_str();
}

kernelcam_status kernelcam_view(const kernelcam_result* result, const char* name, kernelcam_image* image)
{
    return guarded([&] {
        *required(image, "image") = {};
        *image = describe(viewIn(*required(result, "result"), name));
    });
}

const char* kernelcam_table_name(const kernelcam_result* result, int index)
{
    const auto* described = result == nullptr ? nullptr : itemAt(result->tables, index);
    return described == nullptr ? nullptr : described->step.c_str();
}

kernelcam_status kernelcam_get_table(const kernelcam_result* result, const char* name, kernelcam_table* table)
{
    return guarded([&] {
        *required(table, "table") = {};
        const std::string& step = required(result, "result")->chain.step(required(name, "name")).name;
        const auto found = std::ranges::find(result->tables, step, &kernelcam_result::DescribedTable::step);
        if (found == result->tables.end())
            throw UsageError(fmt::format(
                "The step {} has made no table. Name one such as a blobs step, which is not bypassed.",
                inQuotes(step)));
        *table = {static_cast<std::int32_t>(found->table->rowCount()),
                  static_cast<std::int32_t>(found->names.size()),
                  static_cast<std::int32_t>(found->table->omitted),
                  found->names.data(),
                  found->isWhole.data(),
                  found->table->values.data()};
    });
}

const char* kernelcam_table_word(const kernelcam_result* result, const char* name, int column, int index)
{
    const Table* table = result == nullptr || name == nullptr ? nullptr : result->output.tableOf(name);
    const bool isText = table != nullptr && column >= 0 && column < std::ssize(table->columns) &&
                        table->columns[column]->isText;
    const std::string* word = isText ? itemAt(table->words, index) : nullptr;
    return word == nullptr ? nullptr : word->c_str();
}

kernelcam_status kernelcam_get_settings(kernelcam_engine* engine, const char** text)
{
    return guarded([&] {
        kernelcam_engine& own = *required(engine, "engine");
        own.lastValue = formatPreset(own.chain, own.chain.existing(own.presetViews));
        *required(text, "text") = own.lastValue.c_str();
    });
}

kernelcam_status kernelcam_set_settings(kernelcam_engine* engine, const char* text)
{
    return guarded([&] {
        kernelcam_engine& own = *required(engine, "engine");
        const Preset preset = parsePreset(required(text, "text"), "The settings");
        own.chain = preset.chain;
        own.presetViews = preset.views;
        for (const Step& step : own.chain.steps())
            own.trust.allow(step.code());
    });
}

double kernelcam_wall_ms(const kernelcam_result* result)
{
    return result == nullptr ? -1 : result->output.timings.wallMs;
}

double kernelcam_gpu_ms(const kernelcam_result* result)
{
    return result == nullptr ? -1 : result->output.timings.gpuMs.value_or(-1);
}

const char* kernelcam_pass(const kernelcam_result* result, int index, double* ms)
{
    const PassTime* pass = result == nullptr ? nullptr : itemAt(result->output.timings.passes, index);
    if (pass != nullptr && ms != nullptr)
        *ms = pass->ms;
    return pass == nullptr ? nullptr : pass->name.c_str();
}
