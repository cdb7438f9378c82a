#include "kernelcam.h"

#include "core/text.h"
#include "engine/engine.h"
#include "engine/preset_store.h"
#include "filters/flow/flow.h"
#include "filters/registry.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

using namespace kernelcam;

struct kernelcam_engine {
    explicit kernelcam_engine(EngineOptions options) : engine(std::move(options)) {}

    Engine engine;
    Settings settings;
    Views views = defaultViews();
    ImagePool pool;
    std::vector<std::pair<ImageView, std::weak_ptr<HostBuffer>>> lent;
    std::string lastValue;
};

struct kernelcam_frame {
    Image image;
};

struct kernelcam_result {
    Output output;
};

namespace {

// Of a fixed size, so that a failure to allocate can be reported too.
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
              KERNELCAM_VECTORS == static_cast<int>(PixelFormat::Vectors));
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

// With its buffer if it is the whole of a frame that was lent.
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

const View& findPlane(std::string_view name)
{
    return lowerCase(trimmed(name)) == flowVectorsView.name ? flowVectorsView : findView(name);
}

Views parsePlanes(std::string_view names)
{
    Views views;
    for (const std::string_view name : split(names, ','))
        addMissing(views, {&findPlane(name)});
    return views;
}

template <typename Item> const Item* itemAt(const std::vector<Item>& items, int index)
{
    return index >= 0 && index < std::ssize(items) ? &items[index] : nullptr;
}

// Every name and title is a whole literal, and so ends in a zero.
const char* literal(std::string_view text)
{
    return text.data(); // NOLINT(bugprone-suspicious-stringview-data-usage)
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
        const Param& param = findParam(required(key, "key"));
        required(engine, "engine")
            ->settings.apply(Assignments{{&param, parseValue(param, required(value, "value"))}});
    });
}

kernelcam_status kernelcam_get(kernelcam_engine* engine, const char* key, const char** value)
{
    return guarded([&] {
        *required(value, "value") = nullptr;
        const Param& param = findParam(required(key, "key"));
        required(engine, "engine");
        engine->lastValue = engine->settings.text(param);
        *value = engine->lastValue.c_str();
    });
}

kernelcam_status kernelcam_load_preset(kernelcam_engine* engine, const char* name_or_path)
{
    return guarded([&] {
        const Preset preset = presetFromFileOrName(required(name_or_path, "name_or_path"));
        required(engine, "engine")->settings.apply(preset.assignments);
        if (!preset.views.empty())
            engine->views = preset.views;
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

kernelcam_status kernelcam_process(kernelcam_engine* engine, const kernelcam_image* image, const char* views,
                                   int continuity, kernelcam_result** result)
{
    return guarded([&] {
        *required(result, "result") = nullptr;
        const Image frame = imageOf(*required(image, "image"), *required(engine, "engine"));
        if (continuity < KERNELCAM_NEXT || continuity > KERNELCAM_FRESH)
            throw UsageError(fmt::format(
                "The continuity cannot be {}. Give KERNELCAM_NEXT or one of its like.", continuity));
        Output output = engine->engine.process(frame, engine->settings,
                                               views == nullptr ? engine->views : parsePlanes(views),
                                               static_cast<Continuity>(continuity));
        for (const Readout& readout : output.report.readouts) {
            if (readout.isRefusal)
                throw Error(readout.text);
        }
        for (ViewImage& made : output.views) {
            if (made.image.buffer == frame.buffer) // The caller will fill that frame again.
                made.image = engine->pool.copyOf(frame);
        }
        *result = new kernelcam_result{std::move(output)};
    });
}

void kernelcam_release_result(kernelcam_result* result)
{
    delete result;
}

const char* kernelcam_view_name(const kernelcam_result* result, int index)
{
    const ViewImage* made = result == nullptr ? nullptr : itemAt(result->output.views, index);
    return made == nullptr ? nullptr : literal(made->view->name);
}

kernelcam_status kernelcam_view(const kernelcam_result* result, const char* name, kernelcam_image* image)
{
    return guarded([&] {
        *required(image, "image") = {};
        const Image* made = required(result, "result")->output.find(findPlane(required(name, "name")));
        if (made == nullptr)
            throw UsageError(
                fmt::format("The result has no view {}. Ask for it when processing.", inQuotes(name)));
        *image = describe(*made);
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
    return pass == nullptr ? nullptr : literal(pass->name);
}
