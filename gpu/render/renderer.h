#pragma once

#include "core/runner.h"
#include "render/taps.h"

#include <algorithm>

namespace kernelcam {

struct ScaledPixel {
    Plane view;
    int channels;
    const std::uint16_t* across;
    const std::uint16_t* down;
    Size counts;

    template <int Channels> KERNELCAM_HOST_DEVICE std::uint32_t of(int x, int y) const
    {
        const std::uint16_t* columns = across + x * (counts.width + 1);
        const std::uint16_t* rows = down + y * (counts.height + 1);
        unsigned sums[Channels] = {};
        for (int column = 0; column < counts.width; ++column) {
            const std::uint8_t* bytes = view.row(rows[0]) + Channels * (columns[0] + column);
            unsigned columnSums[Channels] = {};
            for (int row = 0; row < counts.height; ++row, bytes += view.pitch) {
                for (int channel = 0; channel < Channels; ++channel)
                    columnSums[channel] += rows[1 + row] * bytes[channel];
            }
            for (int channel = 0; channel < Channels; ++channel)
                sums[channel] += columns[1 + column] * ((columnSums[channel] + Taps::unit / 2) / Taps::unit);
        }
        std::uint32_t pixel = opaque;
        for (int channel = 0; channel < 3; ++channel)
            pixel |= (sums[channel % Channels] + Taps::unit / 2) / Taps::unit << (8 * channel);
        return pixel;
    }

