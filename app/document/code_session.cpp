#include "document/code_session.h"
#include "base/text.h"
#include "chain/dependencies.h"
#include "common/log.h"
#include "filters/code/code.h"
#include "filters/registry.h"
#include "user_code/reading/directives.h"
#include <fmt/format.h>

namespace kernelcam {

namespace {

std::string draftKeyOf(const Step& step)
{
    return step.name + ' ' + digestOf(step.code());
}

// Returns nothing if the file has gone, or is no kernel any more.
std::optional<std::string> textOnDisk(const std::string& file)
try {
    return loadKernel(file);
} catch (const UsageError&) {
    return std::nullopt;
}

} // namespace

CodeSession::CodeSession(ChainEditor& editor, Arrangement& arrangement, StateStore& store,
                         CodePermissions& permissions, Notices& notices)
    : editor_(editor), arrangement_(arrangement), store_(store), permissions_(permissions), notices_(notices),
      drafts_(notices), remembered_(editor.ownChain())
{
    pause_.setSingleShot(true);
    pause_.setInterval(std::chrono::milliseconds(150));
    connect(&pause_, &QTimer::timeout, this, &CodeSession::compile);
}

void CodeSession::start(bool runsFilesAsTheyAre)
{
    // The command line may have replaced what was typed in the last run, and an older version kept no drafts
    // of it.
    for (const Step& step : remembered_.steps()) {
        if (step.filter->code == nullptr)
            continue;
        const std::string text = textOf(step);
        const std::string file = step.settings.text(codeFile);
        const bool isInFile =
            permissions_.isUsersFile(file) && (isAsLastSeen(file, text) || textOnDisk(file) == text);
        if (permissions_.allows(step.code()) && !AllowedProgram::admit(text, nullptr) && !isInFile) {
            notices_.attempt([&] { drafts_.keep(step.name, text); });
            followedTexts_.push_back(text);
        }
    }
    for (const Chain chain = editor_.chain(); const Step& step : chain.steps()) {
        if (step.filter->code != nullptr && permissions_.isUsersFile(step.settings.text(codeFile)))
            catchUpWithFile(step, runsFilesAsTheyAre);
    }

    watcher_ = new QFileSystemWatcher(this);
    // Editors save in several steps, and some replace the file, so it is read a moment later.
    connect(watcher_, &QFileSystemWatcher::fileChanged, this,
            [this](const QString& path) { QTimer::singleShot(60, this, [this, path] { reload(path); }); });
    connect(&editor_, &ChainEditor::changed, this, &CodeSession::followChain);
    connect(&arrangement_, &Arrangement::changed, this, &CodeSession::followChain);
    followChain();
}

// If the file has changed since the last run, it wins. Otherwise the edits that were not saved to it do.
void CodeSession::catchUpWithFile(const Step& step, bool runsFilesAsTheyAre)
{
    const std::string file = step.settings.text(codeFile);
    const std::optional<std::string> onDisk = textOnDisk(file);
    if (!onDisk)
        return;
    const Step* earlier = remembered_.findStep(step.name);
    const bool isRemembered =
        earlier != nullptr && earlier->filter == step.filter && earlier->settings.text(codeFile) == file;
    if (isRemembered && !isAsLastSeen(file, *onDisk) &&
        (step.code() == earlier->code() || ownTextOf(step.code()) == *onDisk)) {
        adoptFile(step, *onDisk);
    } else if (ownTextOf(step.code()) == *onDisk) {
        if (isRemembered && !runsFilesAsTheyAre && drafts_.holds(textOf(*earlier))) {
            setDraft(step, textOf(*earlier));
            notices_.tell({fmt::format(
                "The editor has your unsaved edits to {}. Its File menu saves them, or reads the file again.",
                kernelFileName(file))});
        }
        noteSeen(file, *onDisk);
    }
}

void CodeSession::tellOfReplacedText()
{
    std::vector<std::string> texts;
    for (const Step& step : editor_.chain().steps()) {
        if (step.filter->code != nullptr)
            texts.push_back(textOf(step));
    }
    const auto isGone = [&](const std::string& text) {
        return !contains(texts, text) && text != lastSaved_ && drafts_.holds(text);
    };
    if (std::ranges::any_of(followedTexts_, isGone))
        notices_.tell({"The kernel that you typed is kept, under File › Earlier drafts in the editor.", false,
                       KernelDrafts::folder()});
    followedTexts_ = std::move(texts);
}

void CodeSession::followChain()
{
    carryDraftsOverRenames();
    tellOfReplacedText();
    const Chain& chain = editor_.chain();
    const std::vector<std::string> before = std::exchange(steps_, {});
    for (const StepControls& behind : stepsBehind(chain, chain.existing(arrangement_.tiles()))) {
        if (behind.step->filter->code != nullptr)
            steps_.push_back(behind.step->name);
    }
    if (steps_.size() == before.size() + 1 && !contains(before, steps_.back()))
        chosen_ = steps_.back();
    else if (!contains(steps_, chosen_))
        chosen_ = steps_.empty() ? "" : steps_.front();
    watchFiles();
    if (!pause_.isActive())
        compile();
    Q_EMIT changed();
}

// Undo can rename a step too, so a rename is recognised by its result: the same code under a new name.
void CodeSession::carryDraftsOverRenames()
{
    const Chain before = std::exchange(followed_, editor_.chain());
    for (const Step& old : before.steps()) {
        if (old.filter->code == nullptr || followed_.findStep(old.name) != nullptr)
            continue;
        const auto renamed = std::ranges::find_if(followed_.steps(), [&](const Step& step) {
            return step.filter == old.filter && before.findStep(step.name) == nullptr &&
                   step.code() == old.code();
        });
        const std::optional<std::string> draft = draftOf(old);
        if (!draft || renamed == followed_.steps().end() || draftOf(*renamed))
            continue;
        setDraft(old, std::nullopt);
        setDraft(*renamed, draft);
    }
}

void CodeSession::choose(const std::string& step)
{
    chosen_ = step;
    store_.change([](SavedState& state) { state.code.showsEditor = true; });
    followChain();
}

CodeSession::State CodeSession::state() const
{
    if (step() != nullptr && !permissions_.allows(step()->code()))
        return State::NeedsConsent;
    if (compiled_ != Build(architecture_, text()))
        return State::Compiling;
    return outcome_.errors.empty() && outcome_.trouble.empty() ? State::Running : State::Broken;
}

std::string CodeSession::text() const
{
    if (step() == nullptr)
        return {};
    // Whoever is asked for consent must see the headers too.
    return permissions_.allows(step()->code()) ? textOf(*step()) : step()->code();
}

// Headers are read again only from beside a file that the user has chosen. Otherwise the stored ones stay.
std::string CodeSession::programOf(const Step& step, const std::string& text) const
{
    const std::string file = step.settings.text(codeFile);
    std::string program = text + step.code().substr(ownTextOf(step.code()).size());
    if (permissions_.isUsersFile(file))
        notices_.attempt([&] { program = withHeadersBeside(text, file); });
    return program;
}

void CodeSession::bind(const std::string& argument, const std::string& meaning)
{
    type(withBindLine(text(), argument, meaning));
}

std::string CodeSession::file() const
{
    return step() != nullptr ? step()->settings.text(codeFile) : "";
}

bool CodeSession::hasUnsavedEdits() const
{
    return hasOwnFile() && !isAsLastSeen(file(), text());
}

bool CodeSession::fileHasChanged() const
{
    const std::optional<std::string> onDisk = hasOwnFile() ? textOnDisk(file()) : std::nullopt;
    return onDisk && *onDisk != text() && !isAsLastSeen(file(), *onDisk);
}

bool CodeSession::isAsLastSeen(const std::string& file, const std::string& text) const
{
    const auto& digests = store_.state().code.fileDigests;
    return digests.contains(file) && digests.at(file) == digestOf(text);
}

void CodeSession::noteSeen(const std::string& file, const std::string& text)
{
    store_.change([&](SavedState& state) {
        state.code.fileDigests[file] = digestOf(text);
        std::erase_if(state.code.fileDigests,
                      [this](const auto& seen) { return !permissions_.isUsersFile(seen.first); });
    });
}

std::optional<std::string> CodeSession::draftOf(const Step& step) const
{
    const auto& drafts = store_.state().code.drafts;
    const auto draft = std::ranges::find(drafts, draftKeyOf(step), &Build::first);
    return draft == drafts.end() ? std::nullopt : std::optional(draft->second);
}

void CodeSession::setDraft(const Step& step, const std::optional<std::string>& text)
{
    constexpr std::size_t mostDrafts = 8;
    const std::string key = draftKeyOf(step);
    const bool isKept = text && text != ownTextOf(step.code());
    store_.change([&](SavedState& state) {
        auto& drafts = state.code.drafts;
        std::erase_if(drafts, [&](const auto& draft) { return draft.first == key; });
        if (isKept)
            drafts.emplace_back(key, *text);
        if (drafts.size() > mostDrafts)
            drafts.erase(drafts.begin());
    });
}

void CodeSession::type(const std::string& text)
{
    if (step() == nullptr || state() == State::NeedsConsent || text == this->text())
        return;
    drafts_.noteTyping(step()->name, this->text(), text);
    std::ranges::replace(followedTexts_, this->text(), text);
    setDraft(*step(), text);
    typedAt_ = SteadyClock::now();
    pause_.start();
    Q_EMIT changed();
}

void CodeSession::consent()
{
    if (step() == nullptr)
        return;
    permissions_.allow(step()->code());
    Q_EMIT allowed();
    followChain();
}

void CodeSession::setArchitecture(const std::string& architecture)
{
    if (std::exchange(architecture_, architecture) != architecture && watcher_ != nullptr)
        followChain();
}

// Only one compiler runs at a time, however fast the typing is.
void CodeSession::compile()
{
    if (step() == nullptr || waiting_.valid() || state() == State::NeedsConsent)
        return;
    compiling_ = {architecture_, text()};
    if (compiled_ == compiling_ && (state() == State::Broken || text() == ownTextOf(step()->code())))
        return;
    const auto program = AllowedProgram::ofUsersOwn(programOf(*step(), text()));
    waiting_ = std::async(std::launch::async, [this, text = program.text(),
                                               compiled = compileKernel(program, architecture_),
                                               analysis = analyseKernel(program)] {
        // An error is shown at once, without waiting for the checker's own compiler to find it too.
        const KernelAnalysis found = compiled.get().binary.empty() ? KernelAnalysis() : analysis.get();
        QMetaObject::invokeMethod(
            this, [this, text, compiled, found] { collect(text, compiled.get(), found); },
            Qt::QueuedConnection);
    });
}

void CodeSession::collect(const std::string& program, const CompiledKernel& outcome,
                          const KernelAnalysis& analysis)
{
    waiting_.get();
    outcome_ = outcome;
    outcome_.errors.insert(outcome_.errors.end(), analysis.problems.begin(), analysis.problems.end());
    analysis_ = analysis;
    if (analysis_.reading.launches.empty())
        analysis_.reading = parseKernel(program)->reading;
    notes_ = parseKernel(program)->notes;
    compiled_ = compiling_;
    if (step() != nullptr && state() == State::Running && program != step()->code()) {
        const Step before = *step();
        permissions_.allow(program);
        editor_.set(before.keyOf(codeText), program);
        if (typedAt_ != TimePoint())
            logInfo(fmt::format("The kernel was ready {:.0f} ms after the last key.",
                                millisecondsSince(typedAt_)));
        if (step() != nullptr && step()->code() == program)
            setDraft(before, std::nullopt);
        else
            outcome_ = {.trouble = "The chain has no room for this code."};
    }
    followChain();
}

void CodeSession::open(const std::string& name)
{
    notices_.attempt([&] {
        const std::string located = locateKernel(name, "");
        const std::string text = loadKernel(located);
        permissions_.noteUsersFile(located);
        noteSeen(located, text);
        use(located, withHeadersBeside(text, located));
    });
}

// A draft belongs to no file, so that saving it cannot replace some other kernel.
void CodeSession::restore(const Path& draft)
{
    notices_.attempt([&] { use("", loadKernel(draft)); });
}

void CodeSession::use(const std::string& file, const std::string& text)
{
    permissions_.allow(text);
    if (step() == nullptr)
        chosen_ = editor_.addStep(findFilter("code"));
    if (step() != nullptr)
        editor_.set({{step()->keyOf(codeFile), file}, {step()->keyOf(codeText), text}});
    if (step() != nullptr && step()->code() == text)
        setDraft(*step(), std::nullopt);
    choose(std::string(chosen_));
}

void CodeSession::saveAs(const std::string& path)
{
    if (step() == nullptr || state() == State::NeedsConsent)
        return;
    notices_.attempt([&] {
        const std::string located = locateKernel(path, "");
        if (lowerCase(Path(located).extension().string()) != ".cu")
            throw UsageError(
                fmt::format("{} is not the name of a kernel. It must end in .cu.", inQuotes(path)));
        // The file's own text becomes a draft, unless it is just the last save from here.
        if (const std::optional<std::string> replaced = textOnDisk(located);
            replaced && replaced != lastSaved_ && replaced != text()) {
            drafts_.keep(step()->name, *replaced);
            drafts_.flush();
        }
        writeFile(located, text(), IfExists::Replace);
        lastSaved_ = text();
        permissions_.noteUsersFile(located);
        noteSeen(located, lastSaved_);
        editor_.set({{step()->keyOf(codeFile), located}, {step()->keyOf(codeText), step()->code()}});
        notices_.tell({"Saved the kernel.", false, located});
    });
}

void CodeSession::watchFiles()
{
    QStringList wanted;
    for (const Step& each : editor_.chain().steps()) {
        if (each.filter->code == nullptr || !permissions_.isUsersFile(each.settings.text(codeFile)))
            continue;
        const Path file = each.settings.text(codeFile);
        for (const SourceFile& source : sourcesOf(each.code()))
            wanted << QString::fromStdString(
                source.name.empty() ? file.string() : (file.parent_path() / source.name).string());
    }
    if (watcher_ == nullptr)
        return;
    for (const QString& path : watcher_->files()) {
        if (wanted.removeAll(path) == 0)
            watcher_->removePath(path);
    }
    if (!wanted.isEmpty())
        watcher_->addPaths(wanted);
}

// The kernel that is being edited goes on running until its new text compiles.
void CodeSession::adoptFile(const Step& step, const std::string& text)
{
    noteSeen(step.settings.text(codeFile), text);
    if (step.name == chosen_ && state() != State::NeedsConsent) {
        setDraft(step, text);
        followChain();
    } else {
        const std::string program = programOf(step, text);
        permissions_.allow(program);
        setDraft(step, std::nullopt);
        editor_.set(step.keyOf(codeText), program);
    }
}

// What another editor has saved takes the place of the code, unless there are edits here too.
void CodeSession::reload(const QString& path)
{
    watchFiles();
    const std::string file = path.toStdString();
    if (!permissions_.isUsersFile(file)) { // It is a header.
        compiled_.reset();
        followChain();
        return;
    }
    notices_.attempt([&] {
        const std::string text = loadKernel(file);
        if (isAsLastSeen(file, text))
            return;
        const Chain chain = editor_.chain();
        std::vector<const Step*> unedited;
        for (const Step& each : chain.steps()) {
            if (each.filter->code == nullptr || each.settings.text(codeFile) != file)
                continue;
            if (const std::string own = textOf(each);
                own == text || isAsLastSeen(file, own) || !drafts_.holds(own))
                unedited.push_back(&each);
            else
                notices_.tell({fmt::format("Another program has changed {}, and you have unsaved edits here. "
                                           "Choose Save or Read the file again in the editor's File menu.",
                                           kernelFileName(file)),
                               true});
        }
        for (const Step* each : unedited)
            adoptFile(*each, text);
    });
}

void CodeSession::checkAgainst(const std::string& view)
{
    if (step() == nullptr)
        return;
    const std::string difference = step()->nameOf(codeDifferenceView);
    editor_.set(step()->keyOf(codeCheck), view);
    if (view.empty())
        arrangement_.remove(difference);
    else
        arrangement_.add(difference);
}

std::string CodeSession::checkedAgainst() const
{
    if (step() == nullptr || !contains(arrangement_.tiles(), step()->nameOf(codeDifferenceView)))
        return {};
    return editor_.chain().viewRead(*step(), &codeCheck);
}

} // namespace kernelcam
