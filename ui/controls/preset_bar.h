#pragma once

#include "studio/studio.h"

#include <QWidget>

class QComboBox;

namespace kernelcam {

// The presets, and the ways to keep the settings or take them elsewhere.
class PresetBar final : public QWidget {
public:
    PresetBar(Studio& studio, QWidget& window);

    void refresh();

    // A preset's name, or a file.
    void use(const std::string& nameOrPath);

private:
    void list();
    bool isInUse(const std::string& name) const;
    void askForName();
    void save(const std::string& name, IfExists ifExists);
    void copy(const std::string& what, const std::function<std::string()>& text);

    Studio& studio_;
    QComboBox* presets_;
    QAction* update_ = nullptr;
    std::vector<std::string> names_;
    std::size_t builtInCount_ = 0;
    TimePoint listedAt_;
    std::string chosenName_; // The last that was used or saved.
    std::string inUse_;
    std::optional<Settings> lookedFor_;
};

} // namespace kernelcam
