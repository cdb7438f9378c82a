// These functions of the C interface read a result: its views, its tables and its times.
#include "base/text.h"
#include "bindings/c/handles.h"

using namespace kernelcam;

namespace {

template <typename Item> const Item* itemAt(const std::vector<Item>& items, int index)
{
    return index >= 0 && index < std::ssize(items) ? &items[index] : nullptr;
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
