#include "cpu/threads.h"
#include "filters/edges/edge_rows.h"
#include "filters/ingest/ingest.h"
#include "filters/ingest/ingest_rows.h"

namespace kernelcam {
namespace {

// Gives one band its rows of a view. Rows that the band owns are the view's real rows. Its neighbours' rows,
// and all the rows of a view that nobody wants, go into a private ring buffer.
template <int RingRows> class BandRows {
public:
    BandRows(Plane plane, int top, int bottom) : plane_(plane), top_(top), bottom_(bottom) {}

    std::uint8_t* row(int y)
    {
        return plane_ && y >= top_ && y < bottom_ ? plane_.row(y) : ring_[y % RingRows].data();
    }

private:
    Plane plane_;
    int top_;
    int bottom_;
    // The odd length keeps the rows from competing for the same cache sets.
    alignas(64) std::array<std::array<std::uint8_t, maxFrameSide + 320>, RingRows> ring_;
};

// Splits a row of the frame into pieces that each have as many bytes as the picture has columns.
RowWindow::Upcoming piecesOfRow(const ImageView& frame, int y)
{
    const Layout& layout = frame.layout;
    const std::uint8_t* row = frame.planes[0].row(y);
    if (layout.planeCount() > 1)
        return {row, frame.planes[1].row(y / 2), frame.planes[layout.planeCount() - 1].row(y / 2)};
    const int lastStart = layout.rowBytes(0) - layout.width;
    return {row, row + lastStart / 2, row + lastStart};
}

// Each row goes through all three stages while it is still in cache.
void filterBand(const Job& job, Magnitude magnitude, int top, int bottom)
{
    const int width = job.size.width;
    const int height = job.size.height;
    const Plane source = job.output(sourceView).work;
    const Plane sobel = job.output(sobelView).work;
    BandRows<2 * classicRadius + 1> grey(job.output(greyView).work, top, bottom);
    BandRows<3> blurred(job.output(blurredView).work, top, bottom);

    int nextBlurred = std::max(top - 1, 0);
    int nextGrey = std::max(nextBlurred - classicRadius, 0);
    for (int y = top; y < bottom; ++y) {
        for (; nextBlurred < std::min(y + 2, height); ++nextBlurred) {
            for (; nextGrey < std::min(nextBlurred + classicRadius + 1, height); ++nextGrey) {
                const bool owned = source && nextGrey >= top && nextGrey < bottom;
                ingestRow(job.inputs[0], nextGrey, owned ? source.row(nextGrey) : nullptr,
                          grey.row(nextGrey));
            }
            RowWindow rows(nextBlurred, classicRadius, height, [&](int row) { return grey.row(row); });
            const int later = std::min(nextGrey + 1, height - 1);
            rows.upcoming = {grey.row(later), blurred.row(later),
                             sobel ? sobel.row(std::min(y + 1, height - 1)) : rows[0]};
            classicBlurRow(rows, width, 1, blurred.row(nextBlurred));
        }
        if (sobel) {
            RowWindow rows(y, 1, height, [&](int row) { return blurred.row(row); });
            rows.upcoming = piecesOfRow(job.inputs[0], std::min(nextGrey, height - 1));
            magnitudeRow(rows, width, GradientOperator::Sobel3, magnitude, sobel.row(y));
        }
    }
}

class CpuFusedEdges final : public Pass {
public:
    void run(const Job& job) override
    {
        const auto magnitude = Magnitude::from(job.settings);
        forEachBand(job.size, [&](int top, int bottom) { filterBand(job, magnitude, top, bottom); });
    }
};

} // namespace

std::unique_ptr<Pass> makeCpuFusedEdges()
{
    return std::make_unique<CpuFusedEdges>();
}

} // namespace kernelcam
