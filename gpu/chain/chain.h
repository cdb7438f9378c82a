#pragma once

#include "base/lists.h"
#include "chain/step.h"

namespace kernelcam {

inline constexpr int maxAddedSteps = 64;

// This is the only parameter that belongs to a whole chain, and not to one of its steps.
inline constexpr Param engineFuse{
    .key = "engine.fuse",
    .label = "Fuse steps",
    .help = "Runs the classic blur and Sobel as one pass, and hands masks from step to step as bits. Off, "
            "each step runs by itself. The picture is the same.",
    .type = ParamType::Switch,
    .initial = true,
    .shortcut = 'F',
};

// Names one view of one step. It is valid for as long as its chain is.
struct Port {
    const Step* step;
    const View* view;

    std::string name() const { return step->nameOf(*view); }
    std::string title() const { return step->titleOf(*view); }
    bool isMontage() const { return view->isMontage && !step->isBypassed(); }
};

// Names one parameter of one step, or of the whole chain if `step` is null.
struct Control {
    std::string key;
    const Step* step;
    const Param* param;
};

// A chain is the standard steps, followed by those that a user has added. It never changes, so copies share
// their steps, and chain/edit.h makes new chains from old ones.
// Threads: any.
class Chain {
public:
    Chain(); // Makes a chain of the standard steps alone.

    // It adds any standard step that is missing. Throws UsageError, which names the steps, if an input does
    // not exist or inputs form a loop.
    explicit Chain(std::vector<Step> steps, Settings options = {});

    const std::vector<Step>& steps() const;
    std::span<const Step> addedSteps() const;
    // Returns the step through which this one's settings are changed. That is nearly always the step itself.
    const Step& ownerOfSettings(const Step& step) const;
    const Step& frameStep() const { return steps().front(); } // This step reads the frame for all the others.
    const Settings& options() const;

    // These take exact names.
    const Step* findStep(std::string_view name) const;
    std::optional<Port> findView(std::string_view name) const;
    Views existing(Views views) const;
    // Returns the view that a name from the manual would mean if no added step had taken it.
    std::optional<Port> findStandardView(std::string_view name) const;

    // These take names as people type them, and throw UsageError with the nearest name if there is no such
    // thing. A step's name also stands for its main view.
    const Step& step(std::string_view typed) const;
    Port view(std::string_view typed) const;
    const Control& control(std::string_view typedKey) const;
    // A standard name stays as it is, so that it goes on meaning whichever step holds it.
    std::string exactName(std::string_view typedView) const;

    // These read a list such as "A,B", and return exact names. Only the library may ask for views that hold
    // vectors.
    enum class Allow : std::uint8_t { Pictures, Vectors };
    Views parseViews(std::string_view typed, Allow allow = Allow::Pictures) const;

    // Returns the views that lists and menus offer.
    Views pictures() const;
    const std::vector<Control>& controls() const;

    const Settings& settingsOf(const Control& control) const;
    std::string text(std::string_view typedKey) const;
    // Returns the tables of the steps that are not bypassed. Each comes after the tables of any steps that it
    // depends on.
    Views tables() const;

    // Returns the view that a pass of the step reads for an operand, before any conversion. An optional input
    // that is left empty reads the same view as the main input.
    std::string viewRead(const Step& step, const Operand& operand) const;

    // A kernel's format is a guess until it has been tried. settled() gives a chain that knows what is known
    // now.
    PixelFormat formatOf(std::string_view name) const;
    Chain settled() const { return Chain(steps(), options()); }
    Size sizeOfSource(Size frame) const
    {
        return frameStep().filter->sizeOfSource(frameStep().settings, frame);
    }

    // `source` is the size of the source view, and `pictures` may be null.
    Geometry geometryOf(std::string_view name, Size source, const Pictures* pictures) const;

    bool operator==(const Chain& other) const;

private:
    struct Contents;
    void listViews(Contents& contents) const;
    // Puts each step after those that it reads, and throws if the inputs form a loop.
    std::vector<const Step*> sortSteps() const;
    void settleFormats(Contents& contents) const;

    std::shared_ptr<const Contents> contents_;
};

} // namespace kernelcam
