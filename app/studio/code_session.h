#pragma once

#include "filters/code/compiler.h"
#include "studio/chain_editor.h"
#include "studio/code_permissions.h"
#include <QFileSystemWatcher>

namespace kernelcam {

// The kernel that is being edited. What is typed is a draft, which is saved with the window's state. It is
// compiled at each pause, and goes into the chain only once it compiles, so the last good kernel keeps
// running. Threads: the GUI's.
class CodeSession final : public QObject {
    Q_OBJECT

public:
    CodeSession(ChainEditor& editor, Arrangement& arrangement, StateStore& store,
                CodePermissions& permissions, Notices& notices);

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
    const CompiledKernel& outcome() const { return outcome_; } // This is for the last text that was compiled.

    void type(const std::string& text);
    void consent();
    // Takes a file or a gallery's name. It replaces the code of the step, or else gets a new step.
    void open(const std::string& name);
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
    void watchFiles();
    void reload(const QString& path);
    std::optional<std::string> draftOf(const Step& step) const;
    void setDraft(const Step& step, const std::optional<std::string>& text);
    void compile();
    void collect();

    ChainEditor& editor_;
    Arrangement& arrangement_;
    StateStore& store_;
    CodePermissions& permissions_;
    Notices& notices_;
    Chain followed_;
    std::vector<std::string> steps_;
    std::string chosen_;
    std::string architecture_;

    // Each of these is an architecture and a text.
    using Build = std::pair<std::string, std::string>;
    Build compiling_;
    std::optional<Build> compiled_;
    std::shared_future<CompiledKernel> future_;
    CompiledKernel outcome_;
    TimePoint typedAt_;
    QTimer pause_;
    QTimer poll_;
    QFileSystemWatcher* watcher_ = nullptr;
};

} // namespace kernelcam
