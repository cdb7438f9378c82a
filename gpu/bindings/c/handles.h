#pragma once

#include "kernelcam.h"

#include "base/error.h"
#include "bindings/c/tensors.h"
#include "core/pictures.h"
#include "engine/engine.h"
#include "user_code/code_trust.h"

#include <fmt/format.h>

// These are what the C interface's handles point to.
struct kernelcam_engine {
    explicit kernelcam_engine(kernelcam::EngineOptions options) : gpu(options.gpu), engine(std::move(options))
    {
        trust.allowAll();
        if (engine.status().onGpu)
            callersGpu = kernelcam::makeCallersGpu(gpu);
    }

    int gpu;
    std::shared_ptr<kernelcam::CallersGpu>
        callersGpu; // This is null on the CPU, which refuses frames in device memory.
    kernelcam::Engine engine;
    kernelcam::Chain chain;
    kernelcam::Views presetViews;
    kernelcam::Pictures pictures;
    kernelcam::CodeTrust trust; // Code that is not allowed never gets into the chain.
    bool allowsCode = false;
    kernelcam::ImagePool pool;
    std::vector<std::pair<kernelcam::ImageView, std::weak_ptr<kernelcam::HostBuffer>>> lent;
    std::string lastValue;
    std::optional<double> lastTime;
    std::optional<double> nextTime;
};

struct kernelcam_frame {
    kernelcam::Image image;
};

struct kernelcam_result {
    struct DescribedTable {
        std::string step;
        const kernelcam::Table* table;
        std::vector<const char*> names{};
        std::vector<std::uint8_t> isWhole{};
    };

    kernelcam::Output output;
    kernelcam::Chain chain;
    std::vector<DescribedTable> tables;
    int gpu;
    CUstream_st* stream;
    std::shared_ptr<kernelcam::CallersGpu> callersGpu;
};

// These check and convert what crosses that interface.
namespace kernelcam {

// Keeps the message for kernelcam_last_error(), and returns the status.
kernelcam_status fail(kernelcam_status status, std::string_view message);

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

Layout layoutOf(int width, int height, int format);
kernelcam_image describe(const ImageView& view);

// Wraps the caller's image. If that is the whole of a frame that we lent, the result also holds its buffer.
Image imageOf(const kernelcam_image& given, const kernelcam_engine& engine);

// The caller will fill its frame again, and may write into any view, so no two of them can share memory.
void separate(std::vector<ViewImage>& views, const Image& frame, const ImagePool& pool);

// The text must be a whole string literal, because C needs the zero at its end.
const char* literal(std::string_view text);

} // namespace kernelcam
