#include "bars/record_bar.h"

#include "bars/microphone_button.h"
#include "common/folders.h"
#include "common/units.h"
#include "look/widgets.h"
#include "menus/actions.h"

#include <QActionGroup>
#include <QFileDialog>
#include <QHBoxLayout>
#include <QMenu>

namespace kernelcam {
namespace {

template <typename Choice>
QMenu* addChoices(QMenu& parent, const QString& title, StateStore& store,
                  Choice RecordingPreferences::* field,
                  const std::vector<std::pair<QString, Choice>>& choices)
{
    QMenu* menu = parent.addMenu(title);
    auto* group = new QActionGroup(menu);
    for (const auto& [text, choice] : choices) {
        QAction* action = group->addAction(menu->addAction(text, [&store, field, value = choice] {
            store.change([&](SavedState& state) { state.recording.*field = value; });
        }));
        action->setCheckable(true);
        action->setChecked(choice == store.state().recording.*field);
    }
    return menu;
}

QAction* addSwitch(QMenu& menu, const QString& text, StateStore& store, bool BurnIn::* field)
{
    QAction* action = menu.addAction(text, [&store, field](bool on) {
        store.change([&](SavedState& state) { state.recording.burnIn.*field = on; });
    });
    action->setCheckable(true);
    action->setChecked(store.state().recording.burnIn.*field);
    return action;
}

// Leaves out whole parts, as half a word reads as a fault.
QString lastPartsThatFit(const QString& text, const QLabel& label)
{
    const QString separator = " · ";
    QStringList parts = text.split(separator);
    while (parts.size() > 1 && label.fontMetrics().horizontalAdvance(parts.join(separator)) > label.width())
        parts.removeFirst();
    return parts.join(separator);
}

} // namespace

RecordBar::RecordBar(Studio& studio, QWidget& window)
    : studio_(studio), record_(makeAction(window, Action::Record,
                                          [this] { studio_.recordings().toggle(studio_.onScreen()); })),
      pause_(makeAction(window, Action::PauseRecording,
                        [this] {
                            const auto status = studio_.recordings().status();
                            studio_.recordings().setPaused(status &&
                                                           status->state == RecordingState::Recording);
                        })),
      pauseButton_(makeButton(pause_, {})), progress_(makeLabel())
{
    makeMenu(*this, Action::RecordMenu, [this](QMenu& menu) { fillMenu(menu); });
    makeMenu(*this, Action::VirtualCameraMenu, [this](QMenu& menu) { fillCameraMenu(menu); });
    makeAction(window, Action::SaveHistory, [this] { studio_.saveHistory(); });
    progress_->setObjectName("recordProgress");
    progress_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    progress_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 0, 0);
    row->setSpacing(2);
    row->addWidget(progress_, 1);
    row->addSpacing(6);
    row->addWidget(pauseButton_);
    row->addWidget(makeButton(record_, {}));
    row->addWidget(new MicrophoneButton(studio.sound(), studio.recordings(), studio.notices(), window));
    follow(studio.recordings(), &Recordings::changed, *this, [this] { refresh(); });
}

void RecordBar::refresh()
{
    const std::optional<RecordingStatus> status = studio_.recordings().status();
    const bool paused = status && status->state == RecordingState::Paused;
    setLook(*record_, status ? Icon::Stop : Icon::Record, status ? "Stop recording" : "Start recording",
            colours::recording);
    setLook(*pause_, paused ? Icon::Record : Icon::Pause, paused ? "Resume recording" : "Pause recording",
            colours::recording);
    pause_->setEnabled(status.has_value());
    pauseButton_->setVisible(status.has_value());

    std::string text;
    if (status) {
        text = fmt::format("{}{}{}{}{} · {} {}", status->encoder, status->encoder.empty() ? "" : " · ",
                           !studio_.sound().isOn()     ? "no microphone · "
                           : studio_.sound().isMuted() ? "muted · "
                                                       : "",
                           status->dropped > 0 ? fmt::format("{} dropped · ", status->dropped) : "",
                           bytesText(status->bytes), paused ? "Paused at" : "Recording",
                           clockText(status->seconds));
    }
    progress_->setText(lastPartsThatFit(qt(text), *progress_));
    progress_->setToolTip(qt(text));
}

