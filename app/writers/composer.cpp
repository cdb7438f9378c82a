#include "writers/composer.h"

#include "common/mat.h"
#include "display/tiles.h"
#include "painter/look.h"
#include "painter/stage_painter.h"
#include "params/dimensions.h"

#include <QPainter>
#include <fmt/format.h>
#include <opencv2/imgproc.hpp>

namespace kernelcam {
namespace {

void drawCaption(const cv::Mat& tile, const std::string& text, bool atTop)
{
    QImage image(tile.data, tile.cols, tile.rows, static_cast<qsizetype>(tile.step[0]), QImage::Format_RGB32);
    QPainter painter(&image);
    const int height = std::max(11, tile.rows / 22);
    painter.setFont(fontOfHeight(height, true));
    const QRect box(0, atTop ? 0 : tile.rows - 7 * height / 4,
                    painter.fontMetrics().horizontalAdvance(qt(text)) + height, 7 * height / 4);
    painter.fillRect(box, QColor(0, 0, 0, 180));
    painter.setPen(Qt::white);
    painter.drawText(box, Qt::AlignCenter, qt(text));
}

} // namespace

Size canvasFor(const Result& result, const Views& views, Size limit)
{
    const std::size_t count = views.size();
    Size picture = largestSides(result.sizesOf(views));
    const auto columns = static_cast<int>(std::ceil(std::sqrt(count)));
    const int rows = divideRoundingUp(static_cast<int>(count), columns);
    if (count > 1 && limit.width > 0 &&
        (picture.width * columns > limit.width || picture.height * rows > limit.height))
        picture = fitWithin(picture, {limit.width / columns, limit.height / rows});
    return {picture.width * columns, picture.height * rows};
}

Size videoCanvasLimitOf(const RecordingOptions& options)
{
    const bool asGiven = options.canvasLimit.width > 0 || options.quality == Quality::Lossless;
    return asGiven ? options.canvasLimit : Size{1920, 1080};
}

Rendering tilingOf(const Result& result, const Views& views, Size canvas)
{
    Rendering rendering{canvas, {}};
    const std::vector<Size> sizes = result.sizesOf(views);
    const Size largest = largestSides(sizes);
    const std::vector<Rect> cells = arrangeTiles(static_cast<int>(views.size()), largest, canvas);
    for (std::size_t i = 0; i < views.size(); ++i) {
        // A canvas may have fewer pixels than views.
        const auto [x, y, cell] = cells[i];
        if (x + cell.width > canvas.width || y + cell.height > canvas.height)
            continue;
        const Size scaled = wholePixels(1.0 * sizes[i].width * cell.width / largest.width,
                                        1.0 * sizes[i].height * cell.height / largest.height);
        rendering.tiles.push_back({views[i], Crop::whole(sizes[i]), centredIn(cells[i], scaled)});
    }
    return rendering;
}

Composer::Composer(const Result& first, Views views, Size limit, BurnIn burnIn, Size canvas)
    : views_(std::move(views)), burnIn_(burnIn), cell_(cellOf(first)),
      size_(canvas != Size{} ? canvas : canvasFor(first, views_.empty() ? first.visible : views_, limit))
{
}

Size Composer::cellOf(const Result& result) const
{
    return largestSides(result.sizesOf(views_.empty() ? result.visible : views_));
}

Composer::~Composer() = default;

cv::Mat Composer::compose(const Result& result)
{
    if (result.stage) {
        if (!stage_)
            stage_ = std::make_unique<StagePainter>();
        canvas_ = stage_->draw(result, size_, pool_);
        return asMat(canvas_);
    }
    const Views& views = views_.empty() ? result.visible : views_;
    if (views.size() == 1 && cellOf(result) == size_ && burnIn_ == BurnIn{} && !result.comparison)
        return asMat(result.picture(views.front()));

    const Rendering rendering = tilingOf(result, views, size_);
    canvas_ = result.render(rendering, pool_);
    cv::Mat canvas = asMat(canvas_);
    for (const auto& [view, part, place] : rendering.tiles)
        label(result, view, canvas({place.x, place.y, place.size.width, place.size.height}),
              view == views.front());
    return canvas;
}

void Composer::label(const Result& result, const std::string& view, cv::Mat tile, bool isFirst) const
{
    if (result.comparison && result.wiped(view) != nullptr) {
        const int x = result.comparison->firstColumnOfB({tile.cols, tile.rows});
        cv::line(tile, {x, 0}, {x, tile.rows}, cv::Scalar::all(255), std::max(1, tile.cols / 500));
    }
    if (burnIn_.titles)
        drawCaption(tile, result.chain.view(view).title(), true);
    if (burnIn_.timing && isFirst) {
        const Timings& timings = result.output.timings;
        drawCaption(tile,
                    timings.gpuMs
                        ? fmt::format("GPU {:.2f} ms, {}", *timings.gpuMs, result.output.engine->memoryName())
                        : fmt::format("CPU {:.2f} ms", timings.filtersMs()),
                    false);
    }
}

cv::Mat composeStill(const Result& result, const Views& views, Size limit, BurnIn burnIn)
{
    Composer composer(result, views, limit, burnIn);
    cv::Mat picture = composer.compose(result);
    if (picture.channels() == 4) {
        const bool grey = std::ranges::all_of(views, [&](const std::string& view) {
            return result.picture(view).layout.format == PixelFormat::Grey;
        });
        cv::cvtColor(cv::Mat(picture), picture, grey ? cv::COLOR_BGRA2GRAY : cv::COLOR_BGRA2BGR);
    }
    return picture;
}

} // namespace kernelcam
