#include "studio/arrangement.h"

#include "engine/relevance.h"
#include "filters/registry.h"

namespace kernelcam {

const Workspace& Arrangement::workspace() const
{
    const auto found = std::ranges::find(allWorkspaces(), layout_.workspace, &Workspace::title);
    return found == allWorkspaces().end() ? allWorkspaces().front() : *found;
}

Views Arrangement::tiles() const
{
    const auto chosen = layout_.tiles.find(std::string(workspace().title));
    return chosen == layout_.tiles.end() ? workspace().views : chosen->second;
}

Views Arrangement::visible() const
{
    return alone_ ? Views{tiles().at(*alone_)} : tiles();
}

void Arrangement::choose(const Workspace& workspace)
{
    layout_.workspace = workspace.title;
    showAll();
}

void Arrangement::show(const Views& views)
{
    moveTo(views);
    publish();
}

void Arrangement::moveTo(const Views& views)
{
    const auto share = [&](const Workspace& candidate) {
        const auto held =
            std::ranges::count_if(views, [&](const View* view) { return contains(candidate.views, *view); });
        // A filter's own views say more than the source, which every workspace has.
        return std::pair(
            2 * held - (contains(candidate.views, *allViews().front()) && contains(views, *allViews().front())
                            ? 1
                            : 0),
            &candidate == &workspace());
    };
    layout_.workspace = std::ranges::max_element(allWorkspaces(), {}, share)->title;
    layout_.tiles[layout_.workspace] = views;
    alone_.reset();
}

void Arrangement::replace(const View& shown, const View& view)
{
    Views views = tiles();
    for (const View*& tile : views) {
        if (tile == &shown || tile == &view)
            tile = tile == &shown ? &view : &shown;
    }
    layout_.tiles[std::string(workspace().title)] = std::move(views);
    publish();
}

void Arrangement::add(const View& view)
{
    Views views = tiles();
    addMissing(views, {&view});
    setTiles(std::move(views));
}

void Arrangement::remove(const View& view)
{
    Views views = tiles();
    if (views.size() > 1)
        std::erase(views, &view);
    setTiles(std::move(views));
}

void Arrangement::setTiles(Views views)
{
    layout_.tiles[std::string(workspace().title)] = std::move(views);
    showAll();
}

void Arrangement::showAlone(std::size_t tile)
{
    if (tile >= tiles().size())
        return;
    alone_ = tile;
    publish();
}

void Arrangement::showAll()
{
    alone_.reset();
    publish();
}

void Arrangement::followPipeline()
{
    if (const Views views = pipeline_.views(); views != visible()) {
        moveTo(views);
        pipeline_.wish([](Wishes& wishes) { wishes.hidden.clear(); });
    }
}

void Arrangement::publish()
{
    // Looking at one view alone must not cost a model its training.
    const Settings settings = pipeline_.settings();
    Views learning = alone_ ? tiles() : Views{};
    std::erase_if(learning, [&](const View* view) {
        const std::vector<const Filter*> stages = stagesOf(settings, {view});
        return std::ranges::all_of(stages, [](const Filter* filter) { return filter->restartLabel.empty(); });
    });
    pipeline_.setViews(visible(), std::move(learning));
}

} // namespace kernelcam
