#pragma once

#include "chain/preset.h"
#include "document/arrangement.h"
#include "engine/request.h"

namespace kernelcam {

// Makes every change to the chain of the document in front, so that each can be undone. An edit that is
// refused changes nothing, and a notice says why. Threads: the GUI's.
class ChainEditor final : public QObject {
    Q_OBJECT

public:
    ChainEditor(Documents& documents, StateStore& store, Arrangement& arrangement, Notices& notices,
                SharedClock clock);

    const Chain& chain() const { return chain_; }
    const Chain& ownChain() const { return documents_.live().chain; }
    const ChainOverrides& takeChanges() const { return documents_.front().overrides; }

    bool isOnTake() const { return documents_.hasTake(); }

    // This is for the command line's changes, which cannot be undone.
    void startWith(const Chain& chain)
    {
        adopt([&](Document& document) { document.chain = chain; });
    }

    // A quick run of changes to one number, as from a held key or a wheel, is undone as one.
    void set(const std::string& key, const std::string& value) { set({{key, value}}); }
    void set(const std::vector<Edit::Setting>& settings);
    // This is for settings that follow the mouse, which are not edits that anyone would want to undo.
    void steer(const std::vector<Edit::Setting>& settings);
    // All the edits between a call with true and a call with false are undone as one.
    void setDragging(bool dragging);
    // Turns a switch over, or moves a choice on to its next value.
    void cycle(const std::string& key);

    // Adds a step, and gives it a tile. The step reads the last added step that the views depend on, or else
    // the source. Returns its name, which is empty if it was refused.
    std::string addStep(const Filter& filter);
    // See chain/rewiring.h. The first two return the new step's name, or nothing.
    std::string insertStep(const Filter& filter, const std::string& after);
    std::string duplicateStep(const std::string& name);
    void moveStepEarlier(const std::string& name);

    void renameStep(const std::string& name, const std::string& newName);
    void removeStep(const std::string& name);

    // See chainOfPreset().
    void usePreset(const Preset& preset);
    // Opens a workspace. If it has a preset, that tunes its steps on the first visit, unless the user has
    // tuned them. A workspace that is made of added steps gets them whenever it has none.
    void visit(const Workspace& workspace);
    // Opens a workspace with its usual tiles, and adds any steps that those need.
    void restore(const Workspace& workspace);

    // Adds an edit of the slides to the history: see Document::Version. Edits that follow each other with the
    // same key are undone as one.
    void noteSlideEdit(std::function<void()> swap, const std::string& key = {});

    bool canUndo() const { return !documents_.front().past.empty(); }
    bool canRedo() const { return !documents_.front().future.empty(); }
    void undo() { travel(documents_.front().past, documents_.front().future); }
    void redo() { travel(documents_.front().future, documents_.front().past); }

    // `changes` take the place of those that have been made to the take so far.
    void followTake(const ChainViews& recorded, const std::optional<ChainOverrides>& changes = {});
    void leaveTake();
    // See Documents.
    void openShow() { documents_.openShow(); }
    void closeShow(bool isKept);

Q_SIGNALS:
    void changed();
    void visited(const kernelcam::Workspace& workspace);

private:
    using Version = Document::Version;

    Version currentVersion() const;
    bool edit(const ChainChange& change, const std::function<void()>& rearrange = {},
              const std::string& key = {});
    void remember(Version before, const std::string& nudgedKey);
    void travel(std::deque<Version>& from, std::deque<Version>& to);
    void adopt(const std::function<void(Document&)>& change, const std::function<void()>& rearrange = {});

    Documents& documents_;
    StateStore& store_;
    Arrangement& arrangement_;
    Notices& notices_;
    SharedClock clock_;
    Chain chain_; // This is the document's chain with its overrides applied.
    bool dragging_ = false;
    bool dragIsRemembered_ = false;
    std::string lastNudged_;
    TimePoint lastNudgedAt_;
};

} // namespace kernelcam
