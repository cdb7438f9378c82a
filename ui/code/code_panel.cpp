#include "code/code_panel.h"
#include "chain/dependencies.h"
#include "code/code_editor.h"
#include "code/find_bar.h"
#include "code/reading_label.h"
#include "look/widgets.h"
#include "menus/actions.h"
#include "menus/draft_menu.h"
#include "painter/readouts.h"
#include "record/kernel_project.h"
#include "user_code/gallery.h"
#include <QBoxLayout>

#include <QMenu>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QStandardPaths>

namespace kernelcam {
namespace {

std::vector<CodeViewport::Remark> remarksOn(const CodeSession& session)
{
    using Kind = CodeViewport::Remark::Kind;
    std::vector<CodeViewport::Remark> remarks;
    const auto add = [&](const Diagnostic& diagnostic, Kind kind) {
        if (diagnostic.file.empty())
            remarks.push_back({diagnostic.line, diagnostic.message, kind});
    };
    for (const Diagnostic& error :
         session.state() == CodeSession::State::Broken ? session.outcome().errors : Diagnostics())
        add(error, Kind::Error);
    if (session.state() != CodeSession::State::Running)
        return remarks;
    const KernelAnalysis& analysis = session.analysis();
    for (const KernelFinding& finding : analysis.findings) {
        if (!finding.isAdvice())
            add(finding.where, Kind::Finding);
    }
    for (const Diagnostic& warning : analysis.warnings)
        add(warning, Kind::Finding);
    std::map<int, QStringList> figures;
    for (const LineCost& cost : analysis.costs)
        figures[cost.line] << qt(cost.words());
    for (const auto& [line, words] : figures)
        add({line, words.join(" · ").toStdString()}, Kind::Figure);
    return remarks;
}

} // namespace

CodePanel::CodePanel(Studio& studio, QWidget& window)
    : studio_(studio), session_(studio.code()), editor_(new CodeEditor), findBar_(new FindBar(*editor_)),
      reading_(new ReadingLabel(session_)), printed_(new QPlainTextEdit),
      steps_(makeList("codeStep", "Whose code", 8)), check_(makeList("codeCheck", "Check against", 8)),
      name_(makeLabel({}, "codeFile")), state_(makeLabel({}, "codeState")),
      figures_(makeLabel({}, "codeFigures")),
      consent_(makePushButton("runCode", "I trust this code: run it", [this] { session_.consent(); })),
      refresher_(std::chrono::milliseconds(250), [this] { showState(); })
{
    setObjectName("codePanel");
    makeAction(window, Action::FocusEditor, [this] { editor_->setFocus(); });
    for (QLabel* label : {state_, figures_}) {
        label->setWordWrap(true);
        label->setAlignment(Qt::AlignTop);
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    }
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(10, 8, 0, 6);
    printed_->setObjectName("codePrinted");
    printed_->setAccessibleName("What the kernel prints");
    printed_->setReadOnly(true);
    printed_->hide();
    reading_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    reading_->setAlignment(Qt::AlignTop);
    column->addWidget(bar_ = makeBar());
    column->addWidget(editor_, 1);
    column->addWidget(findBar_);
    column->addWidget(reading_);
    column->addWidget(state_);
    column->addWidget(consent_);
    column->addWidget(printed_);
    column->addWidget(figures_);

    const auto change = [this](const std::function<void(SavedCode&)>& edit) {
        studio_.store().change([&](SavedState& state) { edit(state.code); });
    };
    editor_->onSave = [this] { save(false); };
    editor_->onFind = [this] { findBar_->open(); };
    editor_->onViewChange = [this] { tellStage(); };
    editor_->onZoom = [change](int steps) {
        change([steps](SavedCode& code) {
            code.fontSize = std::clamp(code.fontSize + steps, smallestCodeFont, largestCodeFont);
        });
    };
    makeAction(window, Action::Editor,
               [change] { change([](SavedCode& code) { code.showsEditor = !code.showsEditor; }); });
    makeAction(window, Action::FirstError, [this] {
        if (const Diagnostics all = troubles(); !all.empty() && all.front().file.empty())
            editor_->goToLine(all.front().line);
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
    follow(studio.store(), &StateStore::changed, *this, [this] { sizeText(); });
    follow(session_, &CodeSession::changed, *this, [this] { refresh(); });
}

// The chosen size is for a panel that has room for the gallery's longest lines at the usual size.
void CodePanel::sizeText()
{
    constexpr double usualWidth = 700;
    const int pixels = qRound(studio_.store().state().code.fontSize *
                              std::clamp(width() / usualWidth, 0.7, isPresenting_ ? 3.0 : 1.0));
    editor_->setFontSize(pixels);
    const QFont small = fontOfHeight(std::max(12, pixels * 7 / 8));
    const int spacing = QFontMetrics(small).lineSpacing();
    const int launches = std::clamp(static_cast<int>(session_.analysis().reading.launches.size()), 1, 3);
    for (const auto& [label, lines] :
         {std::pair<QWidget*, int>{state_, 3}, {figures_, 2}, {reading_, 2 * launches}, {printed_, 4}}) {
        label->setFont(small);
        label->setFixedHeight(spacing * lines + (label == reading_ ? launches * 2 : 0));
    }
}

void CodePanel::setPresenting(bool isPresenting)
{
    if (std::exchange(isPresenting_, isPresenting) == isPresenting)
        return;
    bar_->setVisible(!isPresenting);
    reading_->setVisible(!isPresenting);
    sizeText();
}

void CodePanel::resizeEvent(QResizeEvent* /*event*/)
{
    sizeText();
}

void CodePanel::showEvent(QShowEvent* /*event*/)
{
    tellStage();
}

void CodePanel::hideEvent(QHideEvent* event)
{
    if (isHidden() && !event->spontaneous())
        tellStage();
}

void CodePanel::tellStage()
{
    studio_.stage().change([this](StageState& state) {
        state.codeViewport = isHidden() ? CodeViewport() : editor_->shownPart();
    });
}

// Returns what most needs the user's attention first.
Diagnostics CodePanel::troubles() const
{
    Diagnostics all = session_.outcome().errors;
    if (!all.empty())
        return all;
    const KernelAnalysis& analysis = session_.analysis();
    for (const bool isAdvice : {false, true}) {
        for (const KernelFinding& finding : analysis.findings) {
            if (finding.isAdvice() == isAdvice)
                all.push_back(finding.where);
        }
        if (!isAdvice) {
            all.insert(all.end(), session_.notes().begin(), session_.notes().end());
            all.insert(all.end(), analysis.warnings.begin(), analysis.warnings.end());
        }
    }
    return all;
}

QWidget* CodePanel::makeBar()
{
    auto* gallery = new QMenu(this);
    for (const Example& kernel : galleryKernels()) {
        if (kernel.title.starts_with("learn-")) // The lessons' starters are incomplete.
            continue;
        gallery->addAction(qt(kernel.title), [this, &kernel] {
            session_.open(std::string(galleryPrefix) + std::string(kernel.title));
        });
    }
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
    menu->addAction("Find and replace…\tCtrl+F", [this] { findBar_->open(); });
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
    editor_->showRemarks(remarksOn(session_));
    reading_->refresh();
    sizeText();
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
        if (!isRefused) {
            const KernelAnalysis& analysis = session_.analysis();
            const std::string name = kernelFileName(session_.file());
            words += !analysis.isChecked()
                         ? " It is unchecked, because it cannot be traced on the CPU. " +
                               qt(analysis.trouble + formatDiagnostics(name, analysis.errors))
                     : troubles().empty() ? " The checker finds nothing wrong."
                                          : ' ' + qt(formatDiagnostics(name, troubles()));
        }
        ink = isRefused || !session_.analysis().isChecked() ||
                      !std::ranges::all_of(session_.analysis().findings, &KernelFinding::isAdvice)
                  ? colours::caution
                  : colours::accent;
        break;
    case CodeSession::State::Compiling: ink = colours::muted; break;
    }
    state_->setText(words);
    state_->setToolTip(literalTip(words));
    state_->setPalette(QPalette(ink, ink, ink, ink, ink, ink, ink, colours::chrome, colours::chrome));
    figures_->setText(report != nullptr ? wordsFor(report->readings).join(" · ") : "");
    const QString printed = report != nullptr ? qt(report->printed) : "";
    if (printed != printed_->toPlainText())
        printed_->setPlainText(printed);
    printed_->setVisible(!printed.isEmpty());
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
