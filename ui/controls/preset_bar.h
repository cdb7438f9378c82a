#pragma once

#include "look/widgets.h"
#include "studio/studio.h"

namespace kernelcam {

// The presets, and the ways to keep the chain or take it elsewhere.
class PresetBar final : public QWidget {
public:
    PresetBar(Studio& studio, QWidget& window);

    // A preset's name, or a file.
    void use(const std::string& nameOrPath);

private:
    struct Entry {
        std::string name;
        bool isUsers;
        std::optional<Preset> preset{}; // Empty if it was not read, or cannot be. Choosing it says why.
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
    std::string chosenName_; // The last that was used or saved.
};

} // namespace kernelcam
