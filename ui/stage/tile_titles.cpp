#include "stage/tile_titles.h"

#include "filters/registry.h"
#include "look/widgets.h"

#include <QMenu>

namespace kernelcam {
namespace {

// Under a heading for each workspace, which is short enough for a small screen.
template <typename Choose> void listViews(QMenu& menu, const Views& ticked, Choose choose)
{
    std::map<std::string_view, QMenu*> groups{{ticked.back()->workspace, &menu}};
    for (const bool ownGroup : {true, false}) {
        for (const View* view : allViews()) {
            if ((view->workspace == ticked.back()->workspace) != ownGroup)
                continue;
            QMenu*& group = groups[view->workspace];
            if (group == nullptr)
                group = menu.addMenu(qt(view->workspace));
            QAction* action = group->addAction(qt(view->title), [choose, view] { choose(*view); });
            action->setToolTip(literalTip(qt(view->help)));
            action->setCheckable(true);
            action->setChecked(contains(ticked, *view));
            group->setToolTipsVisible(true);
        }
        menu.addSeparator();
    }
}

} // namespace

TileTitles::TileTitles(ViewGrid& grid, Arrangement& arrangement, QWidget& window)
    : grid_(grid), arrangement_(arrangement)
{
    makeAction(window, "chooseView", "Go to the next title, where Space chooses a view", Qt::Key_V, [this] {
        const std::size_t count = grid_.shown().tiles.size();
        const auto focused =
            static_cast<std::size_t>(std::ranges::find_if(titles_, &QWidget::hasFocus) - titles_.begin());
        if (count > 0)
            titles_[focused + 1 < count ? focused + 1 : 0]->setFocus(Qt::ShortcutFocusReason);
    });
}

void TileTitles::refresh()
{
    const std::vector<Presentation::Tile>& tiles = grid_.shown().tiles;
    const auto anchorOf = [this](const Presentation::Tile& tile) {
        return Anchor{tile.view, grid_.frameOf(tile).place.topLeft(), grid_.textUnit()};
    };
    if (std::ranges::equal(tiles, anchors_, {}, anchorOf))
        return;
    anchors_.resize(tiles.size());
    std::ranges::transform(tiles, anchors_.begin(), anchorOf);

    while (titles_.size() < tiles.size())
        titles_.push_back(makeTitle(titles_.size()));
    for (std::size_t i = 0; i < titles_.size(); ++i) {
        QToolButton& title = *titles_[i];
        title.setVisible(i < tiles.size());
        if (i >= tiles.size())
            continue;
        const TileFrame frame = grid_.frameOf(tiles[i]);
        const QString text = qt(tiles[i].view->title) + " ▾";
        if (title.text() != text || title.font().pixelSize() != frame.titleFont().pixelSize()) {
            title.setText(text);
            title.setFont(frame.titleFont());
            title.setToolTip(literalTip(qt(tiles[i].view->help)));
            title.setAccessibleName(QString("View %1: %2").arg(i + 1).arg(qt(tiles[i].view->title)));
        }
        const int height = 2 * frame.textUnit - 2;
        title.setGeometry(qRound(frame.place.left()) - 5, qRound(frame.place.top()) - height - 1,
                          title.fontMetrics().horizontalAdvance(text) + 12, height);
    }
}

QToolButton* TileTitles::makeTitle(std::size_t index)
{
    auto* title = new QToolButton(&grid_);
    auto* menu = new QMenu(title);
    title->setObjectName("tileTitle");
    title->setFocusPolicy(Qt::TabFocus);
    title->setPopupMode(QToolButton::InstantPopup);
    title->setMenu(menu);
    QObject::connect(menu, &QMenu::aboutToShow, title, [this, menu, index] {
        if (index < grid_.shown().tiles.size())
            fillMenu(*menu, *grid_.shown().tiles[index].view);
    });
    return title;
}

void TileTitles::fillMenu(QMenu& menu, const View& shown)
{
    emptyMenu(menu);
    const Views tiles = arrangement_.tiles();
    listViews(menu, {&shown}, [this, &shown](const View& view) { arrangement_.replace(shown, view); });
    if (arrangement_.isAlone()) {
        menu.addAction("Show all", [this] { arrangement_.showAll(); });
    } else if (tiles.size() > 1) {
        const std::size_t index = std::ranges::find(tiles, &shown) - tiles.begin();
        menu.addAction("Show alone", [this, index] { arrangement_.showAlone(index); });
        menu.addAction("Remove this tile", [this, &shown] { arrangement_.remove(shown); });
    }
    listViews(*menu.addMenu("Add a tile"), tiles, [this](const View& view) { arrangement_.add(view); });
    menu.addAction("Restore the workspace's tiles", [this] { arrangement_.resetTiles(); })
        ->setEnabled(tiles != arrangement_.workspace().views);
}

} // namespace kernelcam
