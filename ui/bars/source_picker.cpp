#include "bars/source_picker.h"

#include "look/widgets.h"
#include "menus/actions.h"
#include "source/scene/scene_source.h"

#include <QAbstractItemView>
#include <QComboBox>
#include <QFileDialog>
#include <QHBoxLayout>

namespace kernelcam {

SourcePicker::SourcePicker(Player& player, StateStore& store, QWidget& window)
    : player_(player), store_(store), sources_(makeList("source", "Source", 18)),
      modes_(makeList("mode", "Mode", 19)),
      commands_{makeAction(window, Action::Open, [this] { askForPath(false); }),
                makeAction(window, Action::OpenFolder, [this] { askForPath(true); }),
                makeAction(window, Action::OpenStream, [this] { askForStream(); })}
{
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 0, 0);
    row->addWidget(sources_);
    row->addWidget(modes_);
    row->addWidget(makeButton(commands_.front(), makeIcon(Icon::Folder)));
    connect(sources_, &QComboBox::activated, this, [this](int index) { choose(index); });
    connect(modes_, &QComboBox::activated, this,
            [this](int index) { player_.setMode(listedModes_.at(index)); });
    connect(&player, &Player::camerasChanged, this, &SourcePicker::refresh);
    follow(player, &Player::statusChanged, *this, [this] { refresh(); });
}

void SourcePicker::refresh()
{
    const SourceStatus source = player_.status();
    refreshSources(source);
    refreshModes(source.info);
}

void SourcePicker::refreshSources(const SourceStatus& source)
{
    std::vector<Entry> entries;
    const std::vector<CameraInfo> cameras = player_.cameras();
    for (const CameraInfo& camera : cameras) {
        const bool hasTwin = std::ranges::count(cameras, camera.name, &CameraInfo::name) > 1;
        entries.push_back(
            {qt(hasTwin ? camera.name + " (" + camera.path.filename().string() + ")" : camera.name),
             camera.id});
    }
    for (const SceneEntry& scene : allScenes())
        entries.push_back({qt(scene.title), std::string(scene.name)});
    for (const std::string& file : store_.state().recentFiles)
        entries.push_back({qt(Path(file).has_filename() ? Path(file).filename().string() : file), file});

    const SourceSpec& spec = player_.source();
    std::string playing =
        source.info.name.empty() ? spec.location : rememberedName(source.info).value_or(spec.location);
    // A camera's id gains its port while a twin with the same serial number is plugged in.
    for (const CameraInfo& camera : cameras) {
        if (source.info.name.empty() ? camera.path == playing
                                     : camera.path == source.info.name && camera.isKnownAs(playing))
            playing = camera.id;
    }
    current_ = static_cast<int>(std::ranges::find(entries, playing, &Entry::name) - entries.begin());
    if (current_ == std::ssize(entries))
        entries.push_back({qt(source.info.title.empty() ? spec.displayName() : source.info.title), playing});

    if (entries != entries_) {
        entries_ = std::move(entries);
        sources_->clear();
        for (const Entry& entry : entries_)
            sources_->addItem(entry.text);
        sources_->insertSeparator(sources_->count());
        for (const QAction* command : commands_)
            sources_->addItem(command->text());
    }
    if (sources_->currentIndex() != current_)
        sources_->setCurrentIndex(current_);
}

void SourcePicker::refreshModes(const SourceInfo& info)
{
    std::vector<Mode> modes = info.modes;
    if (info.mode.size.width > 0 && std::ranges::count(modes, info.mode) == 0)
        modes.push_back(info.mode);
    if (modes != listedModes_) {
        listedModes_ = std::move(modes);
        modes_->clear();
        for (const Mode& mode : listedModes_)
            modes_->addItem(qt(describeMode(mode)));
    }
    modes_->setEnabled(listedModes_.size() > 1);
    const auto granted = static_cast<int>(std::ranges::find(listedModes_, info.mode) - listedModes_.begin());
    if (modes_->currentIndex() != granted)
        modes_->setCurrentIndex(granted);
}

void SourcePicker::choose(int index)
{
    const auto entryCount = static_cast<int>(entries_.size());
    if (index > entryCount) {
        sources_->setCurrentIndex(current_);
        commands_.at(index - entryCount - 1)->trigger();
    } else if (index < entryCount) {
        player_.open(std::string(entries_[index].name));
        refresh(); // If it could not be opened, the list goes back to what is playing.
    }
}

// Dialogs are opened, not executed, so that nothing waits for them.
void SourcePicker::askForPath(bool folder)
{
    const std::vector<std::string>& recent = store_.state().recentFiles;
    auto* dialog =
        new QFileDialog(window(), folder ? "Open a folder of images" : "Open a video or an image",
                        recent.empty() ? QString() : qt(Path(recent.front()).parent_path().string()));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(folder ? QFileDialog::Directory : QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, this,
            [this](const QString& path) { player_.open(path.toStdString()); });
    dialog->open();
}

void SourcePicker::askForStream()
{
    askForText(*window(), "Open a stream",
               "An rtsp:// or http:// address, or gst: and a pipeline. It is not saved.", {},
               [this](const std::string& text) { player_.open(text); });
}

} // namespace kernelcam
