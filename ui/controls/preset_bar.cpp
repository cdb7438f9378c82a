#include "controls/preset_bar.h"

#include "cli/command_text.h"
#include "core/text.h"
#include "engine/python_export.h"
#include "look/widgets.h"
#include "settings/preset_file.h"

#include <QClipboard>
#include <QComboBox>
#include <QDesktopServices>
#include <QGuiApplication>
#include <QHBoxLayout>
#include <QInputDialog>
#include <QMenu>
#include <QUrl>

namespace kernelcam {

PresetBar::PresetBar(Studio& studio, QWidget& window)
    : studio_(studio), presets_(makeList("preset", "Preset", 8))
{
    Pipeline& pipeline = studio.pipeline();
    auto* menu = new QMenu(this);
    menu->addAction(makeAction(window, "savePreset", "Save as a new preset…",
                               Qt::CTRL | Qt::SHIFT | Qt::Key_S, [this] { askForName(); }));
    update_ = menu->addAction(QString(), [this] { save(chosenName_, IfExists::Replace); });
    update_->setObjectName("updatePreset");
    menu->addAction("Open the folder of presets", [this] {
        studio_.attempt([] {
            prepareFolder(presetFolder());
            QDesktopServices::openUrl(QUrl::fromLocalFile(qt(presetFolder().string())));
        });
    });
    menu->addAction(makeAction(window, "resetAll", "Reset all the settings", {},
                               [this] { studio_.tuner().usePreset({}); }));
    menu->addSeparator();
    menu->addAction(makeAction(
        window, "copyCommand", "Copy as command line", Qt::CTRL | Qt::SHIFT | Qt::Key_C, [this, &pipeline] {
            copy("command line", [&] {
                return commandFor(pipeline.sourceStatus().info, pipeline.settings(), pipeline.views());
            });
        }));
    menu->addAction(makeAction(
        window, "copyPython", "Copy as OpenCV Python", Qt::CTRL | Qt::SHIFT | Qt::Key_P, [this, &pipeline] {
            copy("Python script", [&] { return asOpenCvPython(pipeline.settings(), pipeline.views()); });
        }));

    presets_->setPlaceholderText("Changed");
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 0, 0);
    row->setSpacing(4);
    row->addWidget(makeLabel("Preset"));
    row->addSpacing(6);
    row->addWidget(presets_, 1);
    row->addWidget(makeMenuButton(*this, "presetOptions", "Save or copy the settings", menu));
    connect(presets_, &QComboBox::activated, this, [this](int index) { use(names_.at(index)); });
    list();
}

// The user's own hide built-in ones of the same name, as they do on the command line.
void PresetBar::list()
{
    listedAt_ = SteadyClock::now();
    const std::vector<Path> files = userPresetFiles();
    std::vector<std::string> names;
    for (const Example& preset : builtInPresets()) {
        if (std::ranges::none_of(
                files, [&](const Path& file) { return lowerCase(file.stem().string()) == preset.title; }))
            names.emplace_back(preset.title);
    }
    builtInCount_ = names.size();
    for (const Path& file : files)
        names.push_back(file.stem().string());
    if (names == names_)
        return;
    names_ = std::move(names);
    presets_->clear();
    for (const std::string& name : names_)
        presets_->addItem(qt(name));
    lookedFor_.reset();
}

bool PresetBar::isInUse(const std::string& name) const
{
    try {
        return studio_.tuner().isUsing(namedPreset(name));
    } catch (const UsageError&) {
        return false; // It is reported if it is chosen.
    }
}

void PresetBar::refresh()
{
    if (millisecondsSince(listedAt_) > 2000)
        list();
    if (const Settings settings = studio_.pipeline().settings();
        std::exchange(lookedFor_, settings) != settings) {
        constexpr std::size_t mostToRead = 30;
        const auto candidates = std::span(names_).first(std::min(names_.size(), mostToRead));
        const auto found =
            std::ranges::find_if(candidates, [this](const std::string& name) { return isInUse(name); });
        inUse_ = isInUse(chosenName_) ? chosenName_ : found != candidates.end() ? *found : "";
    }
    const auto indexOf = [this](const std::string& name) {
        return static_cast<std::size_t>(std::ranges::find(names_, name) - names_.begin());
    };
    if (const int current = indexOf(inUse_) < names_.size() ? static_cast<int>(indexOf(inUse_)) : -1;
        presets_->currentIndex() != current)
        presets_->setCurrentIndex(current);
    const std::size_t index = indexOf(chosenName_);
    update_->setVisible(index >= builtInCount_ && index < names_.size());
    update_->setText(literalCaption("Save over " + inQuotes(chosenName_)));
}

void PresetBar::use(const std::string& nameOrPath)
{
    studio_.attempt([&] {
        studio_.tuner().usePreset(std::ranges::count(names_, nameOrPath) > 0 ? namedPreset(nameOrPath)
                                                                             : loadPreset(nameOrPath));
        chosenName_ = nameOrPath;
        lookedFor_.reset();
    });
    refresh();
}

void PresetBar::askForName()
{
    auto* dialog = new QInputDialog(window());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Save a preset");
    dialog->setLabelText("A name for these settings and views:");
    connect(dialog, &QInputDialog::textValueSelected, this,
            [this](const QString& name) { save(name.toStdString(), IfExists::Refuse); });
    dialog->open();
}

void PresetBar::save(const std::string& name, IfExists ifExists)
{
    studio_.attempt([&] {
        const Path file =
            saveUserPreset(name, studio_.pipeline().settings(), studio_.arrangement().tiles(), ifExists);
        lookedFor_.reset();
        chosenName_ = file.stem().string();
        studio_.tell({"Saved the preset.", false, file});
    });
    list();
}

void PresetBar::copy(const std::string& what, const std::function<std::string()>& text)
{
    studio_.attempt([&] {
        QGuiApplication::clipboard()->setText(qt(text()));
        studio_.tell({"Copied the " + what + "."});
    });
}

} // namespace kernelcam
