#pragma once

#include "look/widgets.h"
#include "studio/studio.h"

namespace kernelcam {

// Offers the presets, and the ways to keep the chain or take it elsewhere.
class PresetBar final : public QWidget {
public:
    PresetBar(Studio& studio, QWidget& window);

    // A preset's name, or a file.
    void use(const std::string& nameOrPath);

    // Does the same for a listed preset, and shows a scene that suits it. One that stands for a workspace
    // without a tab opens that workspace instead, with the tiles that the user left there.
    void openJob(const std::string& name);

private:
    struct Entry {
        std::string name;
        bool isUsers;
        // This is empty if the preset has not been read, or cannot be. Choosing it says why.
        std::optional<Preset> preset{};
    };

    QMenu* makeOptions(QWidget& window);
    void list();
    void refresh();
    bool hasChosenUsersPreset() const;
    void askToSave();
    void save(const std::string& name);
    void askToRename();
    void askToDelete();
    void copy(const std::string& what, const std::string& text);

    Studio& studio_;
    List* presets_;
    std::vector<Entry> entries_;
    std::string chosenName_; // This preset was the last to be used or saved.
};

} // namespace kernelcam
