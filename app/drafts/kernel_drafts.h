#pragma once

#include "drafts/autosave.h"

namespace kernelcam {

// Keeps every kernel that the user types as a file of its own, whatever then becomes of the chain. A window
// writes only the files that it has made, and none is ever deleted. Threads: the GUI's.
class KernelDrafts {
public:
    explicit KernelDrafts(Notices& notices);

    static Path folder();
    std::vector<Path> newestFirst();

    // Typing goes on in the draft that has the text `before`, unless most of that has been replaced.
    void noteTyping(const std::string& step, const std::string& before, const std::string& text);
    // Keeps a text that was not typed here, unless a draft has it already.
    void keep(const std::string& step, const std::string& text);
    // Tells whether this window has been given the text by one of those two, and it has not been typed over
    // since.
    bool holds(const std::string& text) const;

    void flush() { autosave_.flush(); }

private:
    struct Draft {
        std::string step;
        std::string text;
        Path file{}; // This is empty until the draft is first written, and for one that an earlier run wrote.
        bool isSaved = false;
    };

    void write();

    std::vector<Draft> drafts_;
    Autosave autosave_;
};

} // namespace kernelcam
