// This is libFuzzer's entry, for the parser that FUZZ_PARSER names. Each parser may throw only Error, and
// what it accepts must come back the same from its own writer.
#include "base/file_reading.h"
#include "base/text.h"
#include "chain/dependencies.h"
#include "chain/preset.h"
#include "common/mat.h"
#include "common/numbered_name.h"
#include "common/secrets.h"
#include "filters/convolve/convolve.h"
#include "filters/person/model_file.h"
#include "filters/person/network.h"
#include "filters/registry.h"
#include "jpeg/decoder.h"
#include "params/matrix.h"
#include "show/show_file.h"
#include "source/jpeg.h"
#include "source/source_spec.h"
#include "take/take_entry.h"
#include "user_code/reading/kernel_file.h"

#include <cstdio>
#include <opencv2/core.hpp>

namespace kernelcam {
namespace {

void insist(bool condition, const char* rule)
{
    if (condition)
        return;
    std::fprintf(stderr, "Broken: %s\n", rule);
    std::abort();
}

// Reads back what was written, which must not be refused.
template <typename Read> auto mustRead(Read read)
{
    try {
        return read();
    } catch (const Error& error) {
        insist(false, error.what());
        throw;
    }
}

// A text that starts with a minus is a --set, one with a plus is an --add, and any other is a preset.
void fuzzSettings(std::string_view text)
{
    Preset preset;
    if (text.starts_with('-'))
        preset.chain = withEdit({}, {.settings = {parseSetting(text.substr(1))}});
    else if (text.starts_with('+'))
        preset.chain = withEdit({}, {.steps = {parseNewStep(text.substr(1))}});
    else
        preset = parsePreset(text, "it");

    const Preset again =
        mustRead([&] { return parsePreset(formatPreset(preset.chain, preset.views), "its copy"); });
    insist(again.chain == preset.chain && again.views == preset.views, "a saved preset has the same chain");
    mustRead([&] { return withEdit({}, editThatGives(preset.chain, preset.views)); });
}

void fuzzWeights(std::string_view text)
{
    const Matrix matrix = parseMatrix(text);
    const Matrix again = mustRead([&] { return parseMatrix(formatMatrix(matrix)); });
    insist(again.rows == matrix.rows && again.cells == matrix.cells, "saved weights are the same");

    Settings settings;
    settings.set(convolutionWeights, formatMatrix(matrix));
    const Convolution convolution = Convolution::from(settings, 3);
    for (int i = 0; i < convolution.count; ++i)
        insist(std::isfinite(convolution.taps.at(i).weight), "weights are finite");
}

// Names are only told apart here. Nothing is opened.
void fuzzSources(std::string_view text)
{
    if (const auto pattern = NumberedName::parse(text))
        insist(pattern->numberIn(pattern->with(text.size())) == text.size(),
               "a numbered name has its number");
    withoutSecrets(text);
    if (text.find("hunter2") == std::string_view::npos && text.find("://") == std::string_view::npos) {
        const std::string url = "rtsp://user:hunter2" + std::string(text) + "@camera/live";
        insist(withoutSecrets(url).find("hunter2") == std::string::npos, "a password is hidden");
    }
    resolveSource(text).displayName();
}

void fuzzModes(std::string_view text)
{
    const Mode mode = parseMode(text);
    const Mode again = mustRead([&] { return parseMode(formatMode(mode)); });
    insist(chooseMode({mode}, again) == mode, "a remembered mode is found again");
}

// The first byte chooses one of the filters' parameters, which include every range and shape, and the rest is
// its value.
void fuzzValues(std::string_view text)
{
    static const std::vector<const Param*> params = [] {
        std::vector<const Param*> all;
        for (const Filter& filter : allFilters()) {
            std::ranges::copy_if(filter.params, std::back_inserter(all), [](const Param* param) {
                return param->type == ParamType::Range || param->type == ParamType::Polygons ||
                       param->type == ParamType::Rectangle || param->type == ParamType::Zones ||
                       param->type == ParamType::PixelLength || param->type == ParamType::Quadrilateral;
            });
        }
        return all;
    }();
    if (text.empty())
        return;
    const Param& param = *params[static_cast<std::uint8_t>(text[0]) % params.size()];
    const Value value = parseValue(param, param.key, text.substr(1));
    insist(mustRead([&] { return parseValue(param, param.key, formatValue(value)); }) == value,
           "a saved value is the same");
}

void fuzzShows(std::string_view text)
{
    const auto written = [](const Slides& slides) { return formatShow(slides); };
    const std::string first = written(parseShow(text, "it", "/nowhere"));
    insist(written(mustRead([&] { return parseShow(first, "its copy", "/nowhere"); })) == first,
           "a saved show is the same");
}

// The code is only read here. Nothing is compiled or run.
void fuzzKernels(std::string_view text)
{
    const std::shared_ptr<const KernelFile> file = mustRead([&] { return parseKernel(std::string(text)); });
    if (!file->problems.empty())
        return;
    insist(!file->reading.launches.empty() && file->reading.shown < std::ssize(file->reading.slots),
           "a kernel that is accepted can be launched");
    for (const Param* slider : file->params())
        mustRead([&] { return parseValue(*slider, slider->key, formatValue(defaultValue(*slider))); });
}

void fuzzTakes(std::string_view text)
{
    const av::Packet packet(av_packet_alloc());
    std::ranges::copy(
        text, av_packet_new_side_data(packet.get(), AV_PKT_DATA_MATROSKA_BLOCKADDITIONAL, text.size()));
    const TakeEntry entry = readEntry(*packet);

    const av::Packet copy(av_packet_alloc());
    attachEntry(*copy, 0, entry.call, entry.frame, false, entry.pictures);
    const TakeEntry again = mustRead([&] { return readEntry(*copy); });
    insist(again.call.chain == entry.call.chain && again.frame.layout == entry.frame.layout &&
               again.frame.data == entry.frame.data,
           "a take's entry is the same when it is written again");
}

// Each three bytes of the input change one byte of the real model, outside most of its weights.
void fuzzModels(std::string_view text)
{
    const char* folder = std::getenv("KERNELCAM_TEST_DATA");
    insist(folder != nullptr, "KERNELCAM_TEST_DATA names the test data");
    static const std::string whole =
        readFile(Path(folder) / "models" / cachedPersonModel().filename(), maxModelBytes);
    std::string model = whole;
    for (; text.size() >= 3; text.remove_prefix(3)) {
        const std::size_t fromEnd =
            static_cast<std::uint8_t>(text[0]) << 8 | static_cast<std::uint8_t>(text[1]);
        model[model.size() - 1 - fromEnd % (model.size() / 8)] = text[2];
    }
    const Network network = readNetwork(model, "It");
    for (int number = 1; number < std::ssize(network.layers); ++number) {
        const Layer& layer = network.layers[number];
        insist(std::max({layer.input, layer.gate, layer.residual}) < number &&
                   layer.in == network.layers[layer.input].out &&
                   layer.bias + layer.out.pitch <= std::ssize(network.weights) &&
                   layer.out.pitch % channelBlock == 0,
               "a layer reads only what exists");
    }
}

// The input is spliced into a real JPEG, at a place that its first two bytes choose. If the project's own
// decoder takes the result, libjpeg must give the same pixels.
void fuzzJpegs(std::string_view text)
{
    static const Image whole = [] {
        const Image picture = ImagePool().acquire({70, 37, PixelFormat::Bgr});
        cv::randu(asMat(picture), 0, 256);
        return encodeAsWebcam(picture);
    }();
    static const std::unique_ptr<BaselineDecoder> decoder = makeCpuJpegDecoder();
    if (text.size() < 2)
        return;
    std::vector<std::uint8_t> jpeg = *whole.jpeg;
    const std::size_t place =
        (static_cast<std::uint8_t>(text[0]) << 8 | static_cast<std::uint8_t>(text[1])) % jpeg.size();
    jpeg.resize(std::max(jpeg.size(), place + text.size()));
    std::ranges::copy(text.substr(2), &jpeg[place]);
    if (const std::optional<ImageView> ours = decoder->decode(jpeg, nullptr))
        insist(samePixels(*ours, decodeJpeg(frameOfJpeg(jpeg).image, ImagePool())), "both decoders agree");
}

} // namespace
} // namespace kernelcam

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size)
{
    using namespace kernelcam;
    static const auto fuzz = [] {
        const std::map<std::string, void (*)(std::string_view)> parsers{
            {"settings", fuzzSettings}, {"weights", fuzzWeights}, {"sources", fuzzSources},
            {"modes", fuzzModes},       {"takes", fuzzTakes},     {"jpegs", fuzzJpegs},
            {"values", fuzzValues},     {"shows", fuzzShows},     {"kernels", fuzzKernels},
            {"models", fuzzModels}};
        const char* name = std::getenv("FUZZ_PARSER");
        insist(name != nullptr && parsers.contains(name),
               "FUZZ_PARSER names one of the parsers in seeds.txt");
        return parsers.at(name);
    }();
    try {
        fuzz({bytes, size});
        return 0;
    } catch (const Error&) {
        return 0;
    }
}
