#pragma once

#include "user_code/reading/program.h"
#include "user_code/reading/reading.h"

namespace kernelcam {

// Holds one parameter of a kernel, with what the kernel's text seems to do with it.
struct Parameter {
    Token name;
    std::string type{}; // This is the type as it was written.
    Argument::Form form = Argument::Form::Plain;
    std::optional<Element> element{}; // It is empty if the type is none that can be passed.
    bool isConst = false;
    bool isSwitch = false;
    std::optional<bool> isRedFirst{}; // The members of a structure may say which colour comes first.

    bool isRead = false;
    bool isWritten = false;
    bool isAccumulated = false; // It is written by atomics, or only at its start.
    bool takesMinimum = false;
    bool isWrittenPerBlock = false;
    int writtenAtLine = 0;

    bool isMemory() const { return form != Argument::Form::Plain; }
};

// Gives the arguments of a template by their names.
using TemplateArguments = std::map<std::string_view, std::string>;

std::vector<Parameter> parametersOf(const Declaration& kernel, const Program& program,
                                    const TemplateArguments& given);

// Returns nothing unless the tokens name a number, a vector or a structure of like numbers.
std::optional<Element> elementOf(TokenSpan type, const Program& program);

} // namespace kernelcam
