#include "cpu/threads.h"
#include "filters/edges/edge_rows.h"
#include "filters/ingest/ingest.h"

namespace kernelcam {
namespace {

template <typename MakeRow>
void filterRows(const Job& job, const View& from, const View& to, int radius, MakeRow makeRow)
{
    const Plane in = job.input(from);
    const Plane out = job.output(to).work;
    forEachBand(job.size, [&](int top, int bottom) {
        for (int y = top; y < bottom; ++y)
            makeRow(RowWindow(y, radius, job.size.height, [in](int row) { return in.row(row); }), out.row(y));
    });
}

class CpuBlur final : public Pass {
public:
    void run(const Job& job) override
    {
        const int width = job.size.width;
        if (job.settings.choice<BlurKind>(blurKind) == BlurKind::Classic) {
            filterRows(job, greyView, blurredView, classicRadius,
                       [&](const RowWindow& rows, std::uint8_t* out) { classicBlurRow(rows, width, out); });
            return;
        }
        const auto blur = SeparableBlur::from(job.settings);
        filterRows(job, greyView, blurredView, blur.radius, [&](const RowWindow& rows, std::uint8_t* out) {
            separableBlurRow(rows, width, blur, out);
        });
    }
};

class CpuSobel final : public Pass {
public:
    void run(const Job& job) override
    {
        const auto kind = job.settings.choice<GradientOperator>(sobelOperator);
        const auto magnitude = Magnitude::from(job.settings);
        filterRows(job, blurredView, sobelView, tapsOf(kind).radius,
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
