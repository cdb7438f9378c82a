#include "code/code_panel.h"
#include "chain/dependencies.h"
#include "code/code_editor.h"
#include "filters/code/gallery.h"
#include "look/widgets.h"
#include "menus/actions.h"
#include "menus/draft_menu.h"
#include "painter/readouts.h"
#include "record/kernel_project.h"
#include <QBoxLayout>

#include <QMenu>
#include <QPushButton>
#include <QStandardPaths>

namespace kernelcam {

CodePanel::CodePanel(Studio& studio, QWidget& window)
    : studio_(studio), session_(studio.code()), editor_(new CodeEditor),
      steps_(makeList("codeStep", "Whose code", 8)), check_(makeList("codeCheck", "Check against", 8)),
      name_(makeLabel({}, "codeFile")), state_(makeLabel({}, "codeState")),
      figures_(makeLabel({}, "codeFigures")),
      consent_(makePushButton("runCode", "I trust this code: run it", [this] { session_.consent(); })),
      refresher_(std::chrono::milliseconds(250), [this] { showState(); })
{
    setObjectName("codePanel");
    for (QLabel* label : {state_, figures_}) {
        label->setWordWrap(true);
        label->setAlignment(Qt::AlignTop);
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    }
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(10, 8, 0, 6);
    column->addWidget(makeBar());
    column->addWidget(editor_, 1);
    column->addWidget(state_);
    column->addWidget(consent_);
    column->addWidget(figures_);

    const auto change = [this](const std::function<void(SavedCode&)>& edit) {
        studio_.store().change([&](SavedState& state) { edit(state.code); });
    };
    editor_->onSave = [this] { save(false); };
    editor_->onZoom = [change](int steps) {
        change([steps](SavedCode& code) {
            code.fontSize = std::clamp(code.fontSize + steps, smallestCodeFont, largestCodeFont);
        });
    };
    makeAction(window, Action::Editor,
               [change] { change([](SavedCode& code) { code.showsEditor = !code.showsEditor; }); });
    makeAction(window, Action::FirstError, [this] {
        if (!session_.outcome().errors.empty())
            editor_->goToLine(session_.outcome().errors.front().line);
    });
    connect(editor_, &QPlainTextEdit::textChanged, this, [this] {
        if (isShowing_ || editor_->isReadOnly() ||
            editor_->toPlainText() == QTextDocument(qt(shownText_)).toPlainText())
            return;
        shownText_ = editor_->toPlainText().toStdString();
        session_.type(shownText_);
    });
    connect(steps_, &QComboBox::activated, this,
            [this](int index) { session_.choose(std::string(session_.steps().at(index))); });
    connect(check_, &QComboBox::activated, this,
            [this] { session_.checkAgainst(check_->currentData().toString().toStdString()); });
    follow(studio.store(), &StateStore::changed, *this, [this] {
        const int pixels = studio_.store().state().code.fontSize;
        editor_->setFontSize(pixels);
        for (QLabel* label : {state_, figures_}) {
            label->setFont(fontOfHeight(std::max(12, pixels * 7 / 8)));
            label->setFixedHeight(label->fontMetrics().lineSpacing() * (label == state_ ? 3 : 2));
        }
    });
    follow(session_, &CodeSession::changed, *this, [this] { refresh(); });
}

QWidget* CodePanel::makeBar()
{
    auto* gallery = new QMenu(this);
    for (const Example& kernel : galleryKernels())
        gallery->addAction(qt(kernel.title), [this, &kernel] {
            session_.open(std::string(galleryPrefix) + std::string(kernel.title));
        });
    QPushButton* examples = makePushButton("gallery", "Gallery", [] {});
    examples->setToolTip("Replaces the code with an example. Undo brings yours back.");
    examples->setMenu(gallery);
    QPushButton* file = makePushButton("codeMenu", "File", [] {});
    file->setMenu(makeFileMenu());
    name_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    check_->setToolTip(
        "Shows where your kernel's picture differs from another view, and counts those pixels.");

    auto* bar = new QWidget;
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(0, 0, 0, 0);
    row->addWidget(file);
    row->addWidget(examples);
    row->addWidget(steps_);
    row->addWidget(name_, 1);
    row->addWidget(makeLabel("Check against", "muted"));
    row->addWidget(check_);
    return bar;
}

QMenu* CodePanel::makeFileMenu()
{
    auto* menu = new QMenu(this);
    menu->addAction("Open…", [this] {
        askForFile("Open a kernel", false, "", [this](const std::string& path) { session_.open(path); });
    });
    menu->addMenu(makeMenu(*menu, "kernelDrafts", "Earlier drafts", [this](QMenu& drafts) {
        listDrafts(drafts, session_.drafts().newestFirst(),
                   [this](const Path& draft) { session_.restore(draft); });
    }));
    QAction* reread = menu->addAction("Read the file again", [this] { session_.open(session_.file()); });
    connect(menu, &QMenu::aboutToShow, this, [this, reread] { reread->setEnabled(session_.hasOwnFile()); });
    menu->addAction("Save\tCtrl+S", [this] { save(false); });
    menu->addAction("Save as…", [this] { save(true); });
    menu->addAction("Export as a CMake project…", [this] { exportProject(); });
    menu->addSeparator();
    menu->addAction("Larger text\tCtrl++", [this] { editor_->onZoom(2); });
    menu->addAction("Smaller text\tCtrl+-", [this] { editor_->onZoom(-2); });
    return menu;
}

bool CodePanel::isWanted() const
{
    return session_.step() != nullptr && studio_.store().state().code.showsEditor &&
           !studio_.options().isKiosk;
}

void CodePanel::refresh()
{
    const Step* step = session_.step();
    if (step == nullptr)
        return;
    const bool isOther = std::exchange(shownStep_, step->name) != step->name;
    if (const std::string text = session_.text(); std::exchange(shownText_, text) != text || isOther) {
        isShowing_ = true;
        editor_->showText(qt(text), isOther || editor_->isReadOnly());
        isShowing_ = false;
    }
    const bool needsConsent = session_.state() == CodeSession::State::NeedsConsent;
    editor_->setReadOnly(needsConsent);
    consent_->setVisible(needsConsent);
    editor_->showErrors(session_.state() == CodeSession::State::Broken ? session_.outcome().errors
                                                                       : Diagnostics());
    name_->setText(session_.file().empty() ? ""
                                           : qt(kernelFileName(session_.file())) +
                                                 (session_.hasUnsavedEdits() ? ", unsaved" : ""));
    name_->setToolTip(literalTip(qt(session_.file())));
    refreshLists();
    showState();
}

void CodePanel::refreshLists()
{
    const Chain& chain = studio_.editor().chain();
    steps_->clear();
    for (const std::string& name : session_.steps())
        steps_->addItem(qt(name));
    steps_->setCurrentText(qt(shownStep_));
    steps_->setVisible(steps_->count() > 1);
    check_->clear();
    check_->addItem("Nothing", QString());
    for (const std::string& view : possibleInputs(chain, *session_.step()))
        check_->addItem(qt(chain.view(view).title()), qt(view));
    check_->setCurrentIndex(check_->findData(qt(session_.checkedAgainst())));
}

void CodePanel::showResult(const SharedResult& result)
{
    latest_ = isVisible() ? result : nullptr;
    if (latest_)
        refresher_.notify();
}

void CodePanel::showState()
{
    const StepReport* report = latest_ ? latest_->output.reportOf(shownStep_) : nullptr;
    const CompiledKernel& outcome = session_.outcome();
    const bool isRefused = report != nullptr && report->status.state == StepState::Refused;
    QString words = "Compiling…";
    QColor ink = colours::caution;
    switch (session_.state()) {
    case CodeSession::State::NeedsConsent:
        words = "This code came with a preset, a snapshot, a take or a show. It is a program, and could do "
                "anything that you can. Read it before you run it.";
        break;
    case CodeSession::State::Broken:
        words = qt(outcome.trouble + formatDiagnostics(kernelFileName(session_.file()), outcome.errors));
        break;
    case CodeSession::State::Running:
        words = isRefused                                  ? qt(report->status.reason)
                : latest_ && latest_->output.engine->onGpu ? "Running on the GPU."
                                                           : "Running on the CPU.";
        ink = isRefused ? colours::caution : colours::accent;
        break;
    case CodeSession::State::Compiling: ink = colours::muted; break;
    }
    state_->setText(words);
    state_->setToolTip(literalTip(words));
    state_->setPalette(QPalette(ink, ink, ink, ink, ink, ink, ink, colours::chrome, colours::chrome));
    figures_->setText(report != nullptr ? wordsFor(report->readings).join(" · ") : "");
}

void CodePanel::askForFile(const QString& title, bool saves, const QString& suggestion,
                           const std::function<void(const std::string&)>& use)
{
    const QString folder = session_.hasOwnFile()
                               ? qt(Path(session_.file()).parent_path().string())
                               : QStandardPaths::writableLocation(QStandardPaths::DocumentsLocation);
    kernelcam::askForFile(*window(), title, folder + '/' + suggestion,
                          !saves || suggestion.endsWith(".cu") ? "CUDA kernels (*.cu)" : "", saves, use);
}

void CodePanel::save(bool asks)
{
    if (!asks && session_.fileHasChanged())
        askToConfirm(*window(),
                     "Another program has changed this file. Replace it? Its text will be kept among the "
                     "earlier drafts.",
                     "Replace", [this, file = session_.file()] { session_.saveAs(file); });
    else if (!asks && session_.hasOwnFile())
        session_.saveAs(session_.file());
    else
        askForFile("Save the kernel", true, qt(shownStep_) + ".cu",
                   [this](const std::string& path) { session_.saveAs(path); });
}

void CodePanel::exportProject()
{
    if (session_.state() != CodeSession::State::Running) {
        studio_.notices().tell({"Only a kernel that runs can be exported.", true});
        return;
    }
    askForFile("Name a new folder for the project", true, qt(shownStep_),
               [this, step = *session_.step()](const std::string& folder) {
                   if (studio_.notices().attempt([&] { exportKernelProject(step, folder); }))
                       studio_.notices().tell(
                           {"Exported the project. Its CMakeLists.txt says how to build it.", false, folder});
               });
}

} // namespace kernelcam
