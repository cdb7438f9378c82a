#include "filters/blobs/blob_table.h"
#include "cpu/threads.h"
#include "filters/blobs/blobs.h"

#include <algorithm>
#include <tuple>

namespace kernelcam {
namespace {

auto placeOf(const FoundBlob& found)
{
    return std::tuple(found.blob.first.y, found.blob.first.x, found.blob.area, found.moments.y,
                      found.moments.x);
}

constexpr std::array shapeLimits{&blobsCircularity, &blobsCorners, &blobsLength, &blobsBreadth};
constexpr auto blobColumns = blobColumnsWith(areaColumn);
constexpr auto scaledBlobColumns = blobColumnsWith(scaledAreaColumn);

RealLength pixelLengthFor(const Job& job)
{
    if (const std::optional<RealLength> typed = parseRealLength(job.settings.text(blobsScale)))
        return *typed;
    if (job.realSize == nullptr)
        return {1, "px"};
    return {std::sqrt(job.realSize->width * job.realSize->height / job.size.width / job.size.height),
            job.realSize->unit};
}

} // namespace

bool limitsShapes(const Settings& settings)
{
    return std::ranges::any_of(
        shapeLimits, [&](const Param* limit) { return settings.value(*limit) != defaultValue(*limit); });
}

std::vector<int> misshapenBlobs(std::span<const FoundBlob> blobs, const BitMask& mask,
                                const Settings& settings)
{
    std::array<Interval, shapeLimits.size()> limits{};
    std::ranges::transform(shapeLimits, limits.begin(),
                           [&](const Param* limit) { return settings.range(*limit); });
    OutlineMeter meter;
    std::vector<int> misshapen;
    for (const FoundBlob& found : blobs) {
        const BlobShape shape = meter.measure(mask, found);
        const std::array values{shape.circularity, lesser(1.0 * shape.corners, blobsCorners.max),
                                shape.length, shape.breadth};
        if (!std::ranges::equal(values, limits, [](double value, Interval limit) {
                return value >= limit.low && value <= limit.high;
            }))
            misshapen.push_back(found.moments.lastPixel);
    }
    return misshapen;
}

std::shared_ptr<const Table> tableOfBlobs(std::vector<FoundBlob> blobs, const BitMask& mask,
                                          BlobTracker& tracker, const Job& job)
{
    const auto [scale, unit] = pixelLengthFor(job);
    const auto table = std::make_shared<Table>(
        Table{.columns = unit == "px" ? TableColumns(blobColumns) : TableColumns(scaledBlobColumns),
              .words = {unit},
              .pixelLength = scale});
    if (blobs.size() > maxBlobs) {
        std::ranges::nth_element(blobs, blobs.begin() + maxBlobs, {}, [](const FoundBlob& found) {
            return std::pair(-found.blob.area, placeOf(found));
        });
        table->omitted = blobs.size() - maxBlobs;
        blobs.resize(maxBlobs);
    }
    // The engines find the blobs in any order.
    std::ranges::sort(blobs, {}, placeOf);

    // Tracing a blob takes about as long as filtering a few thousand pixels.
    std::vector<BlobShape> shapes(blobs.size());
    forEachBand({4096, job.wantsWholeTable ? static_cast<int>(blobs.size()) : 0}, [&](int first, int end) {
        OutlineMeter meter;
        for (int blob = first; blob < end; ++blob)
            shapes[blob] = meter.measure(mask, blobs[blob]);
    });
    table->values.reserve(blobs.size() * blobColumns.size());
    for (const auto& [id, blob, seen, velocity, isHidden] : tracker.follow(blobs, job)) {
        // A thing that is one blob with others has no outline of its own.
        const BlobShape shape = isHidden ? BlobShape{} : shapes[blob];
        table->values.insert(
            table->values.end(),
            {id, scale * seen.centre.x, scale * seen.centre.y, std::round(seen.first.x),
             std::round(seen.first.y), std::round(seen.sides().x), std::round(seen.sides().y),
             scale * scale * std::round(seen.area), scale * velocity.length(), scale * velocity.x,
             scale * velocity.y, scale * shape.length, scale * shape.breadth, shape.angle,
             scale * shape.perimeter, shape.circularity, 1.0 * shape.corners, isHidden ? 1.0 : 0.0, 0});
    }
    return table;
}

} // namespace kernelcam
