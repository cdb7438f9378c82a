#pragma once

#include "chain/preset.h"
#include "engine/request.h"
#include "pipeline/retuning.h"
#include "studio/arrangement.h"
#include <deque>

namespace kernelcam {

// Holds the chain on screen, and makes every change to it, so that each can be undone. An edit that is
// refused changes nothing, and a notice says why. While a take plays, the chain is the take's and has its own
// undo history, and the user's chain is left alone.
// Threads: the GUI's.
class ChainEditor final : public QObject {
    Q_OBJECT

public:
    ChainEditor(StateStore& store, Arrangement& arrangement, Notices& notices, SharedClock clock);

    const Chain& chain() const { return chain_; }
    const Chain& ownChain() const { return store_.state().chain; }
    const Retuning& takeChanges() const { return takeChanges_; }

    bool isOnTake() const { return recorded_.has_value(); }

    // This is for the command line's changes, which cannot be undone.
    void startWith(const Chain& chain) { adopt({chain, {}}, {}); }

    // A quick run of changes to one number, as from a held key or a wheel, is undone as one.
    void set(const std::string& key, const std::string& value) { set({{key, value}}); }
    void set(const std::vector<Edit::Setting>& settings);
    // All the edits between a call with true and a call with false are undone as one.
    void setDragging(bool dragging);
    // Turns a switch over, or moves a choice on to its next value.
    void cycle(const std::string& key);

    // Adds a step, and gives it a tile. The step reads the last added step that the views depend on, or else
    // the source. Returns its name, which is empty if it was refused.
    std::string addStep(const Filter& filter);
    void renameStep(const std::string& name, const std::string& newName);
    void removeStep(const std::string& name);

    // See chainOfPreset().
    void usePreset(const Preset& preset);
    // Opens a workspace. If it has a preset, that tunes its steps on the first visit, unless the user has
    // tuned them. A workspace that is made of added steps gets them whenever it has none.
    void visit(const Workspace& workspace);
    // Opens a workspace with its usual tiles, and adds any steps that those need.
    void restore(const Workspace& workspace);

    bool canUndo() const { return !history().past.empty(); }
    bool canRedo() const { return !history().future.empty(); }
    void undo() { travel(history().past, history().future); }
    void redo() { travel(history().future, history().past); }

    // `changes` take the place of those that have been made to the take so far.
    void followTake(const ChainViews& recorded, const std::optional<Retuning>& changes = {});
    void leaveTake();

Q_SIGNALS:
    void changed();

private:
    struct Version {
        Chain own;
        Retuning takeChanges;
        std::optional<Tiling> tiling{}; // This is set only if the edit changed the tiling too.
    };
    struct History {
        std::deque<Version> past;
        std::deque<Version> future;
    };

    History& history() { return recorded_ ? takeHistory_ : ownHistory_; }
    const History& history() const { return recorded_ ? takeHistory_ : ownHistory_; }
    bool edit(const ChainChange& change, const std::function<void()>& rearrange = {},
              const std::string& key = {});
    void remember(Version before, const std::string& nudgedKey);
    void travel(std::deque<Version>& from, std::deque<Version>& to);
    void adopt(const Version& version, const std::function<void()>& rearrange);

    StateStore& store_;
    Arrangement& arrangement_;
    Notices& notices_;
    SharedClock clock_;
    Chain chain_;
    std::optional<Chain> recorded_; // While a take plays, this is the chain of its current frame.
    Retuning takeChanges_;
    History ownHistory_;
    History takeHistory_;
    bool dragging_ = false;
    bool dragIsRemembered_ = false;
    std::string lastNudged_;
    TimePoint lastNudgedAt_;
};

} // namespace kernelcam
