// These functions of the C interface make an engine and edit its chain.
#include "base/text.h"
#include "bindings/c/handles.h"
#include "chain/preset_store.h"

#include <fmt/ranges.h>

using namespace kernelcam;

namespace {

template <typename Enum>
Enum chosen(const char* word, std::string_view what, const std::vector<std::string_view>& words)
{
    const auto found = word == nullptr ? words.begin() : std::ranges::find(words, lowerCase(word));
    if (found == words.end())
        throw UsageError(fmt::format("The {} cannot be {}. Give one of {}.", what, inQuotes(word),
                                     fmt::join(words, ", ")));
    return static_cast<Enum>(found - words.begin());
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
