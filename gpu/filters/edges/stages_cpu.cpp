#include "cpu/box_sums.h"
#include "filters/edges/edge_rows.h"

namespace kernelcam {
namespace {

template <typename MakeRow> void filterRows(const Job& job, Plane in, Plane out, int radius, MakeRow makeRow)
{
    forEachBand(job.size, [&](int top, int bottom) {
        for (int y = top; y < bottom; ++y) {
            RowWindow rows(y, radius, job.size.height, [in](int row) { return in.row(row); });
            rows.upcoming[0] = in.row(lesser(y + radius + 1, job.size.height - 1));
            makeRow(rows, out.row(y));
        }
    });
}

class CpuBlur final : public Pass {
public:
    void run(const Job& job) override
    {
        const auto input = ByteRows::of(job, Border::Reflect);
        const auto kind = job.settings.choice<BlurKind>(blurKind);
        const auto taps = SeparableBlur::from(job.settings);
        if (kind == BlurKind::Box) {
            paintBoxSums(CpuRunner(job), input, taps.radius, job.output(),
                         BoxMean(static_cast<int>(taps.divisor)), scratch_);
            return;
        }
        filterRows(job, input.plane, job.output().work,
                   kind == BlurKind::Classic ? classicRadius : taps.radius,
                   [&](const RowWindow& rows, std::uint8_t* out) {
                       if (kind == BlurKind::Classic)
                           classicBlurRow(rows, job.size.width, input.channels, out);
                       else if (kind == BlurKind::Gaussian)
                           gaussianBlurRow(rows, job.size.width, input.channels, taps, out);
                       else
                           std::copy_n(rows[0], input.rowBytes(), out);
                   });
    }

private:
    CpuBuffer scratch_;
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
