#include "base/error.h"
#include "base/text.h"
#include "filters/person/network.h"
#include "tflite_generated.h"

#include <fmt/format.h>

#include <cmath>
#include <cstring>
#include <map>

namespace kernelcam {
namespace {

float floatOfHalf(unsigned bits)
{
    const int exponent = static_cast<int>(bits >> 10 & 31);
    const auto fraction = static_cast<float>(bits & 1023);
    const float size = exponent == 31  ? INFINITY
                       : exponent == 0 ? std::ldexp(fraction, -24)
                                       : std::ldexp(1024 + fraction, exponent - 25);
    return (bits & 0x8000) != 0 ? -size : size;
}

LayerShape paddedShape(int width, int height, int channels)
{
    return {width, height, channels, roundUp(channels, channelBlock)};
}

// Turns a file's operators into layers. It trusts no number in the file, because the layers check none.
class NetworkReader {
public:
    NetworkReader(const tflite::Model& model, std::string name)
        : model_(model), name_(std::move(name)), graph_(*at(model.graphs(), 0))
    {
    }

    Network read()
    {
        require(graph_.operators() != nullptr, "it has no operators");
        for (const tflite::Operator* op : *graph_.operators()) {
            kindOf(*op); // A strange operator is the likeliest reason for any other refusal, so it is named
                         // first.
            for (unsigned i = 0; op->inputs() != nullptr && i < op->inputs()->size(); ++i)
                ++readers_[op->inputs()->Get(i)];
        }
        const std::vector<int> input = sidesOf(at(graph_.inputs(), 0));
        require(input.size() == 4 && input[0] == 1 && input[3] == 3, "its input is not one RGB picture");
        network_.weights.resize(mostChannels);
        layerOf_[at(graph_.inputs(), 0)] = add({.out = {input[2], input[1], 3, 3}});
        for (const tflite::Operator* op : *graph_.operators())
            readOperator(*op);
        const Layer& last = network_.layers.back();
        require(layerFor(at(graph_.outputs(), 0)) == std::ssize(network_.layers) - 1 &&
                    last.activation == Activation::Sigmoid &&
                    last.out == paddedShape(input[2] / 2, input[1] / 2, 4) && input[1] % 2 == 0 &&
                    input[2] % 2 == 0,
                "its output is not one mask of its input's size");
        return std::move(network_);
    }

private:
    using enum tflite::Operation;

    void require(bool condition, std::string_view otherwise) const
    {
        if (!condition)
            throw Error(
                fmt::format("{} is damaged, or is not the selfie segmentation model: {}.", name_, otherwise));
    }

    template <typename Item>
    typename flatbuffers::Vector<Item>::return_type at(const flatbuffers::Vector<Item>* list,
                                                       std::int64_t index) const
    {
        require(list != nullptr && index >= 0 && index < list->size(), "a part of it is missing");
        return list->Get(static_cast<unsigned>(index));
    }

    tflite::Operation kindOf(const tflite::Operator& op) const
    {
        const tflite::Code& code = *at(model_.codes(), op.code());
        const auto kind = std::max(code.operation(), static_cast<tflite::Operation>(code.short_operation()));
        std::string name =
            kind == CUSTOM ? flatbuffers::GetString(code.custom_name()) : tflite::EnumNameOperation(kind);
        constexpr std::array known{ADD, CONV_2D, DEPTHWISE_CONV_2D, DEQUANTIZE, LOGISTIC,
                                   MUL, RELU,    RESIZE_BILINEAR,   MEAN,       HARD_SWISH};
        if (std::ranges::count(known, kind) == 0 && name != "Convolution2DTransposeBias")
            throw Error(fmt::format("{} has the operator {}, which the person step does not run. Give it the "
                                    "selfie segmentation model.",
                                    name_,
                                    name.empty() ? std::to_string(static_cast<int>(kind)) : inQuotes(name)));
        return kind;
    }

    std::vector<int> sidesOf(int tensor) const
    {
        const flatbuffers::Vector<int>* shape = at(graph_.tensors(), tensor)->shape();
        require(shape != nullptr && shape->size() <= 4, "a tensor has no shape");
        std::int64_t count = 1;
        for (const int side : *shape) {
            count *= side;
            require(side > 0 && side <= mostChannels && count <= 1 << 22, "a tensor is empty or too large");
        }
        return {shape->begin(), shape->end()};
    }

