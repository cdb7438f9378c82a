#pragma once

#include "chain/step.h"
#include "core/lists.h"

namespace kernelcam {

inline constexpr int maxAddedSteps = 64;

// The one parameter that belongs to a whole chain.
inline constexpr Param engineFuse{
    .key = "engine.fuse",
    .label = "Fuse steps",
    .help = "Runs the classic blur and Sobel as one pass, and hands masks from step to step as bits. Off, "
            "each step runs by itself. The picture is the same.",
    .type = ParamType::Switch,
    .initial = true,
    .shortcut = 'F',
};

// One view of one step. It is valid for as long as its chain is.
struct Port {
    const Step* step;
    const View* view;

    std::string name() const { return step->nameOf(*view); }
    std::string title() const { return step->titleOf(*view); }
};

// One parameter of one step, or of the whole chain if `step` is null.
struct Control {
    std::string key;
    const Step* step;
    const Param* param;
};

// The built-in steps, and then those that a user has added. It never changes, so copies share their steps,
// and chain/edit.h makes new chains from old ones. Threads: any.
class Chain {
public:
    Chain(); // The default chain: see default_chain.cpp.

    // Throws UsageError, which names the steps, if an input does not exist or inputs form a loop.
    explicit Chain(std::vector<Step> steps, Settings options = {});

    const std::vector<Step>& steps() const;
    const Step& frameStep() const { return steps().front(); } // It reads the frame, for all the others.
    const Settings& options() const;

    // These take exact names.
    const Step* findStep(std::string_view name) const;
    std::optional<Port> findView(std::string_view name) const;
    Views existing(Views views) const;

    // These take names as people type them, and throw UsageError with the nearest name if there is no such
    // thing. A step's name also stands for its main view.
    const Step& step(std::string_view typed) const;
    Port view(std::string_view typed) const;
    const Control& control(std::string_view typedKey) const;

    // Reads "A,B", and gives exact names. Only the library may ask for vectors.
    enum class Allow : std::uint8_t { Pictures, Vectors };
    Views parseViews(std::string_view typed, Allow allow = Allow::Pictures) const;

    // What lists and menus offer.
    Views pictures() const;
    const std::vector<Control>& controls() const;

    const Settings& settingsOf(const Control& control) const;
    std::string text(std::string_view typedKey) const;
    // The tables of the steps that are not bypassed, each after those of any steps that it depends on.
    Views tables() const;

    // The view that a pass of the step is given for an operand, before any conversion. An optional input that
    // is left empty is given the main one.
    std::string viewRead(const Step& step, const Operand& operand) const;

    PixelFormat formatOf(std::string_view name) const;
    Size sizeOfViews(Size frame) const
    {
        return frameStep().filter->sizeOfViews(frameStep().settings, frame);
    }

    bool operator==(const Chain& other) const;

private:
    struct Contents;
    std::vector<const Step*> sortSteps() const; // Each comes after those that it reads. Refuses loops.
    void settleFormats(Contents& contents) const;

    std::shared_ptr<const Contents> contents_;
};

} // namespace kernelcam
