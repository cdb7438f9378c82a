#pragma once

#include "core/image_view.h"

#include <string>
#include <vector>

namespace kernelcam {

inline constexpr int channelBlock = 16;
inline constexpr int mostChannels = 512;
inline constexpr int mostLayers = 200;

// A layer's values go pixel by pixel. Each pixel has `pitch` floats, which but for the input is a whole
// number of blocks. Those past its channels mean nothing.
struct LayerShape {
    int width = 0;
    int height = 0;
    int channels = 0;
    int pitch = 0;

    bool operator==(const LayerShape&) const = default;
    KERNELCAM_HOST_DEVICE int floats() const { return width * height * pitch; }
};

enum class LayerKind : std::uint8_t { Input, Convolution, Depthwise, Mean, Enlargement, Copy };
enum class Activation : std::uint8_t { None, Relu, HardSwish, Sigmoid };

// A layer does the work of its kind, applies its activation, multiplies each channel by its gate, and adds
// its residual. Those last three are operators of their own in the file, and cost almost nothing here.
struct Layer {
    LayerKind kind = LayerKind::Input;
    LayerShape in{};
    LayerShape out{};
    int input = -1; // These three are the numbers of earlier layers, or -1.
    int gate = -1;
    int residual = -1;
    Activation activation = Activation::None;
    int side = 1;
    int stride = 1;
    Point padding{};
    int weights =
        0; // These two are places in Network::weights. The weights go by tap, input and then output.
    int bias = 0;
};

// The first layer is the picture, as RGB from 0 to 1. The last has half its sides, and its four channels are
// the chances that each pixel of a 2x2 square is a person's.
struct Network {
    std::vector<Layer> layers;
    std::vector<float>
        weights; // These begin with a pixel of zeros, which stands for all that is outside a layer.

    // Returns where each layer's values begin, and then how many floats they all take. Memory is used again
    // as soon as it is free, which keeps it in the caches, except for that of the input and of the layer
    // `kept`.
    std::vector<int> places(int kept) const;

    std::string titleOf(int layer) const;
};

// Reads a TensorFlow Lite file. Throws Error, which begins with `name`.
Network readNetwork(std::string_view bytes, const std::string& name);

// Holds a layer, and its addresses on one engine.
struct LayerCall {
    Layer layer;
    const float* zeros;
    const float* in;
    const float* gate;
    const float* residual;
    float* out;
    std::uint64_t* startedAt; // The layer notes the time here, in nanoseconds. The last one's end comes next.
};

} // namespace kernelcam
