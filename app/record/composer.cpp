#include "record/composer.h"

#include "common/mat.h"
#include "display/tiles.h"

#include <fmt/format.h>
#include <opencv2/imgproc.hpp>

namespace kernelcam {
namespace {

Size canvasFor(int count, Size picture, Size limit)
{
    const auto columns = static_cast<int>(std::ceil(std::sqrt(count)));
    const int rows = divideRoundingUp(count, columns);
    if (count > 1 && limit.width > 0 &&
        (picture.width * columns > limit.width || picture.height * rows > limit.height))
        picture = fitWithin(picture, {limit.width / columns, limit.height / rows});
    return {picture.width * columns, picture.height * rows};
}

void drawCaption(cv::Mat tile, const std::string& text, bool atTop)
{
    const int height = std::max(9, tile.rows / 26);
    const int weight = std::max(1, height / 12);
    const double scale = cv::getFontScaleFromHeight(cv::FONT_HERSHEY_DUPLEX, height, weight);
    const int width = cv::getTextSize(text, cv::FONT_HERSHEY_DUPLEX, scale, weight, nullptr).width;
    const cv::Rect box(0, atTop ? 0 : tile.rows - 2 * height, width + height, 2 * height);
    tile(box & cv::Rect({}, tile.size())) *= 0.3;
    cv::putText(tile, text, {height / 2, box.y + height * 3 / 2}, cv::FONT_HERSHEY_DUPLEX, scale,
                cv::Scalar::all(255), weight, cv::LINE_AA);
}

} // namespace

Composer::Composer(const Result& first, Views views, Size limit, BurnIn burnIn)
    : views_(std::move(views)), burnIn_(burnIn),
      size_(
          canvasFor(static_cast<int>((views_.empty() ? first.visible : views_).size()), first.size(), limit))
{
}

cv::Mat Composer::compose(const Result& result)
{
    const Views& views = views_.empty() ? result.visible : views_;
    if (views.size() == 1 && result.size() == size_ && burnIn_ == BurnIn{} && !result.comparison)
        return asMat(result.picture(views.front()));

    if (const std::pair arrangement(result.size(), views.size());
        std::exchange(arrangedFor_, arrangement) != arrangement)
        canvas_ = cv::Mat::zeros(size_.height, size_.width, CV_8UC4);
    const std::vector<Rect> places = arrangeTiles(static_cast<int>(views.size()), result.size(), size_);
    for (std::size_t i = 0; i < views.size(); ++i) {
        const auto [x, y, size] = places[i];
        const cv::Rect place(x, y, size.width, size.height);
        if ((place & cv::Rect({}, canvas_.size())) != place) // A canvas with fewer pixels than views.
            continue;
        const cv::Mat tile = canvas_(place);
        scaler_.scale(result.picture(views[i]), {tile.data, static_cast<std::ptrdiff_t>(canvas_.step[0])},
                      size);
        label(result, views[i], tile, i == 0);
    }
    return canvas_;
}

void Composer::label(const Result& result, const std::string& view, cv::Mat tile, bool isFirst) const
{
    if (result.comparison && result.wiped(view) != nullptr) {
        const int x = result.comparison->wipe * tile.cols / result.size().width;
        cv::line(tile, {x, 0}, {x, tile.rows}, cv::Scalar::all(255), std::max(1, tile.cols / 500));
    }
    if (burnIn_.titles)
        drawCaption(tile, result.chain.view(view).title(), true);
    if (burnIn_.timing && isFirst) {
        const Timings& timings = result.output.timings;
        drawCaption(std::move(tile),
                    timings.gpuMs
                        ? fmt::format("GPU {:.2f} ms, {}", *timings.gpuMs, result.output.engine->memoryName())
                        : fmt::format("CPU {:.2f} ms", timings.wallMs),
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
        cv::cvtColor(picture, picture, grey ? cv::COLOR_BGRA2GRAY : cv::COLOR_BGRA2BGR);
    }
    return picture;
}

} // namespace kernelcam
