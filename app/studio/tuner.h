#pragma once

#include "engine/preset.h"
#include "pipeline/pipeline.h"
#include "studio/arrangement.h"

#include <deque>

namespace kernelcam {

// Every change of the settings, so that each can be undone.
// Threads: the GUI's.
class Tuner {
public:
    Tuner(Pipeline& pipeline, Arrangement& arrangement) : pipeline_(pipeline), arrangement_(arrangement) {}

    // A quick run of changes to one number, as from a held key or a wheel, is one step.
    void edit(const Assignments& edit);

    // All the edits from true until false are one step.
    void setDragging(bool dragging);

    // What it does not name goes back to its default, except for which way up the picture is.
    void usePreset(const Preset& preset);
    bool isUsing(const Preset& preset) const;

    bool canUndo() const { return !past_.empty(); }
    bool canRedo() const { return !future_.empty(); }
    void undo() { travel(past_, future_); }
    void redo() { travel(future_, past_); }

private:
    struct Step {
        Settings settings;
        Views views; // Empty unless the step changed them.
    };

    Settings settingsOf(const Preset& preset) const;
    void remember(Step step);
    void travel(std::deque<Step>& from, std::deque<Step>& to);

    Pipeline& pipeline_;
    Arrangement& arrangement_;
    std::deque<Step> past_;
    std::deque<Step> future_;
    bool dragging_ = false;
    bool dragHasStep_ = false;
    const Param* lastNudged_ = nullptr;
    TimePoint lastNudgedAt_;
};

} // namespace kernelcam
