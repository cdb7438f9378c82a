#pragma once

#include "filters/convert/convert_pass.h"
#include "filters/ingest/ingest.h"
#include <cmath>
#include <utility>
#include <vector>

namespace kernelcam {

// Lists the pixels along one axis that are averaged into one pixel of a smaller picture. Only the first and
// the last may be covered in part. The weights and the order of the sums are those of OpenCV's INTER_AREA.
struct Coverage {
    int first;
    int count;
    float firstWeight;
    float middleWeight;
    float lastWeight;

    KERNELCAM_HOST_DEVICE float weight(int i) const
    {
        return i == 0 ? firstWeight : i == count - 1 ? lastWeight : middleWeight;
    }

    static Coverage of(int index, int from, int to)
    {
        constexpr double sliver = 1e-3;
        const double scale = 1 / (1.0 * to / from);
        const double start = index * scale;
        const double end = start + scale;
        const double width = lesser(scale, from - start);
        const int wholeEnd = lesser(static_cast<int>(end), from - 1);
        const int wholeStart = lesser(static_cast<int>(std::ceil(start)), wholeEnd);
        const bool hasHead = wholeStart - start > sliver;
        const bool hasTail = end - wholeEnd > sliver;
        const auto middle = static_cast<float>(1 / width);
        const float tail =
            hasTail ? static_cast<float>(lesser(lesser(end - wholeEnd, 1.0), width) / width) : middle;
        const int count = wholeEnd - wholeStart + (hasHead ? 1 : 0) + (hasTail ? 1 : 0);
        const float head = hasHead      ? static_cast<float>((wholeStart - start) / width)
                           : count == 1 ? tail
                                        : middle;
        return {wholeStart - (hasHead ? 1 : 0), count, head, middle, tail};
    }
};

struct ShrunkPixel {
    Plane colours;
    const Coverage* columns;
    const Coverage* rows;
    float scale; // This is for whole ratios, where every weight is 1 and the sum is scaled once.
    float bias;

    KERNELCAM_HOST_DEVICE Colour operator()(int x, int y) const
    {
        const Coverage across = columns[x];
        const Coverage down = rows[y];
        float sums[3] = {};
        for (int row = 0; row < down.count; ++row) {
            const std::uint8_t* bytes = colours.row(down.first + row) + 3 * across.first;
            float rowSums[3] = {};
            for (int column = 0; column < across.count; ++column) {
                for (int channel = 0; channel < 3; ++channel)
                    rowSums[channel] +=
                        static_cast<float>(bytes[3 * column + channel]) * across.weight(column);
            }
            for (int channel = 0; channel < 3; ++channel)
                sums[channel] += rowSums[channel] * down.weight(row);
        }
        const auto level = [&](int channel) { return roundToByte(sums[channel] * scale + bias); };
        return {level(0), level(1), level(2)};
    }
};

// Crops and shrinks what `Upright` makes, which is the pass that reads the frame and turns it.
template <PassRunner Runner, typename Upright> class FramedPass final : public Pass {
public:
    void run(const Job& job) override
    {
        const auto framing = Framing::from(job.settings, job.inputs[0].layout.size());
        if (framing.scaled == framing.upright) {
            upright_.run(job);
            return;
        }
        Plane whole = whole_.plane(framing.upright, PixelFormat::Bgr);
        const Job::Output onlySource{&sourceView, {whole}};
        Job reading = job;
        reading.size = framing.upright;
        reading.outputs = {&onlySource, 1};
        upright_.run(reading);
        whole.data = whole.row(framing.first.y) + 3 * framing.first.x;

        const Runner runner(job);
        Target source = job.output(sourceView);
        const Target grey = job.output(greyView);
        if (grey && !source.work)
            source.work = framed_.plane(job.size, PixelFormat::Bgr);
        if (framing.scaled == framing.cropped)
            runner.paint({3 * job.size.width, job.size.height}, source,
                         [=] KERNELCAM_SHARED(int x, int y) { return whole.row(y)[x]; });
        else
            runner.paint(job.size, source, shrinking(runner, whole, framing.cropped, framing.scaled));
        if (grey)
            runner.paint(job.size, grey, GreyOfColour{source.work});
    }

private:
    ShrunkPixel shrinking(const Runner& runner, Plane colours, Size from, Size to)
    {
        const Size ratio{from.width / to.width, from.height / to.height};
        const bool isWhole = from.width % to.width == 0 && from.height % to.height == 0;
        if (std::exchange(coveredSizes_, {from, to}) != std::pair(from, to)) {
            std::vector<Coverage> both;
            for (const auto [wide, narrow] :
                 {std::array{from.width, to.width}, std::array{from.height, to.height}}) {
                for (int index = 0; index < narrow; ++index)
                    both.push_back(isWhole ? Coverage{index * (wide / narrow), wide / narrow, 1, 1, 1}
                                           : Coverage::of(index, wide, narrow));
            }
            coverage_.resize(both.size() * sizeof(Coverage));
            runner.copy(coverage_.template as<void>(), both.data(), both.size() * sizeof(Coverage));
        }
        // OpenCV rounds halves up when it halves a picture, and otherwise to the even side.
        const auto* columns = coverage_.template as<Coverage>();
        return {colours, columns, columns + to.width,
                isWhole ? 1 / static_cast<float>(ratio.width * ratio.height) : 1,
                isWhole && ratio == Size{2, 2} ? 0.125F : 0};
    }

    Upright upright_;
    typename Runner::Buffer whole_;
    typename Runner::Buffer framed_;
    typename Runner::Buffer coverage_;
    std::pair<Size, Size> coveredSizes_;
};

} // namespace kernelcam
