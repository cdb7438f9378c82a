#pragma once

#include "core/pass.h"

namespace kernelcam {

struct Explanation;
struct Probe;

// What a pass keeps from one frame to the next.
enum class Memory : std::uint8_t {
    None,
    LastFrame, // It compares each frame with the one before.
    Model,     // It learns from many frames. Its step keeps the model even while nothing needs its views.
};

// A plane that a pass reads: one of its step's inputs, or a view that another pass of the same step makes.
struct Operand {
    Operand(const Param* param) : input(param) {}
    Operand(const View* own) : view(own) {}

    const Param* input = nullptr;
    const View* view = nullptr;
};

// The format in which a pass is given a plane that was made in another.
PixelFormat formatAs(const Operand& operand, PixelFormat made);

using PassFactory = std::unique_ptr<Pass> (*)();

// Declares one pass of a filter. A pass runs only when something needs one of its views.
struct PassInfo {
    std::string_view title; // It names the pass's time.
    std::vector<Operand> reads{};
    std::vector<const Param*> params{}; // All that it reads from the settings. Passes may share one.
    std::vector<const View*> views{};
    Memory memory = Memory::None;

    // Whether it reads each input byte once, in whole vectors, and so may read across the bus.
    bool (*streamsInput)(const Settings&) = nullptr;

    // Such passes can hand a mask on at one bit a pixel: see filters/masks/masks.h. One that has both set
    // makes a mask only if its first input is one.
    bool takesPackedMask = false;
    bool makesPackedMask = false;

    Explanation (*explain)(const Probe&) = nullptr;

    // Statements that make its view with OpenCV and NumPy. $in, $with and $out stand for the variables of
    // its first input, its second input and its view.
    std::string (*python)(const Settings&) = nullptr;

    PassFactory makeCpuPass = nullptr;
    PassFactory makeCudaPass = nullptr;
};

std::vector<const Param*> paramsOf(const std::vector<PassInfo>& passes);
std::vector<const View*> viewsOf(const std::vector<PassInfo>& passes);

// For a filter whose work is a program that the user writes.
struct CodeParams {
    const Param* text;
    const Param* file; // Setting it reads the text, unless the same edit has that too.

    // The further parameters that a program declares. They live for as long as the process does.
    std::vector<const Param*> (*declaredBy)(const std::string& text);
    // The lasting name of a file that was named from within `folder`, and that file's text. The second throws
    // UsageError.
    std::string (*locate)(const std::string& name, const std::string& folder);
    std::string (*load)(const std::string& located);
};

// Declares a kind of work. A step is one use of a filter.
struct Filter {
    std::string_view name; // As in `--add NAME=FILTER`. Its parameters' keys begin with it.
    std::string_view title;
    std::string_view group; // The heading under which menus offer it.
    std::string_view help;  // One line.
    std::vector<PassInfo> passes;
    std::vector<const View*> views = viewsOf(passes);    // The first is its main view.
    std::vector<const Param*> params = paramsOf(passes); // The first is its main input, if it has any.

    // Only the filter that reads the frame has this, and has no inputs. It gives the size of every view.
    Size (*sizeOfViews)(const Settings&, Size frame) = nullptr;

    // If it is set, the window lets the user pick colours from the step's input, and this gives the settings
    // that select them. With `adds`, what is selected already stays so.
    Assignments (*pickColours)(const Settings&, std::span<const Colour> picked, bool adds) = nullptr;

    const CodeParams* code = nullptr;

    // Those that a step has only under these settings.
    std::vector<const Param*> declaredParams(const Settings& settings) const;
    bool readsFrame() const { return sizeOfViews != nullptr; }
    bool learns() const;
    const View* table() const; // Null if it makes none.
    const PassInfo& passThatMakes(const View& view) const;
};

} // namespace kernelcam

#ifdef KERNELCAM_HAS_CUDA
#define KERNELCAM_CUDA_PASS(factory) factory
#else
#define KERNELCAM_CUDA_PASS(factory) nullptr
#endif
