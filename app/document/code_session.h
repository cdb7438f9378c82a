#pragma once

#include "document/chain_editor.h"
#include "document/code_permissions.h"
#include "drafts/kernel_drafts.h"
#include "user_code/checker/analysis.h"
#include "user_code/compiler.h"
#include "user_code/gallery.h"
#include <QFileSystemWatcher>

namespace kernelcam {

// The kernel that is being edited. What is typed is a draft, which is saved with the window's state. It is
// compiled at each pause, and goes into the chain only once it compiles, so the last good kernel keeps
// running. All that is typed also goes to KernelDrafts, which has it even after the chain has lost it.
// Threads: the GUI's.
class CodeSession final : public QObject {
    Q_OBJECT

public:
    CodeSession(ChainEditor& editor, Arrangement& arrangement, StateStore& store,
                CodePermissions& permissions, Notices& notices);

    // Call this once the command line has made its changes to the chain. Unless `runsFilesAsTheyAre`, edits
    // that the last run left unsaved come back.
    void start(bool runsFilesAsTheyAre);
    KernelDrafts& drafts() { return drafts_; }

    // These give the code steps behind the tiles, and the one that is being edited, which is null if there is
    // none.
    const std::vector<std::string>& steps() const { return steps_; }
    const Step* step() const { return editor_.chain().findStep(chosen_); }
    void choose(const std::string& step);

    enum class State : std::uint8_t { NeedsConsent, Compiling, Running, Broken };
    State state() const;
    std::string text() const;
    std::string file() const;
    bool hasOwnFile() const { return permissions_.isUsersFile(file()); }
    bool hasUnsavedEdits() const;
    // Tells whether another program has changed the file, so that saving would replace what it wrote.
    bool fileHasChanged() const;
    const CompiledKernel& outcome() const { return outcome_; } // This is for the last text that was compiled.
    const KernelAnalysis& analysis() const { return analysis_; } // So is this.
    const Diagnostics& notes() const { return notes_; }

    // Writes the `bind:` line for an argument. An empty meaning leaves it to be guessed.
    void bind(const std::string& argument, const std::string& meaning);
    void type(const std::string& text);
    void consent();
    // Takes a file or a gallery's name. It replaces the code of the step, or else gets a new step.
    void open(const std::string& name);
    void restore(const Path& draft); // Does the same for an earlier draft.
    void saveAs(const std::string& path);

    // Shows the difference from a view in a tile of its own. An empty name removes that tile.
    void checkAgainst(const std::string& view);
    std::string checkedAgainst() const;

    void setArchitecture(const std::string& architecture);

Q_SIGNALS:
    void changed();
    void allowed();

private:
    void followChain();
    void carryDraftsOverRenames();
    void tellOfReplacedText();
    void catchUpWithFile(const Step& step, bool runsFilesAsTheyAre);
    void use(const std::string& file, const std::string& text);
    void adoptFile(const Step& step, const std::string& text);
    bool isAsLastSeen(const std::string& file, const std::string& text) const;
    void noteSeen(const std::string& file, const std::string& text);
    std::string textOf(const Step& step) const { return draftOf(step).value_or(ownTextOf(step.code())); }
    std::string programOf(const Step& step, const std::string& text) const;
    void watchFiles();
    void reload(const QString& path);
    std::optional<std::string> draftOf(const Step& step) const;
    void setDraft(const Step& step, const std::optional<std::string>& text);
    void compile();
    void collect(const std::string& program, const CompiledKernel& outcome, const KernelAnalysis& analysis);

    ChainEditor& editor_;
    Arrangement& arrangement_;
    StateStore& store_;
    CodePermissions& permissions_;
    Notices& notices_;
    KernelDrafts drafts_;
    Chain remembered_; // The last run left this chain.
    Chain followed_;
    std::vector<std::string> followedTexts_;
    std::string lastSaved_;
    std::vector<std::string> steps_;
    std::string chosen_;
    std::string architecture_;

    // Each of these is an architecture and a text.
    using Build = std::pair<std::string, std::string>;
    Build compiling_;
    std::optional<Build> compiled_;
    CompiledKernel outcome_;
    KernelAnalysis analysis_;
    Diagnostics notes_;
    TimePoint typedAt_;
    QTimer pause_;
    QFileSystemWatcher* watcher_ = nullptr;
    std::future<void> waiting_; // This is valid while a compiler runs.
};

} // namespace kernelcam