    KERNELCAM_HOST_DEVICE std::uint32_t operator()(int x, int y) const
    {
        return channels == 1 ? of<1>(x, y) : of<3>(x, y);
    }
};

// Paints one plane of limited-range BT.709. Each sample is made from the mean of a square of BGRA pixels.
template <int Side> struct VideoSample {
    Plane canvas;
    int blue; // These are in 65536ths.
    int green;
    int red;
    int offset;

    KERNELCAM_HOST_DEVICE std::uint8_t operator()(int x, int y) const
    {
        int sum = Side * Side * (offset * 65536 + 32768);
        KERNELCAM_UNROLL
        for (int i = 0; i < Side * Side; ++i) {
            const int pixel = canvas.rowOf<int>(Side * y + i / Side)[Side * x + i % Side];
            sum += blue * (pixel & 255) + green * (pixel >> 8 & 255) + red * (pixel >> 16 & 255);
        }
        return static_cast<std::uint8_t>(static_cast<unsigned>(sum) / (Side * Side * 65536));
    }
};

// Makes one rendering again and again, and keeps what does not change from one frame to the next.
template <PassRunner Runner> class Renderer {
public:
    void render(const Runner& runner, const RenderTarget& target, std::span<const ImageView> views)
    {
        const Rendering& rendering = *target.rendering;
        const Size size = rendering.size;
        const auto sizeOf = [](const ImageView& view) { return view.layout.size(); };
        const bool isNew = rendering != prepared_ || !std::ranges::equal(views, pictures_, {}, sizeOf);
        if (isNew)
            prepare(runner, rendering, views);
        const auto [first, second, third] = target.image.planes;
        if (!rendering.isForVideo && views.size() == 1 && rendering.tiles.front().place.size == size) {
            if constexpr (Runner::isGpu)
                runner.paint(size, {first}, scaled(0, views.front()));
            else
                scaleOnCpu(views.front(), taps_.front(), first, size);
            return;
        }

        const Size even = target.image.layout.size();
        const Plane canvas = canvas_.plane(even, PixelFormat::Bgra);
        if (isNew)
            runner.paint(even, {canvas}, [] KERNELCAM_SHARED(int, int) { return opaque; });
        for (std::size_t i = 0; i < views.size(); ++i) {
            const Rect place = rendering.tiles[i].place;
            const Plane corner{canvas.row(place.y) + 4 * place.x, canvas.pitch};
            if constexpr (Runner::isGpu)
                runner.forEach(place.size, PlacedPixel{corner, scaled(i, views[i])});
            else
                scaleOnCpu(views[i], taps_[i], corner, place.size);
        }
        if (!rendering.isForVideo) {
            runner.paint(size, {first},
                         [=] KERNELCAM_SHARED(int x, int y) { return canvas.rowOf<std::uint32_t>(y)[x]; });
            return;
        }
        if (even != size) {
            runner.forEach({greater(even.width, even.height), 1}, [=] KERNELCAM_SHARED(int i, int) {
                if (i < size.height && even.width > size.width)
                    canvas.rowOf<std::uint32_t>(i)[size.width] =
                        canvas.rowOf<std::uint32_t>(i)[size.width - 1];
                if (i < even.width && even.height > size.height)
                    canvas.rowOf<std::uint32_t>(size.height)[i] =
                        canvas.rowOf<std::uint32_t>(size.height - 1)[lesser(i, size.width - 1)];
            });
        }
        const Size half{even.width / 2, even.height / 2};
        runner.paint(even, {first}, VideoSample<1>{canvas, 4064, 40254, 11966, 16});
        runner.paint(half, {second}, VideoSample<2>{canvas, 28784, -22188, -6596, 128});
        runner.paint(half, {third}, VideoSample<2>{canvas, -2639, -26145, 28784, 128});
    }

    struct PlacedPixel {
        Plane corner;
        ScaledPixel pixel;

        KERNELCAM_HOST_DEVICE void operator()(int x, int y) const
        {
            corner.rowOf<std::uint32_t>(y)[x] = pixel(x, y);
        }
    };

private:
    void prepare(const Runner& runner, const Rendering& rendering, std::span<const ImageView> views)
    {
        prepared_ = rendering;
        pictures_.clear();
        taps_.clear();
        starts_.clear();
        std::vector<std::uint16_t> all;
        for (const Rendering::Tile& tile : rendering.tiles) {
            pictures_.push_back(views[taps_.size()].layout.size());
            const TileTaps& both = taps_.emplace_back(TileTaps::of(tile, pictures_.back()));
            starts_.push_back(all.size());
            for (const Taps* axis : {&both.across, &both.down})
                all.insert(all.end(), axis->entries.begin(), axis->entries.end());
        }
        if (Runner::isGpu && !all.empty()) {
            // Buffers grow in steps of this size, so that zooming and resizing seldom allocate.
            constexpr std::size_t granule = 256 << 10;
            entries_.resize(roundUp(all.size() * sizeof all[0], granule));
            runner.copy(entries_.template as<void>(), all.data(), all.size() * sizeof all[0]);
        }
    }

    ScaledPixel scaled(std::size_t tile, const ImageView& view) const
    {
        const auto& [across, down] = taps_[tile];
        const std::uint16_t* entries = entries_.template as<std::uint16_t>() + starts_[tile];
        return {view.planes[0],
                view.layout.format == PixelFormat::Bgr ? 3 : 1,
                entries,
                entries + across.entries.size(),
                {across.count, down.count}};
    }

    Rendering prepared_{};
    std::vector<Size> pictures_;
    std::vector<TileTaps> taps_;
    std::vector<std::size_t> starts_;
    typename Runner::Buffer entries_;
    typename Runner::Buffer canvas_;
};

template <PassRunner Runner> class RenderingPass final : public Pass {
public:
    void run(const Job& job) override
    {
        renderers_.resize(job.renderings.size());
        std::span<const ImageView> views = job.inputs;
        for (std::size_t i = 0; i < renderers_.size(); ++i) {
            const std::size_t count = job.renderings[i].rendering->tiles.size();
            renderers_[i].render(Runner(job), job.renderings[i], views.first(count));
            views = views.subspan(count);
        }
    }

private:
    std::vector<Renderer<Runner>> renderers_;
};

std::unique_ptr<Pass> makeCudaRendering();

} // namespace kernelcam
