#include "panel/preset_bar.h"

#include "base/text.h"
#include "chain/python_export.h"
#include "menus/actions.h"
#include "run/command_text.h"
#include "settings/preset_file.h"
#include "studio/preset_catalogue.h"
#include <QClipboard>
#include <QDesktopServices>
#include <QGuiApplication>
#include <QHBoxLayout>
#include <QMenu>
#include <QUrl>
#include <algorithm>

namespace kernelcam {

PresetBar::PresetBar(Studio& studio, QWidget& window)
    : studio_(studio), presets_(makeList("preset", "Preset", 8))
{
    presets_->setPlaceholderText("Changed");
    presets_->beforePopup = [this] { list(); };
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 0, 0);
    row->setSpacing(4);
    row->addWidget(makeLabel("Preset"));
    row->addSpacing(6);
    row->addWidget(presets_, 1);
    row->addWidget(makeMenuButton(*this, "presetOptions", "Save or copy the settings", makeOptions(window)));

    connect(presets_, &QComboBox::activated, this,
            [this](int index) { use(std::string(entries_.at(index).name)); });
    connect(&studio.editor(), &ChainEditor::changed, this, &PresetBar::refresh);
    list();
}

QMenu* PresetBar::makeOptions(QWidget& window)
{
    auto* menu = new QMenu(this);
    declareMenu(*menu, Action::PresetMenu);
    menu->addAction(makeAction(window, Action::SavePreset, [this] { askToSave(); }));
    const std::array<std::pair<QAction*, const char*>, 3> onChosen{{
        {menu->addAction(QString(), [this] { save(chosenName_); }), "Save over %1"},
        {menu->addAction(QString(), [this] { askToRename(); }), "Rename %1…"},
        {menu->addAction(QString(), [this] { askToDelete(); }), "Delete %1…"},
    }};
    connect(menu, &QMenu::aboutToShow, this, [this, onChosen] {
        list();
        for (const auto& [action, text] : onChosen) {
            action->setVisible(hasChosenUsersPreset());
            action->setText(QString(text).arg(literalCaption(inQuotes(chosenName_))));
        }
    });
    menu->addAction("Open the folder of presets", [this] {
        studio_.notices().attempt([] {
            prepareFolder(presetFolder());
            QDesktopServices::openUrl(QUrl::fromLocalFile(qt(presetFolder().string())));
        });
    });
    menu->addAction(makeAction(window, Action::ResetAll, [this] { studio_.editor().usePreset({}); }));
    menu->addSeparator();
    menu->addAction(makeAction(window, Action::CopyCommand, [this] {
        const auto [chain, views] = studio_.onScreen();
        copy("command line", commandFor(studio_.player().status().info, chain, views));
    }));
    menu->addAction(makeAction(window, Action::CopyPython, [this] {
        const auto [chain, views] = studio_.onScreen();
        copy("Python script", asPython(chain, views));
    }));
    return menu;
}

void PresetBar::list()
{
    entries_.clear();
    for (const ListedPreset& preset : listPresets())
        entries_.push_back({preset.name, preset.isUsers});

    constexpr int mostToRead = 50;
    presets_->clear();
    for (Entry& entry : entries_) {
        presets_->addItem(qt(entry.name));
        try {
            if (presets_->count() <= mostToRead || entry.name == chosenName_)
                entry.preset = namedPreset(entry.name);
        } catch (const UsageError&) {
            entry.preset.reset();
        }
    }
    refresh();
}

void PresetBar::refresh()
{
    const Chain& chain = studio_.editor().chain();
    int inUse = -1;
    for (int index = 0; index < std::ssize(entries_); ++index) {
        const Entry& entry = entries_[index];
        if ((inUse < 0 || entry.name == chosenName_) && entry.preset &&
            chainOfPreset(*entry.preset, chain) == chain)
            inUse = index;
    }
    presets_->setCurrentIndex(inUse);
    if (inUse >= 0 && chosenName_.empty())
        chosenName_ = entries_[inUse].isUsers ? entries_[inUse].name : "";
}

bool PresetBar::hasChosenUsersPreset() const
{
    return std::ranges::any_of(
        entries_, [this](const Entry& entry) { return entry.isUsers && entry.name == chosenName_; });
}

void PresetBar::openJob(const std::string& name)
{
    const auto workspace = std::ranges::find(allWorkspaces(), name, &Workspace::preset);
    if (workspace != allWorkspaces().end() && workspace->tab.empty() && !userPresetNamed(name)) {
        studio_.editor().visit(*workspace);
        return;
    }
    use(name);
    studio_.player().suitScene(studio_.arrangement().workspace().scene);
}

void PresetBar::use(const std::string& nameOrPath)
{
    studio_.notices().attempt([&] {
        const bool isListed = std::ranges::count(entries_, nameOrPath, &Entry::name) > 0;
        studio_.editor().usePreset(isListed ? namedPreset(nameOrPath) : presetFromFileOrName(nameOrPath));
        chosenName_ = nameOrPath;
    });
    list();
}

// Saving a preset under its own name replaces it. Replacing another one needs a second yes.
void PresetBar::askToSave()
{
    const QString initial = hasChosenUsersPreset() ? qt(chosenName_) : QString();
    askForText(*window(), "Save a preset", "A name for this chain and its views:", initial,
               [this](const std::string& name) {
                   if (!userPresetNamed(name) || lowerCase(name) == lowerCase(chosenName_))
                       save(name);
                   else
                       askToConfirm(*window(),
                                    qt("There is a preset named " + inQuotes(name) + " already. Replace it?"),
                                    "Replace", [this, name] { save(name); });
               });
}

void PresetBar::save(const std::string& name)
{
    studio_.notices().attempt([&] {
        const Path file =
            saveUserPreset(name, studio_.editor().chain(), studio_.arrangement().tiles(), IfExists::Replace);
        chosenName_ = file.stem().string();
        studio_.notices().tell({"Saved the preset.", false, file});
    });
    list();
}

void PresetBar::askToRename()
{
    askForText(*window(), "Rename a preset", "Its new name:", qt(chosenName_),
               [this](const std::string& name) {
                   studio_.notices().attempt(
                       [&] { chosenName_ = renameUserPreset(chosenName_, name).stem().string(); });
                   list();
               });
}

void PresetBar::askToDelete()
{
    askToConfirm(*window(),
                 qt("Delete the preset " + inQuotes(chosenName_) + "? The chain on screen stays as it is."),
                 "Delete", [this] {
                     if (studio_.notices().attempt([this] { deleteUserPreset(chosenName_); }))
                         chosenName_.clear();
                     list();
                 });
}

void PresetBar::copy(const std::string& what, const std::string& text)
{
    QGuiApplication::clipboard()->setText(qt(text));
    studio_.notices().tell({"Copied the " + what + "."});
}

} // namespace kernelcam
