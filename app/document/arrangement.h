#pragma once

#include "chain/workspaces.h"
#include "document/document.h"

namespace kernelcam {

// Says which views are on screen: the workspace, the choice for each of its tiles, and any view that is shown
// alone. All but the last belong to the document in front.
// Threads: the GUI's.
class Arrangement final : public QObject {
    Q_OBJECT

public:
    explicit Arrangement(Documents& documents) : documents_(documents) {}

    const Tiling& tiling() const { return documents_.front().tiling; }
    const Workspace& workspace() const;
    Views tiles() const;
    Views tilesIn(const Workspace& workspace) const;
    Views visible() const;
    bool isAlone() const { return alone_.has_value(); }

    void choose(const Workspace& workspace);
    void reset(const Workspace& workspace); // Chooses a workspace, with its usual tiles.
    // Shows these in the workspace that has most of them.
    void show(const Views& views, const Chain& chain);
    // A view that is in another tile already changes places with this one's.
    void replace(const std::string& shown, const std::string& view);
    void add(const std::string& view);
    void remove(const std::string& view);
    void showAlone(std::size_t tile);
    void showAll();

    // These keep the arrangement in step with changes to the chain.
    void restore(Tiling tiling);
    void followDocument()
    {
        set(tiling(), std::nullopt);
    } // Call this when another document comes to the front.
    void renameStep(const Chain& before, const std::string& name, const std::string& newName);
    void keepOnlyViewsOf(const Chain& chain);

    // Shows a take's own views, unless the user has chosen others for it.
    void followTake(const Views& recorded, const Chain& chain);
    Views ownTiles() const;
    Views viewsChosenForTake() const { return documents_.front().hasChosenViews ? visible() : Views(); }

Q_SIGNALS:
    void changed();

private:
    Tiling tilingWith(const Views& views, const Chain& chain) const;
    void setTiles(Views views);
    void choose(Tiling tiling, std::optional<std::size_t> alone = {});
    void set(Tiling tiling, std::optional<std::size_t> alone);

    Documents& documents_;
    std::optional<std::size_t> alone_;
};

} // namespace kernelcam
