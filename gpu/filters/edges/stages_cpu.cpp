#include "cpu/cpu_runner.h"
#include "filters/convert/channels.h"
#include "filters/edges/edge_rows.h"

namespace kernelcam {
namespace {

template <typename MakeRow> void filterRows(const Job& job, Plane in, Plane out, int radius, MakeRow makeRow)
{
    forEachBand(job.size, [&](int top, int bottom) {
        for (int y = top; y < bottom; ++y)
            makeRow(RowWindow(y, radius, job.size.height, [in](int row) { return in.row(row); }), out.row(y));
    });
}

class CpuBlur final : public Pass {
public:
    void run(const Job& job) override
    {
        channels_.forEachChannel(job,
                                 [&](Plane grey, const Target& blurred) { blur(job, grey, blurred.work); });
    }

private:
    static void blur(const Job& job, Plane grey, Plane blurred)
    {
        const int width = job.size.width;
        if (job.settings.choice<BlurKind>(blurKind) == BlurKind::Classic) {
            filterRows(job, grey, blurred, classicRadius,
                       [&](const RowWindow& rows, std::uint8_t* out) { classicBlurRow(rows, width, out); });
            return;
        }
        const auto taps = SeparableBlur::from(job.settings);
        filterRows(job, grey, blurred, taps.radius, [&](const RowWindow& rows, std::uint8_t* out) {
            separableBlurRow(rows, width, taps, out);
        });
    }

    ChannelSplitter<CpuRunner> channels_;
};

class CpuSobel final : public Pass {
public:
    void run(const Job& job) override
    {
        const auto kind = job.settings.choice<GradientOperator>(sobelOperator);
        const auto magnitude = Magnitude::from(job.settings);
        filterRows(job, job.input(), job.output().work, tapsOf(kind).radius,
                   [&](const RowWindow& rows, std::uint8_t* out) {
                       magnitudeRow(rows, job.size.width, kind, magnitude, out);
                   });
    }
};

} // namespace

std::unique_ptr<Pass> makeCpuBlur()
{
    return std::make_unique<CpuBlur>();
}

std::unique_ptr<Pass> makeCpuSobel()
{
    return std::make_unique<CpuSobel>();
}

} // namespace kernelcam
