#include "take/take_entry.h"

#include "chain/preset.h"
#include "common/json.h"
#include "core/error.h"

namespace kernelcam {
namespace {

// FFmpeg passes Matroska's BlockAddID, which is 1, as eight big-endian bytes before the data.
constexpr std::array<std::uint8_t, 8> blockAddId{0, 0, 0, 0, 0, 0, 0, 1};

// Each in the order of its enumeration.
constexpr std::array<std::string_view, 4> continuities{"next", "repeat", "fresh", "lead-in"};
constexpr std::array<std::string_view, 5> formats{"GREY", "BGR", "YUYV", "NV12", "I420"};
constexpr std::array<std::string_view, 2> matrices{"bt601", "bt709"};
constexpr std::array<std::string_view, 2> ranges{"limited", "full"};

template <typename Enum> std::string_view nameOf(Enum value, std::span<const std::string_view> names)
{
    return names[static_cast<std::size_t>(value)];
}

template <typename Enum> Enum valueOf(const Json& name, std::span<const std::string_view> names)
{
    const auto found = std::ranges::find(names, name.get<std::string>());
    if (found == names.end())
        throw Error("its events use an unknown name");
    return static_cast<Enum>(found - names.begin());
}

TakeEntry parse(const Json& facts, std::span<const std::uint8_t> binary)
{
    TakeEntry entry;
    const Preset preset = parsePreset(facts.at("preset").get<std::string>(), "its settings");
    entry.call.chain = preset.chain;
    entry.call.dropsUnusedModels = preset.version == 1;
    entry.call.views = preset.views;
    for (const std::string& name : facts.value("hidden", std::vector<std::string>()))
        entry.call.hidden.push_back(preset.chain.view(name).name());
    entry.call.restartedSteps = facts.value("restart", std::vector<std::string>());
    entry.call.continuity = valueOf<Continuity>(facts.at("continuity"), continuities);

    const auto headerBytes = facts.at("header_bytes").get<std::size_t>();
    if (headerBytes > binary.size())
        throw Error("a frame is incomplete");
    const auto dataStart = binary.begin() + static_cast<std::ptrdiff_t>(headerBytes);
    entry.frame = {{facts.at("width"), facts.at("height"), valueOf<PixelFormat>(facts.at("format"), formats),
                    valueOf<ColourMatrix>(facts.at("matrix"), matrices),
                    valueOf<ColourRange>(facts.at("range"), ranges)},
                   facts.at("codec"),
                   Bytes(binary.begin(), dataStart),
                   Bytes(dataStart, binary.end())};
    checkFrameSize(entry.frame.layout.size(), "a frame");
    return entry;
}

} // namespace

void attachEntry(AVPacket& packet, const RecordedCall& call, const CodedFrame& frame, bool dataIsInPacket)
{
    const std::string facts = jsonLine({
        {"preset", formatPreset(call.chain, call.views)},
        {"continuity", nameOf(call.continuity, continuities)},
        {"hidden", call.hidden},
        {"restart", call.restartedSteps},
        {"width", frame.layout.width},
        {"height", frame.layout.height},
        {"format", nameOf(frame.layout.format, formats)},
        {"matrix", nameOf(frame.layout.matrix, matrices)},
        {"range", nameOf(frame.layout.range, ranges)},
        {"codec", frame.codec},
        {"header_bytes", frame.header.size()},
    });
    const std::size_t dataBytes = dataIsInPacket ? 0 : frame.data.size();
    std::uint8_t* out =
        av_packet_new_side_data(&packet, AV_PKT_DATA_MATROSKA_BLOCKADDITIONAL,
                                blockAddId.size() + facts.size() + frame.header.size() + dataBytes);
    if (out == nullptr)
        throw std::bad_alloc();
    out = std::ranges::copy(blockAddId, out).out;
    out = std::ranges::copy(facts, out).out;
    out = std::ranges::copy(frame.header, out).out;
    std::copy_n(frame.data.begin(), dataBytes, out);
}

TakeEntry readEntry(const AVPacket& packet)
{
    std::size_t size = 0;
    const std::uint8_t* start = av_packet_get_side_data(&packet, AV_PKT_DATA_MATROSKA_BLOCKADDITIONAL, &size);
    if (start == nullptr || size <= blockAddId.size())
        throw Error("a frame has no events");
    const std::uint8_t* end = start + size;
    const std::uint8_t* lineEnd = std::find(start + blockAddId.size(), end, '\n');
    try {
        if (lineEnd != end && lineEnd - start <= static_cast<std::ptrdiff_t>(maxPresetBytes))
            return parse(parseJson(std::string(start + blockAddId.size(), lineEnd)), {lineEnd + 1, end});
    } catch (const Json::exception&) {
        throw Error("a frame's events cannot be read");
    }
    throw Error("a frame's events are incomplete");
}

} // namespace kernelcam
