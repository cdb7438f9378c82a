#include "display/presenter.h"

namespace kernelcam {

Presenter::Presenter(Statistics& statistics, std::function<void()> onReady)
    : statistics_(statistics), onReady_(std::move(onReady)),
      worker_([this](const std::stop_token& stop) { work(stop); })
{
}

void Presenter::consume(const SharedResult& result)
{
    {
        const std::scoped_lock lock(mutex_);
        if (newestHasNewFrame_ && result->isNewFrame)
            statistics_.countDropped(Stage::Display);
        newestHasNewFrame_ = newestHasNewFrame_ || result->isNewFrame;
        newest_ = result;
        stale_ = true;
    }
    changed_.notify_all();
}

void Presenter::setArea(Size area, TileSpacing spacing)
{
    {
        const std::scoped_lock lock(mutex_);
        area_ = area;
        spacing_ = spacing;
        stale_ = newest_ != nullptr;
    }
    changed_.notify_all();
}

void Presenter::setViewport(Viewport viewport)
{
    {
        const std::scoped_lock lock(mutex_);
        viewport_ = viewport;
        stale_ = newest_ != nullptr;
    }
    changed_.notify_all();
}

bool Presenter::swapNewest(Presentation& shown)
{
    const std::scoped_lock lock(mutex_);
    if (!std::exchange(isReady_, false))
        return false;
    std::swap(shown, ready_);
    ready_.result.reset();
    return true;
}

bool Presenter::idle() const
{
    const std::scoped_lock lock(mutex_);
    return !stale_ && !drawing_ && !isReady_;
}

void Presenter::work(const std::stop_token& stop)
{
    Presentation next;
    std::unique_lock lock(mutex_);
    while (changed_.wait(lock, stop, [this] { return stale_ && area_.width > 0; }) &&
           !stop.stop_requested()) {
        next.result = newest_;
        next.hasNewFrame = std::exchange(newestHasNewFrame_, false);
        stale_ = false;
        drawing_ = true;
        const Size area = area_;
        const TileSpacing spacing = spacing_;
        const Viewport viewport = viewport_;
        lock.unlock();
        draw(next, area, spacing, viewport);
        lock.lock();

        drawing_ = false;
        const bool replacesOne = std::exchange(isReady_, true);
        if (replacesOne && ready_.hasNewFrame && std::exchange(next.hasNewFrame, true))
            statistics_.countDropped(Stage::Display);
        std::swap(next, ready_);
        next.result.reset();
        if (!replacesOne)
            onReady_();
    }
}

void Presenter::draw(Presentation& presentation, Size area, TileSpacing spacing, Viewport viewport)
{
    const Result& result = *presentation.result;
    const std::vector<Rect> places =
        arrangeTiles(static_cast<int>(result.visible.size()), result.size(), area, spacing);
    presentation.tiles.resize(places.size());
    for (std::size_t i = 0; i < places.size(); ++i) {
        Presentation::Tile& tile = presentation.tiles[i];
        const Size size = places[i].size;
        tile.view = result.visible[i];
        tile.place = places[i];
        tile.pixels.resize(static_cast<std::size_t>(size.width) * size.height);
        presentation.crop =
            scaler_.scale(result.picture(tile.view), viewport.of(result.size()),
                          {reinterpret_cast<std::uint8_t*>(tile.pixels.data()), 4 * size.width}, size);
    }
}

} // namespace kernelcam
