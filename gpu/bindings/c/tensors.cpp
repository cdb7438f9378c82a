#include "bindings/c/tensors.h"
#include "base/error.h"
#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <span>

namespace kernelcam {

StridedImage imageOfTensor(const DLTensor& tensor)
{
    if (tensor.device.device_type != kDLCUDA && tensor.device.device_type != kDLCUDAManaged)
        throw UsageError("The tensor is not on an NVIDIA GPU.");
    if (tensor.dtype.code != kDLUInt || tensor.dtype.bits != 8 || tensor.dtype.lanes != 1)
        throw UsageError("A frame must be of uint8, and this tensor is not. Convert it to 0..255.");
    const std::span shape(tensor.shape, std::max(tensor.ndim, 0));
    const std::int64_t channels = shape.size() == 2 ? 1 : shape.size() == 3 ? shape[2] : 0;
    if (channels != 1 && channels != 3)
        throw UsageError(
            fmt::format("A frame's shape must be (height, width) or (height, width, 3), not ({}).",
                        fmt::join(shape, ", ")));

    // An axis of one element may have any stride, so it is given the one that a packed tensor has.
    const auto stride = [&](std::size_t axis, std::int64_t packed) {
        return tensor.strides == nullptr || axis >= shape.size() || shape[axis] == 1 ? packed
                                                                                     : tensor.strides[axis];
    };
    const auto side = [&](std::size_t axis) {
        return static_cast<int>(std::min<std::int64_t>(shape[axis], 1 << 30));
    };
    return {{side(1), side(0), channels == 3 ? PixelFormat::Bgr : PixelFormat::Grey},
            static_cast<std::uint8_t*>(tensor.data) + tensor.byte_offset,
            stride(0, side(1) * channels),
            stride(1, channels),
            stride(2, 1)};
}

DLManagedTensor* tensorOfImage(const Image& image, int gpu)
{
    struct Shared {
        std::shared_ptr<void> memory;
        std::array<std::int64_t, 3> shape;
        std::array<std::int64_t, 3> strides;
        DLManagedTensor tensor{{nullptr, {kDLCUDA, 0}, 0, {}, nullptr, nullptr, 0}, nullptr, nullptr};
    };
    const Layout& layout = image.layout;
    const std::uint8_t bytes = layout.format >= PixelFormat::Vectors ? 4 : 1;
    const int channels = layout.rowBytes(0) / layout.width / bytes;
    auto* shared = new Shared{image.isOnDevice ? image.deviceMemory : image.buffer,
                              {layout.height, layout.width, channels},
                              {image.planes[0].pitch / bytes, channels, 1}};
    shared->tensor = {{image.planes[0].data,
                       image.isOnDevice ? DLDevice{kDLCUDA, gpu} : DLDevice{kDLCPU, 0},
                       channels == 1 ? 2 : 3,
                       {static_cast<std::uint8_t>(bytes == 1                          ? kDLUInt
                                                  : layout.format == PixelFormat::Int ? kDLInt
                                                                                      : kDLFloat),
                        static_cast<std::uint8_t>(8 * bytes), 1},
                       shared->shape.data(),
                       shared->strides.data(),
                       0},
                      shared,
                      [](DLManagedTensor* tensor) { delete static_cast<Shared*>(tensor->manager_ctx); }};
    return &shared->tensor;
}

} // namespace kernelcam
