#include "display/presenter.h"
#include "chain/workspaces.h"

namespace kernelcam {

// The cells have the source's shape if any view does, so that they stand still while a warp's corner is
// dragged.
std::vector<Rect> ScreenLayout::places(const Result& result) const
{
    const std::vector<Size> sizes = result.sizesOf(result.visible);
    const Size shape = sizes.empty() || contains(sizes, result.size()) ? result.size() : sizes.front();
    const auto arrange = result.visible == defaultViews() ? arrangeTiles : arrangeTilesOnScreen;
    std::vector<Rect> cells = arrange(static_cast<int>(sizes.size()), shape, area, spacing);
    for (std::size_t i = 0; i < cells.size(); ++i) {
        if (sizes[i] != shape)
            cells[i] = centredIn(cells[i], fitWithin(sizes[i], cells[i].size));
    }
    return cells;
}

std::vector<Rendering> ScreenLayout::renderings(const Result& result) const
{
    std::vector<Rendering> all;
    for (const Rect& place : places(result)) {
        const std::string& view = result.visible[all.size()];
        all.push_back({place.size, {{view, viewport.of(result.geometryOf(view).size), {0, 0, place.size}}}});
    }
    return all;
}

Presentation ScreenLayout::present(const SharedResult& result, const ResultSink* sink,
                                   const ImagePool& pool) const
{
    const std::vector<Rendering> wanted = renderings(*result);
    const std::vector<Rect> cells = places(*result);
    Presentation presentation{result, {}};
    for (std::size_t i = 0; i < wanted.size(); ++i) {
        const std::string& view = result->visible[i];
        const auto made = std::ranges::find_if(result->rendered, [&](const Rendered& rendered) {
            return rendered.sink == sink && rendered.rendering.tiles.front().view == view;
        });
        const bool isUsed =
            made != result->rendered.end() && (made->rendering == wanted[i] || !result->has(view));
        if (!isUsed && !result->has(view))
            continue;
        const Geometry geometry = result->geometryOf(view);
        presentation.tiles.push_back(
            {view, cells[i], isUsed ? made->image : result->render(wanted[i], pool), geometry,
             partShown((isUsed ? made->rendering : wanted[i]).tiles.front(), geometry.size)});
    }
    return presentation;
}

std::vector<Rendering> Presenter::renderings(const Result& upcoming)
{
    const std::scoped_lock lock(mutex_);
    return layout_.area.width > 0 ? layout_.renderings(upcoming) : std::vector<Rendering>();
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
