#include "take/take_entry.h"

#include "base/error.h"
#include "chain/preset.h"
#include "common/json.h"
#include "filters/motion/cleanup_params.h"

extern "C" {
#include <libavutil/crc.h>
}
#include <fmt/format.h>

namespace kernelcam {
namespace {

// FFmpeg passes Matroska's BlockAddID, which is 1, as eight big-endian bytes before the data.
constexpr std::array<std::uint8_t, 8> blockAddId{0, 0, 0, 0, 0, 0, 0, 1};

// The line begins with these, and with eight hexadecimal digits between them.
constexpr std::string_view beforeChecksum = R"({"crc32":")";
constexpr std::string_view afterChecksum = R"(",)";
constexpr std::size_t checksumBytes = beforeChecksum.size() + 8 + afterChecksum.size();

std::string checksumOf(std::span<const std::uint8_t> rest, const AVPacket& packet)
{
    const AVCRC* table = av_crc_get_table(AV_CRC_32_IEEE_LE);
    std::uint32_t crc = av_crc(table, UINT32_MAX, rest.data(), rest.size());
    if (packet.size > 0)
        crc = av_crc(table, crc, packet.data, packet.size);
    return fmt::format("{}{:08x}{}", beforeChecksum, ~crc, afterChecksum);
}

// Each list is in the order of its enumeration.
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

// A take from before motion steps could ignore shakes does not have that setting, and was made without it.
Chain chainAsRecorded(const Preset& preset)
{
    Edit edit;
    for (const Control& control : preset.chain.controls()) {
        if (control.param == &motionSteady &&
            std::ranges::count(preset.edit.settings, control.key, &Edit::Setting::key) == 0)
            edit.settings.push_back({control.key, "false"});
    }
    return edit.settings.empty() ? preset.chain : withEdit(preset.chain, edit);
}

TakeEntry parse(const Json& facts, std::span<const std::uint8_t> binary)
{
    TakeEntry entry;
    const Preset preset = parsePreset(facts.at("preset").get<std::string>(), "its settings");
    if (facts.contains("number"))
        entry.number = facts["number"].get<std::uint64_t>();
    entry.call.chain = chainAsRecorded(preset);
    entry.call.views = preset.views;
    for (const std::string& name : facts.value("hidden", std::vector<std::string>()))
        entry.call.hidden.push_back(preset.chain.view(name).name());
    entry.call.restartedSteps = facts.value("restart", std::vector<std::string>());
    entry.call.timeScale = facts.value("time_scale", 1.0);
    entry.call.continuity = valueOf<Continuity>(facts.at("continuity"), continuities);

    for (const Json& picture : facts.value("pictures", Json::array())) {
        const auto bytes = picture.at("bytes").get<std::size_t>();
        if (bytes > binary.size())
            throw Error("a picture is incomplete");
        const auto png = binary.first(bytes);
        entry.pictures.push_back(
            {picture.at("name"), picture.at("stored_at"), TakeBytes(png.begin(), png.end())});
        binary = binary.subspan(bytes);
    }

    const auto headerBytes = facts.at("header_bytes").get<std::size_t>();
    if (headerBytes > binary.size())
        throw Error("a frame is incomplete");
    const auto dataStart = binary.begin() + static_cast<std::ptrdiff_t>(headerBytes);
    entry.frame = {{facts.at("width"), facts.at("height"), valueOf<PixelFormat>(facts.at("format"), formats),
                    valueOf<ColourMatrix>(facts.at("matrix"), matrices),
                    valueOf<ColourRange>(facts.at("range"), ranges)},
                   facts.at("codec"),
                   TakeBytes(binary.begin(), dataStart),
                   TakeBytes(dataStart, binary.end())};
    checkFrameSize(entry.frame.layout.size(), "a frame");
    return entry;
}

} // namespace