    std::vector<float> numbersOf(int tensor, std::size_t count) const
    {
        const tflite::Tensor& stored =
            *at(graph_.tensors(), storedAs_.contains(tensor) ? storedAs_.at(tensor) : tensor);
        const auto* bytes = at(model_.buffers(), stored.buffer())->data();
        const std::size_t width = stored.element() == tflite::Element::Float16 ? 2 : 4;
        require(stored.element() <= tflite::Element::Int32 && bytes != nullptr &&
                    bytes->size() == width * count,
                "some weights are missing, or are not floats");
        std::vector<float> numbers(count);
        for (std::size_t i = 0; i < count; ++i) {
            unsigned bits = 0;
            std::memcpy(&bits, bytes->data() + width * i, width);
            numbers[i] = width == 2                                   ? floatOfHalf(bits)
                         : stored.element() == tflite::Element::Int32 ? static_cast<float>(bits)
                                                                      : std::bit_cast<float>(bits);
            require(std::isfinite(numbers[i]), "a weight is not a number");
        }
        return numbers;
    }

    int layerFor(int tensor) const
    {
        require(layerOf_.contains(tensor), "an operator reads what none has made");
        return layerOf_.at(tensor);
    }

    int add(const Layer& layer)
    {
        floats_ += layer.out.floats();
        require(network_.layers.size() < mostLayers && floats_ + network_.weights.size() < 1 << 25,
                "it is too large");
        require(layer.input != 0 || layer.kind == LayerKind::Convolution,
                "it does not begin with a convolution");
        network_.layers.push_back(layer);
        return static_cast<int>(network_.layers.size()) - 1;
    }

    Layer reading(int tensor, LayerKind kind) const
    {
        const LayerShape shape = network_.layers[layerFor(tensor)].out;
        return {kind, shape, shape, layerFor(tensor)};
    }

    // Returns the layer that made this tensor, if only one operator reads it and `hasRoom` says that the
    // layer can take that one's work on. Otherwise it adds a copy.
    template <typename HasRoom> int finishing(int tensor, HasRoom hasRoom)
    {
        const int maker = layerFor(tensor);
        const Layer& layer = network_.layers[maker];
        const bool isOpen = maker > 0 && readers_[tensor] == 1 && layer.kind != LayerKind::Mean &&
                            layer.activation != Activation::Sigmoid && layer.residual < 0;
        return isOpen && hasRoom(layer, maker) ? maker : add(reading(tensor, LayerKind::Copy));
    }

    int activate(int tensor, Activation activation)
    {
        const int number = finishing(tensor, [](const Layer& layer, int) {
            return layer.activation == Activation::None && layer.gate < 0;
        });
        network_.layers[number].activation = activation;
        return number;
    }

    int gate(int tensor, int factors)
    {
        const int number = finishing(
            tensor, [&](const Layer& layer, int maker) { return layer.gate < 0 && factors < maker; });
        require(network_.layers[factors].out == paddedShape(1, 1, network_.layers[number].out.channels),
                "a product is not by one number for each channel");
        network_.layers[number].gate = factors;
        return number;
    }

    int sum(int one, int other)
    {
        if (layerFor(one) < layerFor(other))
            std::swap(one, other);
        const int number = finishing(one, [](const Layer&, int) { return true; });
        require(network_.layers[layerFor(other)].out == network_.layers[number].out,
                "the parts of a sum differ in size");
        network_.layers[number].residual = layerFor(other);
        return number;
    }

    // The file has weights by output, tap and input. A depthwise layer's are by tap and channel.
    int weigh(Layer layer, const tflite::Operator& op, int biasCount)
    {
        const bool isDepthwise = layer.kind == LayerKind::Depthwise;
        const int rows = layer.side * layer.side * (isDepthwise ? 1 : layer.in.channels);
        const int outputs = layer.out.channels;
        const std::vector<float> stored =
            numbersOf(at(op.inputs(), 1), static_cast<std::size_t>(rows) * outputs);
        const std::vector<float> bias = numbersOf(at(op.inputs(), 2), biasCount);
        std::vector<float>& all = network_.weights;
        layer.weights = static_cast<int>(all.size());
        layer.bias = layer.weights + rows * layer.out.pitch;
        all.resize(layer.bias + layer.out.pitch);
        for (int output = 0; output < outputs; ++output) {
            all[layer.bias + output] = bias[output % biasCount];
            for (int row = 0; row < rows; ++row)
                all[layer.weights + row * layer.out.pitch + output] =
                    stored[isDepthwise ? row * outputs + output : output * rows + row];
        }
        return add(layer);
    }

