#pragma once

#include "pipeline/pipeline.h"
#include "settings/saved_state.h"

namespace kernelcam {

// Which views are on screen: the workspace, the choice for each of its tiles, and any that is alone.
// Threads: the GUI's.
class Arrangement {
public:
    Arrangement(Pipeline& pipeline, SavedLayout& layout) : pipeline_(pipeline), layout_(layout) {}

    const Workspace& workspace() const;
    Views tiles() const;
    bool isAlone() const { return alone_.has_value(); }

    void choose(const Workspace& workspace);
    void resetTiles() { setTiles(workspace().views); }

    // In the workspace that has most of them.
    void show(const Views& views);

    // A view that is in another tile already changes places with this one's.
    void replace(const View& shown, const View& view);
    void add(const View& view);
    void remove(const View& view);

    void showAlone(std::size_t tile);
    void showAll();

    // Takes note of views that the command line or a take has put on screen.
    void followPipeline();

private:
    void moveTo(const Views& views);
    void setTiles(Views views);
    Views visible() const;
    void publish();

    Pipeline& pipeline_;
    SavedLayout& layout_;
    std::optional<std::size_t> alone_;
};

} // namespace kernelcam
