#include "jpeg/format.h"
#include <algorithm>
#include <cstring>
#include <numeric>
#include <string_view>

namespace kernelcam {

namespace {

using Bytes = std::span<const std::uint8_t>;

enum Marker : std::uint8_t {
    BaselineFrame = 0xC0,
    ExtendedFrame = 0xC1,
    HuffmanTables = 0xC4,
    FirstRestart = 0xD0,
    StartOfImage = 0xD8,
    EndOfImage = 0xD9,
    StartOfScan = 0xDA,
    Quantisers = 0xDB,
    RestartInterval = 0xDD,
    FirstApplication = 0xE0,
    Adobe = 0xEE,
    LastApplication = 0xEF,
    Comment = 0xFE,
};

int wordAt(Bytes bytes, std::size_t at)
{
    return bytes[at] << 8 | bytes[at + 1];
}

// `counts` has the number of codes of each length. Returns false if there cannot be so many.
bool buildTable(Bytes counts, Bytes symbols, HuffmanTable& table)
{
    table = {};
    std::ranges::copy(symbols, table.symbols.begin());
    int code = 0;
    int place = 0;
    for (int length = 1; length <= HuffmanTable::longestCode; ++length, code *= 2) {
        const int count = counts[length - 1];
        if (code + count >= 1 << length) // No code may be all ones.
            return false;
        table.offsets[length] = place - code;
        for (int i = 0, spare = HuffmanTable::quickBits - length; i < count && spare >= 0; ++i)
            std::fill_n(&table.quick[(code + i) << spare], 1 << spare, length << 8 | symbols[place + i]);
        code += count;
        place += count;
        table.limits[length] = code << (HuffmanTable::longestCode - length);
    }
    return true;
}

// Webcams often leave their tables out, and then mean those in Annex K of ITU-T T.81.
std::array<HuffmanTable, 4> makeStandardTables()
{
    constexpr std::array<std::array<std::uint8_t, 16>, 4> counts{
        {{0, 1, 5, 1, 1, 1, 1, 1, 1},
         {0, 2, 1, 3, 3, 2, 4, 3, 5, 5, 4, 4, 0, 0, 1, 125},
         {0, 3, 1, 1, 1, 1, 1, 1, 1, 1, 1},
         {0, 2, 1, 2, 4, 4, 3, 4, 7, 5, 4, 4, 0, 1, 2, 119}}};
    // Only the symbols with short codes are listed. The others follow in rising order.
    std::array<std::vector<std::uint8_t>, 4> symbols{
        {{},
         {0x01, 0x02, 0x03, 0x00, 0x04, 0x11, 0x05, 0x12, 0x21, 0x31, 0x41, 0x06, 0x13,
          0x51, 0x61, 0x07, 0x22, 0x71, 0x14, 0x32, 0x81, 0x91, 0xA1, 0x08, 0x23, 0x42,
          0xB1, 0xC1, 0x15, 0x52, 0xD1, 0xF0, 0x24, 0x33, 0x62, 0x72, 0x82},
         {},
         {0x00, 0x01, 0x02, 0x03, 0x11, 0x04, 0x05, 0x21, 0x31, 0x06, 0x12, 0x41, 0x51, 0x07, 0x61,
          0x71, 0x13, 0x22, 0x32, 0x81, 0x08, 0x14, 0x42, 0x91, 0xA1, 0xB1, 0xC1, 0x09, 0x23, 0x33,
          0x52, 0xF0, 0x15, 0x62, 0x72, 0xD1, 0x0A, 0x16, 0x24, 0x34, 0xE1, 0x25, 0xF1}}};
    std::array<HuffmanTable, 4> tables{};
    for (std::size_t i = 0; i < tables.size(); ++i) {
        for (int symbol = 0; symbol < 256; ++symbol) {
            const bool exists = i % 2 == 0 ? symbol < 12 : symbol % 16 >= 1 && symbol % 16 <= 10;
            if (exists && std::ranges::count(symbols[i], symbol) == 0)
                symbols[i].push_back(symbol);
        }
        buildTable(counts[i], symbols[i], tables[i]);
    }
    return tables;
}

// Each function takes the body of a segment, and returns false if that is not one that we decode.
class HeaderReader {
public:
    explicit HeaderReader(JpegHeader& header) : geometry_(header.geometry), tables_(header.tables)
    {
        static const std::array<HuffmanTable, 4> standard = makeStandardTables();
        tables_.huffman = standard;
    }

    bool read(int marker, Bytes body)
    {
        switch (marker) {
        case BaselineFrame:
        case ExtendedFrame: return components_.empty() && readFrame(body);
        case HuffmanTables: return readHuffmanTables(body);
        case Quantisers: return readQuantisers(body);
        case StartOfScan: return readScan(body);
        case RestartInterval:
            geometry_.restartInterval = body.size() == 2 ? wordAt(body, 0) : 0;
            return body.size() == 2;
        case Adobe: return body.size() < 12 || body[11] == 1; // Any other transform is not YCbCr.
        default: return marker == Comment || (marker >= FirstApplication && marker <= LastApplication);
        }
    }

private:
    bool readFrame(Bytes body)
    {
        if (body.size() < 9 || body[0] != 8 || (body[5] != 1 && body[5] != 3) ||
            body.size() != 6U + 3 * body[5])
            return false;
        components_ = body.subspan(6);
        const Size size{wordAt(body, 3), wordAt(body, 1)};
        const int sampling = components_[1];
        const bool isGrey = body[5] == 1;
        if (std::min(size.width, size.height) < 1 || std::max(size.width, size.height) > maxFrameSide ||
            (sampling != 0x11 && sampling != 0x21 && sampling != 0x22) ||
            (!isGrey && (components_[4] != 0x11 || components_[7] != 0x11 || components_[0] == 'R' ||
                         components_[0] == components_[3] || components_[3] == components_[6] ||
                         components_[0] == components_[6])))
            return false;
        geometry_.size = size;
        geometry_.components = body[5];
        geometry_.sampling = isGrey ? Size{1, 1} : Size{sampling / 16, sampling % 16};
        geometry_.mcus = {divideRoundingUp(size.width, 8 * geometry_.sampling.width),
                          divideRoundingUp(size.height, 8 * geometry_.sampling.height)};
        return true;
    }