    template <typename Options>
    int convolve(const tflite::Operator& op, const Options* options, LayerKind kind)
    {
        Layer layer = reading(at(op.inputs(), 0), kind);
        const std::vector<int> sides = sidesOf(at(op.inputs(), 1));
        require(options != nullptr && sides.size() == 4 && sides[1] == sides[2] && sides[1] <= 7 &&
                    sides[3] == layer.in.channels && options->stride_across() == options->stride_down() &&
                    (options->stride_down() == 1 || options->stride_down() == 2) &&
                    options->gap_across() == 1 && options->gap_down() == 1 && options->activation() == 0 &&
                    (options->padding() == tflite::Padding::Same || sides[1] == 1),
                "a convolution has unusual options");
        layer.side = sides[1];
        layer.stride = options->stride_down();
        layer.out = paddedShape(divideRoundingUp(layer.in.width, layer.stride),
                                divideRoundingUp(layer.in.height, layer.stride),
                                sides[kind == LayerKind::Depthwise ? 3 : 0]);
        const auto before = [&](int in, int out) {
            return greater((out - 1) * layer.stride + layer.side - in, 0) / 2;
        };
        layer.padding = {before(layer.in.width, layer.out.width), before(layer.in.height, layer.out.height)};
        return weigh(layer, op, layer.out.channels);
    }

    // The taps of this transposed convolution do not overlap, so each of the four is a plain one.
    int transposed(const tflite::Operator& op)
    {
        Layer layer = reading(at(op.inputs(), 0), LayerKind::Convolution);
        require(sidesOf(at(op.inputs(), 1)) == std::vector{1, 2, 2, layer.in.channels},
                "its transposed convolution is not 2x2");
        layer.out = paddedShape(layer.in.width, layer.in.height, 4);
        return weigh(layer, op, 1);
    }

    int resample(const tflite::Operator& op, LayerKind kind)
    {
        Layer layer = reading(at(op.inputs(), 0), kind);
        const std::vector<float> pair = numbersOf(at(op.inputs(), 1), 2);
        const tflite::Resizing* options = op.options_as_Resizing();
        const bool isMean = kind == LayerKind::Mean;
        require(isMean ? pair == std::vector{1.0F, 2.0F}
                       : options != nullptr && options->uses_centres() && !options->aligns_corners() &&
                             std::ranges::min(pair) >= 1 && std::ranges::max(pair) <= mostChannels,
                "a mean or an enlargement has unusual options");
        layer.out = paddedShape(isMean ? 1 : static_cast<int>(pair[1]),
                                isMean ? 1 : static_cast<int>(pair[0]), layer.in.channels);
        return add(layer);
    }

    void readOperator(const tflite::Operator& op)
    {
        const int first = at(op.inputs(), 0);
        const int made = at(op.outputs(), 0);
        require(
            (op.options_as_Adding() == nullptr || op.options_as_Adding()->activation() == 0) &&
                (op.options_as_Multiplying() == nullptr || op.options_as_Multiplying()->activation() == 0),
            "a sum or a product has unusual options");
        int layer = 0;
        switch (kindOf(op)) {
        case DEQUANTIZE: storedAs_[made] = first; return;
        case CONV_2D: layer = convolve(op, op.options_as_Convolving(), LayerKind::Convolution); break;
        case DEPTHWISE_CONV_2D:
            layer = convolve(op, op.options_as_ConvolvingEach(), LayerKind::Depthwise);
            break;
        case RELU: layer = activate(first, Activation::Relu); break;
        case HARD_SWISH: layer = activate(first, Activation::HardSwish); break;
        case LOGISTIC: layer = activate(first, Activation::Sigmoid); break;
        case MUL: layer = gate(first, layerFor(at(op.inputs(), 1))); break;
        case ADD: layer = sum(first, at(op.inputs(), 1)); break;
        case MEAN: layer = resample(op, LayerKind::Mean); break;
        case RESIZE_BILINEAR: layer = resample(op, LayerKind::Enlargement); break;
        default: layer = transposed(op);
        }
        require(layerOf_.emplace(made, layer).second, "two operators make the same tensor");
    }

    const tflite::Model& model_;
    std::string name_;
    const tflite::Graph& graph_;
    Network network_;
    std::size_t floats_ = 0;
    std::map<int, int> readers_; // These three are indexed by the file's tensors.
    std::map<int, int> layerOf_;
    std::map<int, int> storedAs_;
};

} // namespace

Network readNetwork(std::string_view bytes, const std::string& name)
{
    flatbuffers::Verifier verifier(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
    if (!tflite::VerifyModelBuffer(verifier))
        throw Error(name + " is damaged, or is not a TensorFlow Lite model.");
    return NetworkReader(*tflite::GetModel(bytes.data()), name).read();
}

} // namespace kernelcam
