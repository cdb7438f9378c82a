#pragma once

#include "document/state_store.h"
#include "studio/player.h"
#include <QWidget>

class QComboBox;

namespace kernelcam {

// Offers the cameras, the scenes, recent files and the ways to open others. It also offers the source's
// modes.
class SourcePicker final : public QWidget {
public:
    SourcePicker(Player& player, StateStore& store, QWidget& window);

private:
    struct Entry {
        QString text;
        std::string name; // This is the name that is opened.

        bool operator==(const Entry&) const = default;
    };

    void refresh();
    void refreshSources(const SourceStatus& source);
    void refreshModes(const SourceInfo& info);
    void choose(int index);
    void askForPath(bool folder);
    void askForStream();

    Player& player_;
    StateStore& store_;
    QComboBox* sources_;
    QComboBox* modes_;
    std::vector<Entry> entries_;
    std::vector<QAction*> commands_; // These are listed after the entries.
    int current_ = -1;
    std::vector<Mode> listedModes_;
};

} // namespace kernelcam
