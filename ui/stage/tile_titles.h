#pragma once

#include "stage/view_grid.h"

class QMenu;
class QToolButton;

namespace kernelcam {

// Gives each tile a menu, which opens from a right click, or from an invisible button over its title.
class TileTitles {
public:
    TileTitles(ViewGrid& grid, ChainEditor& editor, Arrangement& arrangement, QWidget& window);

    // Puts them over the tiles that are on screen.
    void refresh();

private:
    // Holds all that a title depends on.
    struct Anchor {
        QString text;
        QPointF corner;
        int textUnit;

        bool operator==(const Anchor&) const = default;
    };

    QToolButton* makeTitle(std::size_t index);
    void fillMenu(QMenu& menu, const std::string& shown);
    void addViews(QMenu& menu, const std::string& shown);
    void addTileCommands(QMenu& menu, const std::string& shown);
    void showContextMenu(QWidget& window, QPoint at);

    ViewGrid& grid_;
    Arrangement& arrangement_;
    ChainEditor& editor_;
    std::vector<QToolButton*> titles_;
    std::vector<Anchor> anchors_;
};

} // namespace kernelcam
