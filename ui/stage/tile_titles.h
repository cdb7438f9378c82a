#pragma once

#include "stage/view_grid.h"
#include "studio/arrangement.h"

class QMenu;
class QToolButton;

namespace kernelcam {

// The title of each tile, which is a button that chooses its view.
class TileTitles {
public:
    TileTitles(ViewGrid& grid, Arrangement& arrangement, QWidget& window);

    // Puts them over the tiles that are on screen.
    void refresh();

private:
    // All that a title depends on.
    struct Anchor {
        const View* view;
        QPointF corner;
        int textUnit;

        bool operator==(const Anchor&) const = default;
    };

    QToolButton* makeTitle(std::size_t index);
    void fillMenu(QMenu& menu, const View& shown);

    ViewGrid& grid_;
    Arrangement& arrangement_;
    std::vector<QToolButton*> titles_;
    std::vector<Anchor> anchors_;
};

} // namespace kernelcam
