#pragma once

#include "user_code/reading/directives.h"
#include "user_code/reading/kernel_file.h"
#include "user_code/reading/parameters.h"

namespace kernelcam {

// Holds one `kernel<<<...>>>(...)` in a file's host code.
struct HostLaunch {
    std::string_view kernel;
    std::vector<TokenSpan> templateArguments;
    std::vector<TokenSpan> configuration;
    std::vector<TokenSpan> arguments;
};

// A call is one launch while it is being worked out.
struct Call {
    const Declaration* kernel;
    const Directives::LaunchLine* line = nullptr;
    std::optional<HostLaunch> host{};
    TemplateArguments templateArguments{};
    std::string function{};
    std::vector<Parameter> parameters{};
    Reach reach{};

    // Returns the name by which other calls know the memory that a parameter points to.
    std::string memoryOf(std::size_t parameter) const;
};

// Holds what the stages of reading a file share. Each stage is declared here, in the order in which they run.
struct Binding {
    const Program& program;
    Directives directives;
    KernelFile& file;
    std::vector<Call> calls{};

    void complain(const Token& at, std::string message) const
    {
        file.problems.push_back(program.diagnosticAt(at, std::move(message)));
    }
};

// Decides which kernels run, and in which order.
void chooseCalls(Binding& binding);
// Makes a launch for each call, and gives each pointer its slot.
void bindPointers(Binding& binding);
// Says how each picture's pixels are held.
void describePictures(Binding& binding);
void bindNumbers(Binding& binding);
void guessShapes(Binding& binding);
// Leaves the host's code aside, and fills the `__constant__` tables.
void prepareSources(Binding& binding);

} // namespace kernelcam
