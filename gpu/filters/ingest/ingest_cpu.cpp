#include "core/image.h"
#include "cpu/cpu_runner.h"
#include "filters/ingest/framed_pass.h"
#include "filters/ingest/ingest_rows.h"

#include <cstring>

namespace kernelcam {
namespace {

void convert(const ImageView& frame, Plane bgr, Plane grey)
{
    forEachBand(frame.layout.size(), [&](int top, int bottom) {
        std::array<std::uint8_t, maxFrameSide> unwanted;
        for (int y = top; y < bottom; ++y)
            ingestRow(frame, y, bgr ? bgr.row(y) : nullptr, grey ? grey.row(y) : unwanted.data());
    });
}

template <int Channels> void turn(Plane from, Plane to, Size turned, Orientation orientation)
{
    const auto addressOf = [&](int x, int y) {
        const Point origin = orientation.origin(x, y, turned);
        return origin.y * from.pitch + Channels * origin.x;
    };
    const std::ptrdiff_t step = addressOf(1, 0) - addressOf(0, 0);
    forEachBand(turned, [&](int top, int bottom) {
        // The picture is turned in strips, so that a quarter turn finds its columns still in the cache.
        constexpr int strip = 64;
        for (int left = 0; left < turned.width; left += strip) {
            const int count = std::min(strip, turned.width - left);
            for (int y = top; y < bottom; ++y) {
                const std::uint8_t* in = from.data + addressOf(left, y);
                std::uint8_t* out = to.row(y) + Channels * left;
                for (std::ptrdiff_t i = 0; i < count; ++i)
                    std::memcpy(out + Channels * i, in + step * i, Channels);
            }
        }
    });
}

class CpuIngest final : public Pass {
public:
    void run(const Job& job) override
    {
        const Plane bgr = job.output(sourceView).work;
        const Plane grey = job.output(greyView).work;
        const auto orientation = Orientation::from(job.settings);
        if (orientation.changesNothing()) {
            convert(job.inputs[0], bgr, grey);
            return;
        }
        const auto [width, height] = job.inputs[0].layout.size();
        const Image unturnedBgr = bgr ? scratch_.acquire({width, height, PixelFormat::Bgr}) : Image{};
        const Image unturnedGrey = grey ? scratch_.acquire({width, height, PixelFormat::Grey}) : Image{};
        convert(job.inputs[0], unturnedBgr.planes[0], unturnedGrey.planes[0]);
        if (bgr)
            turn<3>(unturnedBgr.planes[0], bgr, job.size, orientation);
        if (grey)
            turn<1>(unturnedGrey.planes[0], grey, job.size, orientation);
    }

private:
    ImagePool scratch_;
};

} // namespace

std::unique_ptr<Pass> makeCpuIngest()
{
    return std::make_unique<FramedPass<CpuRunner, CpuIngest>>();
}

} // namespace kernelcam
