#pragma once

#include "core/runner.h"
#include "jpeg/decoder.h"
#include "jpeg/reconstruction.h"
#include <cstring>

namespace kernelcam {

// Brings the coded data over the bus, and puts each word's first byte highest.
struct WordFetch {
    const std::uint32_t* from;
    std::uint32_t* to;
    int asTheyAre; // This many words at the start are tables, and are copied unchanged.
    int count;

    static constexpr int rowLength = 1024;

    KERNELCAM_HOST_DEVICE void operator()(int x, int y) const
    {
        if (const int i = y * rowLength + x; i < count) {
            const std::uint32_t word = from[i];
            to[i] =
                i < asTheyAre ? word : word << 24 | (word & 0xFF00) << 8 | (word >> 8 & 0xFF00) | word >> 24;
        }
    }
};

struct GroupSum {
    const Tally* from;
    int count;
    Tally* to;

    KERNELCAM_HOST_DEVICE void operator()(int group, int /*y*/) const
    {
        EntropyDecoder::sumGroup(from, count, to, group);
    }
};

// `Chunks` is all that differs between the engines. Its settle() brings the chunks' states nearer to
// agreeing, and its write() stores their coefficients.
template <PassRunner Runner, typename Chunks> class DecoderOn final : public BaselineDecoder {
public:
    std::optional<ImageView> decode(std::span<const std::uint8_t> jpeg, CUstream_st* stream) override
    {
        const std::optional<JpegHeader> header = readBaselineHeader(jpeg);
        if (!header)
            return std::nullopt;
        const Settings none{};
        // Within a template, nvcc 12.0 to 12.2 garble designated initialisers, and may do so without an
        // error.
        Job job{none, {}, Continuity::Next};
        job.stream = stream;
        const Runner runner(job);
        const std::optional<EntropyDecoder> entropy = upload(runner, *header);
        if (!entropy)
            return std::nullopt;

        // In a flat picture every chunk looks the same, and the right state has to travel through them all.
        for (int rounds = 2;; rounds *= 2) {
            JpegVerdict& verdict = *verdict_.template as<JpegVerdict>();
            verdict = {};
            runner.upload(verdict_);
            for (int round = 0; round < rounds; ++round)
                Chunks::settle(runner, *entropy);
            const ImageView image = reconstruct(runner, *entropy);
            runner.download(verdict_);
            runner.wait();
            if (verdict.isUnsettled == 0)
                return verdict.isIrregular == 0 ? std::optional(image) : std::nullopt;
        }
    }

private:
    // This buffer only grows. Frames differ in length, and allocating for each would take longer than
    // decoding it.
    template <typename Buffer> struct Growing {
        Buffer buffer;
        std::size_t bytes = 0;

        template <typename T> T* atLeast(std::size_t count)
        {
            if (count * sizeof(T) > bytes) {
                bytes = 0;
                buffer.resize(2 * count * sizeof(T));
                bytes = 2 * count * sizeof(T);
            }
            return buffer.template as<T>();
        }
    };

    std::optional<EntropyDecoder> upload(const Runner& runner, const JpegHeader& header)
    {
        const JpegGeometry& geometry = header.geometry;
        const std::size_t segmentsAt = sizeof(JpegTables);
        const std::size_t dataAt = segmentsAt + sizeof(JpegSegment) * (geometry.segmentCount() + 1);
        auto* mapped = mapped_.template atLeast<std::uint8_t>(dataAt + roomToUnstuff(header));
        const std::vector<JpegSegment> segments = unstuffScan(header, mapped + dataAt);
        if (segments.empty())
            return std::nullopt;
        std::memcpy(mapped, &header.tables, sizeof header.tables);
        std::memcpy(mapped + segmentsAt, segments.data(), segments.size() * sizeof(JpegSegment));
        runner.upload(mapped_.buffer);

        const int chunks = segments.back().firstChunk;
        const auto words = static_cast<int>(dataAt / 4) + (chunks + 1) * (chunkBytes / 4);
        auto* coded = coded_.template atLeast<std::uint32_t>(words);
        runner.forEach({WordFetch::rowLength, divideRoundingUp(words, WordFetch::rowLength)},
                       WordFetch{Runner::template reach<std::uint32_t>(mapped_.buffer), coded,
                                 static_cast<int>(dataAt / 4), words});
        auto* states = states_.template atLeast<ChunkStates>(chunks);
        runner.clear(states, chunks * sizeof(ChunkStates));
        const int groups = divideRoundingUp(chunks, EntropyDecoder::fanOut);
        auto* tallies = tallies_.template atLeast<Tally>(chunks + 2 * groups);
        coefficients_.resize(geometry.blockCount() * sizeof(BlockTransform::Block));
        verdict_.resize(sizeof(JpegVerdict));
        return EntropyDecoder{geometry,
                              reinterpret_cast<const JpegTables*>(coded),
                              reinterpret_cast<const JpegSegment*>(coded + segmentsAt / 4),
                              geometry.segmentCount(),
                              chunks,
                              coded + dataAt / 4,
                              states,
                              {tallies, tallies + chunks, tallies + chunks + groups},
                              coefficients_.template as<std::int16_t>(),
                              Runner::template reach<JpegVerdict>(verdict_)};
    }

    ImageView reconstruct(const Runner& runner, const EntropyDecoder& entropy)
    {
        const JpegGeometry& geometry = entropy.geometry;
        for (int level = 0, count = entropy.chunkCount; level < 2; ++level) {
            const int groups = divideRoundingUp(count, EntropyDecoder::fanOut);
            runner.forEach({groups, 1}, GroupSum{entropy.tallies[level], count, entropy.tallies[level + 1]});
            count = groups;
        }
        runner.clear(entropy.coefficients, geometry.blockCount() * sizeof(BlockTransform::Block));
        Chunks::write(runner, entropy);

        const Size chroma{8 * geometry.mcus.width, 8 * geometry.mcus.height};
        const Plane luma =
            luma_.plane({chroma.width * geometry.sampling.width, chroma.height * geometry.sampling.height},
                        PixelFormat::Grey);
        const Plane blue = blue_.plane(chroma, PixelFormat::Grey);
        const Plane red = red_.plane(chroma, PixelFormat::Grey);
        runner.forEach({geometry.mcus.width * geometry.blocksInMcu(), geometry.mcus.height},
                       BlockTransform{geometry, entropy.tables,
                                      coefficients_.template as<BlockTransform::Block>(), luma, blue, red,
                                      entropy.verdict});
        const Plane bgr = bgr_.plane(geometry.size, PixelFormat::Bgr);
        runner.paint(geometry.size, {bgr}, JpegColour{geometry, luma, blue, red});
        return {{geometry.size.width, geometry.size.height, PixelFormat::Bgr}, {bgr}};
    }

    using Buffer = typename Runner::Buffer;
    Growing<typename Runner::ResultBuffer> mapped_;
    typename Runner::ResultBuffer verdict_;
    Growing<Buffer> coded_;
    Growing<Buffer> states_;
    Growing<Buffer> tallies_;
    Buffer coefficients_;
    Buffer luma_;
    Buffer blue_;
    Buffer red_;
    Buffer bgr_;
};

} // namespace kernelcam
