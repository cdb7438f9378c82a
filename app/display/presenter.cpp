#include "display/presenter.h"

namespace kernelcam {

std::vector<Rendering> ScreenLayout::renderings(const Views& visible, Size picture) const
{
    std::vector<Rendering> all;
    for (const Rect& place : arrangeTiles(static_cast<int>(visible.size()), picture, area, spacing))
        all.push_back({place.size, {{visible[all.size()], viewport.of(picture), {0, 0, place.size}}}});
    return all;
}

Presentation ScreenLayout::present(const SharedResult& result, const ResultSink* sink,
                                   const ImagePool& pool) const
{
    const std::vector<Rendering> wanted = renderings(result->visible, result->size());
    const std::vector<Rect> places =
        arrangeTiles(static_cast<int>(wanted.size()), result->size(), area, spacing);
    Presentation presentation{result, {}, {}};
    for (std::size_t i = 0; i < wanted.size(); ++i) {
        const std::string& view = result->visible[i];
        const auto made = std::ranges::find_if(result->rendered, [&](const Rendered& rendered) {
            return rendered.sink == sink && rendered.rendering.tiles.front().view == view;
        });
        const bool isUsed =
            made != result->rendered.end() && (made->rendering == wanted[i] || !result->has(view));
        if (!isUsed && !result->has(view))
            continue;
        presentation.tiles.push_back(
            {view, places[i], isUsed ? made->image : result->render(wanted[i], pool)});
        presentation.crop = partShown((isUsed ? made->rendering : wanted[i]).tiles.front(), result->size());
    }
    return presentation;
}

std::vector<Rendering> Presenter::renderings(const Result& upcoming, Size picture)
{
    const std::scoped_lock lock(mutex_);
    return layout_.area.width > 0 ? layout_.renderings(upcoming.visible, picture) : std::vector<Rendering>();
}

void Presenter::consume(const SharedResult& result)
{
    const std::scoped_lock lock(mutex_);
    if (newestHasNewFrame_ && result->isNewFrame && statistics_ != nullptr)
        statistics_->countDropped(Stage::Display);
    newestHasNewFrame_ = newestHasNewFrame_ || result->isNewFrame;
    newest_ = result;
    noteChange();
}

void Presenter::stop()
{
    const std::scoped_lock lock(mutex_);
    onReady_ = [] {};
}

void Presenter::setLayout(const ScreenLayout& layout)
{
    const std::scoped_lock lock(mutex_);
    if (std::exchange(layout_, layout) != layout)
        noteChange();
}

void Presenter::noteChange()
{
    if (newest_ && layout_.area.width > 0 && !std::exchange(isStale_, true))
        onReady_();
}

bool Presenter::swapNewest(Presentation& shown)
{
    std::unique_lock lock(mutex_);
    if (!std::exchange(isStale_, false))
        return false;
    const SharedResult result = newest_;
    const ScreenLayout layout = layout_;
    const bool hasNewFrame = std::exchange(newestHasNewFrame_, false);
    lock.unlock();
    shown = layout.present(result, this, pool_);
    shown.hasNewFrame = hasNewFrame;
    return true;
}

bool Presenter::idle() const
{
    const std::scoped_lock lock(mutex_);
    return !isStale_;
}

} // namespace kernelcam
