#pragma once

#include "user_code/reading/names.h"
#include "user_code/reading/program.h"

namespace kernelcam {

// Holds the comment lines by which a file says what its names and types leave open: see docs/code.md.
struct Directives {
    struct Slider {
        std::string name;
        SliderRange range;
        int line = 1;
    };
    struct Bind {
        std::string argument;
        std::string meaning;              // This is as it was written.
        std::vector<std::string> details; // These are in lower case.
        int line;
    };
    struct Buffer {
        Slot slot;
        int line;
    };
    struct LaunchLine {
        std::string kernel;
        std::vector<std::string> pointers;
        int line;
        std::optional<std::array<int, 2>> grid{};
        std::optional<std::array<int, 2>> block{};
        std::optional<int> sharedBytes{};
    };

    std::vector<Slider> sliders{};
    std::optional<std::array<int, 2>> block{};
    std::vector<Bind> binds{};
    std::vector<Buffer> buffers{};
    std::vector<LaunchLine> launches{};

    const Bind* bindOf(std::string_view argument) const;
    const Buffer* bufferNamed(std::string_view name) const;
};

// No slider can have these names, because a code step has such keys already.
bool isTakenKey(std::string_view name);

// A comment that only happens to start with one of the words, as in "launch: one thread a pixel", is left
// alone.
Directives readDirectives(const Program& program, Diagnostics& problems);

// Returns the text with this `bind:` line for an argument, in place of any that it had. An empty meaning
// removes it.
std::string withBindLine(const std::string& text, const std::string& argument, const std::string& meaning);

} // namespace kernelcam