void RecordBar::fillCameraMenu(QMenu& menu)
{
    CameraOutput& output = studio_.cameraOutput();
    const auto show = [this, &output](const std::string& view) {
        output.show(view);
        if (!output.isOn())
            studio_.notices().attempt([&] { output.start(studio_.options().virtualCamera.value_or("")); });
    };
    addTicked(menu, "Off", !output.isOn(), [&output] { output.stop(); });
    addTicked(menu, "The stage, as it is shown", output.isOn() && output.view().empty(),
              [show] { show(""); });
    const Chain& chain = studio_.editor().chain();
    Views views = studio_.arrangement().tiles();
    addMissing(views, chain.existing({output.view()}));
    for (const std::string& view : views)
        addTicked(menu, qt(chain.view(view).title()) + " only", output.isOn() && output.view() == view,
                  [show, view] { show(view); });
}

void RecordBar::addContents(QMenu& menu)
{
    StateStore& store = studio_.store();
    const RecordingPreferences& preferences = store.state().recording;
    for (const Size size : {usualStageSize, largeStageSize}) {
        addTicked(menu, QString("The stage as it is shown, at %1×%2").arg(size.width).arg(size.height),
                  preferences.asShown && preferences.stageSize == size, [&store, size] {
                      store.change([size](SavedState& state) {
                          state.recording.asShown = true;
                          state.recording.stageSize = size;
                      });
                  });
    }
    const auto addPlain = [&](const QString& text, const std::string& content) {
        addTicked(menu, text, !preferences.asShown && preferences.content == content, [&store, content] {
            store.change([&](SavedState& state) {
                state.recording.asShown = false;
                state.recording.content = content;
            });
        });
    };
    menu.addSeparator();
    addPlain("The visible views, tiled", "");
    addPlain("A file for each visible view", "each");
    menu.addSeparator();
    for (const Chain& chain = studio_.editor().chain(); const std::string& view : chain.pictures()) {
        // A step may itself be named "each", and then its view is written out in full.
        const Port port = chain.view(view);
        addPlain(qt(port.title()) + " only",
                 view == "each" ? fmt::format("{}.{}", view, port.view->name) : view);
    }
}

void RecordBar::fillMenu(QMenu& menu)
{
    StateStore& store = studio_.store();
    const RecordingPreferences& preferences = store.state().recording;
    const bool take = preferences.format == RecordFormat::Take;

    QMenu* what = menu.addMenu("What");
    addContents(*what);
    what->setEnabled(!take);
    std::vector<std::pair<QString, std::string>> triggers{{"Always", ""}};
    for (const Chain& chain = studio_.editor().chain(); const std::string& table : chain.tables())
        triggers.emplace_back("Only while " + literalCaption(chain.view(table).step->title()) +
                                  " finds something, with its table",
                              table);
    if (triggers.size() > 1 || !preferences.when.empty())
        addChoices(menu, "When", store, &RecordingPreferences::when, triggers)->setEnabled(!take);
    addChoices(menu, "Format", store, &RecordingPreferences::format,
               {{"MP4 (H.264)", RecordFormat::Mp4},
                {"Matroska (H.264)", RecordFormat::Matroska},
                {"Lossless Matroska", RecordFormat::Lossless},
                {"Take, to replay or retune later", RecordFormat::Take}});
    addChoices(menu, "Quality", store, &RecordingPreferences::quality,
               {{"Small", Quality::Small}, {"Standard", Quality::Standard}, {"High", Quality::High}})
        ->setEnabled(!take && preferences.format != RecordFormat::Lossless);
    addSwitch(menu, "Burn in the titles", store, &BurnIn::titles)->setEnabled(!take && !preferences.asShown);
    addSwitch(menu, "Burn in the timing", store, &BurnIn::timing)->setEnabled(!take && !preferences.asShown);
    menu.addSeparator();
    menu.addAction("Folder for recordings…", [this] {
        askForFolder("Folder for recordings", &RecordingPreferences::videosFolder, videosFolder());
    });
    menu.addAction("Folder for snapshots…", [this] {
        askForFolder("Folder for snapshots", &RecordingPreferences::picturesFolder, picturesFolder());
    });
}

void RecordBar::askForFolder(const QString& title, Path RecordingPreferences::* folder, const Path& standard)
{
    const Path& chosen = studio_.store().state().recording.*folder;
    auto* dialog = new QFileDialog(window(), title, qt((chosen.empty() ? standard : chosen).string()));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::Directory);
    connect(dialog, &QFileDialog::fileSelected, this, [this, folder](const QString& path) {
        studio_.store().change([&](SavedState& state) { state.recording.*folder = path.toStdString(); });
    });
    dialog->open();
}

} // namespace kernelcam
