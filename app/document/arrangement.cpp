#include "document/arrangement.h"

#include "chain/edit.h"
#include "chain/standard_steps.h"
#include <algorithm>

namespace kernelcam {
namespace {

const Workspace& workspaceOf(const Tiling& tiling)
{
    const auto found = std::ranges::find(allWorkspaces(), tiling.workspace, &Workspace::title);
    return found == allWorkspaces().end() ? allWorkspaces().front() : *found;
}

Views tilesOf(const Tiling& tiling)
{
    const auto chosen = tiling.tiles.find(std::string(workspaceOf(tiling).title));
    return chosen == tiling.tiles.end() ? workspaceOf(tiling).views : chosen->second;
}

Tiling withTiles(Tiling tiling, Views views)
{
    tiling.tiles[std::string(workspaceOf(tiling).title)] = std::move(views);
    return tiling;
}

} // namespace

const Workspace& Arrangement::workspace() const
{
    return workspaceOf(tiling());
}

Views Arrangement::tiles() const
{
    return tilesOf(tiling());
}

Views Arrangement::tilesIn(const Workspace& workspace) const
{
    return tilesOf({std::string(workspace.title), tiling().tiles});
}

Views Arrangement::ownTiles() const
{
    return tilesOf(documents_.live().tiling);
}

Views Arrangement::visible() const
{
    // A document with fewer tiles may just have come to the front.
    return alone_ && *alone_ < tiles().size() ? Views{tiles()[*alone_]} : tiles();
}

void Arrangement::choose(const Workspace& workspace)
{
    choose(Tiling{std::string(workspace.title), tiling().tiles});
}

void Arrangement::reset(const Workspace& workspace)
{
    choose(withTiles({std::string(workspace.title), tiling().tiles}, workspace.views));
}

void Arrangement::show(const Views& views, const Chain& chain)
{
    choose(tilingWith(views, chain));
}

Tiling Arrangement::tilingWith(const Views& views, const Chain& chain) const
{
    // A filter's own views say more than the source, which nearly every workspace has.
    const auto share = [&](const Workspace& candidate) {
        int score = 0;
        // A workspace that is made of added steps is the home of all such steps from its own group of
        // filters.
        const bool hasAddedSteps = Chain().existing(candidate.views) != candidate.views;
        for (const std::string& view : chain.existing(views)) {
            const Step& step = *chain.view(view).step;
            if (isStandardName(view) && contains(candidate.views, view))
                score += view == defaultViews().front() ? 1 : 2;
            else if (!step.isStandard() && hasAddedSteps && step.filter->group == candidate.title)
                score += 3;
        }
        return std::pair(score, &candidate == &workspace());
    };
    return withTiles(
        {std::string(std::ranges::max_element(allWorkspaces(), {}, share)->title), tiling().tiles}, views);
}

void Arrangement::replace(const std::string& shown, const std::string& view)
{
    Views views = tiles();
    for (std::string& tile : views) {
        if (tile == shown || tile == view)
            tile = tile == shown ? view : shown;
    }
    choose(withTiles(tiling(), std::move(views)), alone_);
}

void Arrangement::add(const std::string& view)
{
    Views views = tiles();
    addMissing(views, {view});
    setTiles(std::move(views));
}

void Arrangement::remove(const std::string& view)
{
    Views views = tiles();
    if (views.size() > 1)
        std::erase(views, view);
    setTiles(std::move(views));
}

void Arrangement::setTiles(Views views)
{
    choose(withTiles(tiling(), std::move(views)));
}

void Arrangement::showAlone(std::size_t tile)
{
    if (tile < tiles().size())
        choose(tiling(), tile);
}

void Arrangement::showAll()
{
    choose(tiling());
}

void Arrangement::restore(Tiling tiling)
{
    choose(std::move(tiling));
}

void Arrangement::renameStep(const Chain& before, const std::string& name, const std::string& newName)
{
    const auto isRenamed = [&](const std::string& view) {
        return renamedView(before, view, name, newName) != view;
    };
    Tiling renamed = std::ranges::any_of(tiles(), isRenamed) ? withTiles(tiling(), tiles()) : tiling();
    for (auto& [workspace, views] : renamed.tiles) {
        for (std::string& view : views)
            view = renamedView(before, view, name, newName);
    }
    choose(std::move(renamed), alone_);
}

void Arrangement::keepOnlyViewsOf(const Chain& chain)
{
    Tiling kept = tiling();
    for (auto& [workspace, views] : kept.tiles)
        views = chain.existing(views);
    std::erase_if(kept.tiles, [](const auto& chosen) { return chosen.second.empty(); });
    const Views usual = tilesOf(kept);
    if (const Views left = chain.existing(usual); left != usual)
        kept = withTiles(std::move(kept), left.empty() ? defaultViews() : left);
    if (kept == tiling())
        return;
    const std::optional<std::size_t> alone = tilesOf(kept) == tiles() ? alone_ : std::nullopt;
    set(std::move(kept), alone);
}

void Arrangement::followTake(const Views& recorded, const Chain& chain)
{
    if (!documents_.front().hasChosenViews)
        set(tilingWith(recorded, chain), std::nullopt);
}

// What the user chooses stands, whatever a take goes on to show.
void Arrangement::choose(Tiling tiling, std::optional<std::size_t> alone)
{
    documents_.front().hasChosenViews = documents_.hasTake();
    set(std::move(tiling), alone);
}

void Arrangement::set(Tiling tiling, std::optional<std::size_t> alone)
{
    alone_ = alone;
    documents_.front().tiling = std::move(tiling);
    documents_.save();
    Q_EMIT changed();
}

} // namespace kernelcam
