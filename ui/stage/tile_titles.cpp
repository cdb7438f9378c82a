#include "stage/tile_titles.h"

#include "look/widgets.h"
#include "menus/actions.h"

#include <QMenu>

namespace kernelcam {
namespace {

// The last ticked view's group stands in the menu itself. The others are submenus, so it fits a small screen.
template <typename Choose>
void listViews(QMenu& menu, const Chain& chain, const Views& ticked, const Choose& choose)
{
    const auto groupOf = [&](const std::string& view) {
        const Step& step = *chain.view(view).step;
        return step.isStandard() ? step.filter->group : "Added steps";
    };
    std::map<std::string_view, QMenu*> groups{{groupOf(ticked.back()), &menu}};
    for (const bool ownGroup : {true, false}) {
        for (const std::string& view : chain.pictures()) {
            if ((groupOf(view) == groupOf(ticked.back())) != ownGroup)
                continue;
            QMenu*& group = groups[groupOf(view)];
            if (group == nullptr)
                group = menu.addMenu(qt(groupOf(view)));
            QAction* action =
                group->addAction(qt(chain.view(view).title()), [choose, view] { choose(view); });
            action->setToolTip(literalTip(qt(chain.view(view).view->help)));
            action->setCheckable(true);
            action->setChecked(contains(ticked, view));
            group->setToolTipsVisible(true);
        }
        menu.addSeparator();
    }
}

} // namespace

TileTitles::TileTitles(ViewGrid& grid, ChainEditor& editor, Arrangement& arrangement, QWidget& window)
    : grid_(grid), arrangement_(arrangement), editor_(editor)
{
    grid_.setContextMenuPolicy(Qt::CustomContextMenu);
    QObject::connect(&grid_, &QWidget::customContextMenuRequested,
                     [this, &window](QPoint at) { showContextMenu(window, at); });
    makeAction(window, Action::ChooseView, [this] {
        const std::size_t count = grid_.shown().tiles.size();
        const auto focused =
            static_cast<std::size_t>(std::ranges::find_if(titles_, &QWidget::hasFocus) - titles_.begin());
        if (count > 0)
            titles_[focused + 1 < count ? focused + 1 : 0]->setFocus(Qt::ShortcutFocusReason);
    });
}

void TileTitles::showContextMenu(QWidget& window, QPoint at)
{
    auto* menu = new QMenu(&grid_);
    menu->setObjectName("pictureMenu");
    menu->setAttribute(Qt::WA_DeleteOnClose);
    if (const Presentation::Tile* tile = grid_.tileAt(at);
        tile != nullptr && contains(arrangement_.tiles(), tile->view)) {
        addViews(*menu->addMenu("Show another view here"), tile->view);
        addTileCommands(*menu, tile->view);
    }
    for (const std::vector<Action>& group :
         {std::vector{Action::Arithmetic, Action::Compare, Action::Fit},
          {Action::Pause, Action::Copy, Action::Snapshot, Action::AddSlide},
          {Action::FullScreen}}) {
        menu->addSeparator();
        for (const Action action : group)
            addActions(*menu, window, action);
    }
    menu->popup(grid_.mapToGlobal(at));
}

void TileTitles::refresh()
{
    const auto tiles =
        std::span(grid_.shown().tiles)
            .first(grid_.painter().state().blank == Blank::No ? grid_.shown().tiles.size() : 0);
    const Result& result = *grid_.shown().result;
    const auto anchorOf = [&](const Presentation::Tile& tile) {
        const TileFrame frame = grid_.frameOf(tile);
        return Anchor{frame.titleOf(result, tile.view), frame.place.topLeft(), frame.textUnit};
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
        const QString text = anchors_[i].text + " ▾";
        if (title.text() != text || title.font().pixelSize() != frame.titleFont().pixelSize()) {
            title.setText(text);
            title.setFont(frame.titleFont());
            title.setToolTip(literalTip(qt(result.chain.view(tiles[i].view).view->help)));
            title.setAccessibleName(QString("View %1: %2").arg(i + 1).arg(anchors_[i].text));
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
            fillMenu(*menu, grid_.shown().tiles[index].view);
    });
    return title;
}

void TileTitles::fillMenu(QMenu& menu, const std::string& shown)
{
    emptyMenu(menu);
    if (!contains(arrangement_.tiles(), shown)) // The picture is a moment behind an edit.
        return;
    addViews(menu, shown);
    addTileCommands(menu, shown);
}

void TileTitles::addViews(QMenu& menu, const std::string& shown)
{
    listViews(menu, editor_.chain(), {shown}, [this, shown](const std::string& view) {
        if (editor_.chain().findView(view))
            arrangement_.replace(shown, view);
    });
}

void TileTitles::addTileCommands(QMenu& menu, const std::string& shown)
{
    const Views tiles = arrangement_.tiles();
    if (arrangement_.isAlone()) {
        menu.addAction("Show all", [this] { arrangement_.showAll(); });
    } else if (tiles.size() > 1) {
        const std::size_t index = std::ranges::find(tiles, shown) - tiles.begin();
        menu.addAction("Show alone", [this, index] { arrangement_.showAlone(index); });
        menu.addAction("Remove this tile", [this, shown] { arrangement_.remove(shown); });
    }
    listViews(*menu.addMenu("Add a tile"), editor_.chain(), tiles, [this](const std::string& view) {
        if (editor_.chain().findView(view))
            arrangement_.add(view);
    });
    menu.addAction("Restore the workspace's tiles", [this] { editor_.restore(arrangement_.workspace()); })
        ->setEnabled(tiles != arrangement_.workspace().views);
}

} // namespace kernelcam