void attachEntry(AVPacket& packet, std::uint64_t number, const RecordedCall& call, const CodedFrame& frame,
                 bool dataIsInPacket, const std::vector<StoredPicture>& pictures)
{
    Json listed = Json::array();
    TakeBytes pngs;
    for (const auto& [name, storedAt, png] : pictures) {
        listed.push_back({{"name", name}, {"stored_at", storedAt}, {"bytes", png.size()}});
        pngs.insert(pngs.end(), png.begin(), png.end());
    }

    // The checksum will take the place of the padding and of the opening brace.
    const std::string facts =
        std::string(checksumBytes - 1, ' ') + jsonLine({
                                                  {"number", number},
                                                  {"preset", formatPreset(call.chain, call.views)},
                                                  {"continuity", nameOf(call.continuity, continuities)},
                                                  {"hidden", call.hidden},
                                                  {"restart", call.restartedSteps},
                                                  {"time_scale", call.timeScale},
                                                  {"width", frame.layout.width},
                                                  {"height", frame.layout.height},
                                                  {"format", nameOf(frame.layout.format, formats)},
                                                  {"matrix", nameOf(frame.layout.matrix, matrices)},
                                                  {"range", nameOf(frame.layout.range, ranges)},
                                                  {"codec", frame.codec},
                                                  {"header_bytes", frame.header.size()},
                                                  {"pictures", listed},
                                              });
    const std::size_t dataBytes = dataIsInPacket ? 0 : frame.data.size();
    std::uint8_t* out = av_packet_new_side_data(&packet, AV_PKT_DATA_MATROSKA_BLOCKADDITIONAL,
                                                blockAddId.size() + facts.size() + pngs.size() +
                                                    frame.header.size() + dataBytes);
    if (out == nullptr)
        throw std::bad_alloc();
    out = std::ranges::copy(blockAddId, out).out;
    std::uint8_t* const line = out;
    out = std::ranges::copy(facts, out).out;
    out = std::ranges::copy(pngs, out).out;
    out = std::ranges::copy(frame.header, out).out;
    out = std::copy_n(frame.data.begin(), dataBytes, out);
    std::ranges::copy(checksumOf({line + checksumBytes, out}, packet), line);
}

bool hasEntry(const AVPacket& packet)
{
    std::size_t size = 0;
    const std::uint8_t* start = av_packet_get_side_data(&packet, AV_PKT_DATA_MATROSKA_BLOCKADDITIONAL, &size);
    return start != nullptr && size > blockAddId.size() &&
           std::string_view(reinterpret_cast<const char*>(start), size).find(R"("preset":)") !=
               std::string_view::npos;
}

TakeEntry readEntry(const AVPacket& packet)
{
    std::size_t size = 0;
    const std::uint8_t* start = av_packet_get_side_data(&packet, AV_PKT_DATA_MATROSKA_BLOCKADDITIONAL, &size);
    if (start == nullptr || size <= blockAddId.size())
        throw Error("a frame has no events");
    const std::uint8_t* end = start + size;
    const std::uint8_t* lineEnd = std::find(start + blockAddId.size(), end, '\n');
    if (lineEnd == end || lineEnd - start > static_cast<std::ptrdiff_t>(maxPresetBytes))
        throw Error("a frame's events are incomplete");

    // Either key shows that there was a checksum, in case the other is what has been damaged.
    const std::string line(start + blockAddId.size(), lineEnd);
    const bool hasChecksum =
        line.starts_with(beforeChecksum) || line.find(R"("restart":)") != std::string::npos;
    if (hasChecksum &&
        (line.size() < checksumBytes ||
         !line.starts_with(checksumOf({start + blockAddId.size() + checksumBytes, end}, packet))))
        throw Error("a frame's checksum is wrong");
    try {
        return parse(parseJson(line), {lineEnd + 1, end});
    } catch (const Json::exception&) {
        throw Error("a frame's events cannot be read");
    }
}

} // namespace kernelcam