    bool readHuffmanTables(Bytes body)
    {
        while (body.size() > 16) {
            const Bytes counts = body.subspan(1, 16);
            const std::size_t total = std::accumulate(counts.begin(), counts.end(), std::size_t{0});
            if ((body[0] & ~0x11) != 0 || total > 256 || total > body.size() - 17)
                return false;
            const Bytes symbols = body.subspan(17, total);
            const int isAc = body[0] / 16;
            if ((isAc == 0 && std::ranges::any_of(symbols, [](int size) { return size > 15; })) ||
                !buildTable(counts, symbols, tables_.huffman[2 * (body[0] % 16) + isAc]))
                return false;
            body = body.subspan(17 + total);
        }
        return body.empty();
    }

    bool readQuantisers(Bytes body)
    {
        for (; body.size() > blockValues && body[0] < quantisers_.size();
             body = body.subspan(1 + blockValues))
            quantisers_[body[0]] = body.subspan(1, blockValues);
        return body.empty();
    }

    bool readScan(Bytes body)
    {
        const int count = geometry_.components;
        // The last three bytes matter only to a progressive scan, and some webcams leave them as zeros.
        if (count == 0 || std::ssize(body) != 4 + 2 * count || body[0] != count)
            return false;
        for (int block = 0; block < geometry_.blocksInMcu(); ++block) {
            const int component = geometry_.componentOf(block);
            const unsigned tables = body[2 + 2 * component];
            const std::size_t quantiser = components_[3 * component + 2];
            if (body[1 + 2 * component] != components_[3 * component] || (tables & ~0x11U) != 0 ||
                quantiser >= quantisers_.size() || quantisers_[quantiser].empty())
                return false;
            geometry_.dcTables |= tables / 16 << block;
            geometry_.acTables |= tables % 16 << block;
            std::ranges::copy(quantisers_[quantiser], tables_.quantisers[component].begin());
        }
        if (geometry_.restartInterval == 0)
            geometry_.restartInterval = geometry_.mcus.width * geometry_.mcus.height;
        return true;
    }

    JpegGeometry& geometry_;
    JpegTables& tables_;
    Bytes components_; // Each component has three bytes: its name, its sampling and its quantiser.
    std::array<Bytes, 4> quantisers_;
};

} // namespace

std::optional<JpegHeader> readBaselineHeader(Bytes jpeg)
{
    constexpr std::size_t largest = 128 << 20; // Positions in bits must fit an int.
    if (jpeg.size() < 2 || jpeg.size() > largest || jpeg[0] != 0xFF || jpeg[1] != StartOfImage)
        return std::nullopt;
    JpegHeader header{};
    HeaderReader reader(header);
    for (Bytes rest = jpeg.subspan(2); rest.size() >= 4;) {
        if (rest[0] != 0xFF || rest[1] == 0xFF || rest[1] == 0) { // Cameras pad between segments.
            rest = rest.subspan(1);
            continue;
        }
        const int marker = rest[1];
        const std::size_t length = wordAt(rest, 2);
        if (length < 2 || length + 2 > rest.size() || !reader.read(marker, rest.subspan(4, length - 2)))
            break;
        header.scan = rest = rest.subspan(2 + length);
        // A block takes at least two bits, so a few bytes cannot make us allocate for a huge picture.
        if (marker == StartOfScan)
            return 4 * std::ssize(rest) >= header.geometry.blockCount() ? std::optional(header)
                                                                        : std::nullopt;
    }
    return std::nullopt;
}

std::size_t roomToUnstuff(const JpegHeader& header)
{
    return header.scan.size() + (std::size_t{1} + header.geometry.segmentCount()) * chunkBytes;
}

std::vector<JpegSegment> unstuffScan(const JpegHeader& header, std::uint8_t* to)
{
    const std::size_t expected = header.geometry.segmentCount();
    const std::string_view scan(reinterpret_cast<const char*>(header.scan.data()), header.scan.size());
    std::vector<JpegSegment> segments{{0, 0}};
    for (std::size_t at = 0; segments.size() <= expected;) {
        const std::size_t mark = scan.find('\xFF', at);
        const std::size_t after = scan.find_first_not_of('\xFF', mark);
        if (after == std::string_view::npos)
            return {};
        const int marker = header.scan[after];
        JpegSegment& segment = segments.back();
        const std::size_t count = mark - at + (marker == 0 ? 1 : 0);
        std::memcpy(to + segment.firstChunk * chunkBytes + segment.bytes, &header.scan[at], count);
        segment.bytes += static_cast<int>(count);
        at = after + 1;
        if (marker == 0 && after == mark + 1)
            continue;
        const int wanted = segments.size() == expected
                               ? EndOfImage
                               : FirstRestart + static_cast<int>((segments.size() - 1) % 8);
        if (marker != wanted || segment.bytes == 0)
            return {};
        segments.push_back({segment.firstChunk + divideRoundingUp(segment.bytes, chunkBytes), 0});
    }
    return segments;
}

} // namespace kernelcam
