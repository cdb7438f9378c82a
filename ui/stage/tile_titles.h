#pragma once

#include "stage/view_grid.h"

class QMenu;
class QToolButton;

namespace kernelcam {

// The title of each tile, which is a button that chooses its view.
class TileTitles {
public:
    TileTitles(ViewGrid& grid, Studio& studio, QWidget& window);

    // Puts them over the tiles that are on screen.
    void refresh();

private:
    // All that a title depends on.
    struct Anchor {
        QString text;
        QPointF corner;
        int textUnit;

        bool operator==(const Anchor&) const = default;
    };

    QToolButton* makeTitle(std::size_t index);
    void fillMenu(QMenu& menu, const std::string& shown);

    ViewGrid& grid_;
    Arrangement& arrangement_;
    ChainEditor& editor_;
    std::vector<QToolButton*> titles_;
    std::vector<Anchor> anchors_;
};

} // namespace kernelcam
