#include "stage/view_grid.h"
#include "painter/look.h"
#include "painter/readouts.h"
#include <QPaintEvent>
#include <QPainter>

namespace kernelcam {

ViewGrid::ViewGrid(Studio& studio, Viewer viewer, std::function<void()> onShown)
    : studio_(studio), viewer_(viewer), onShown_(std::move(onShown)),
      presenter_(
          std::make_shared<Presenter>(viewer == Viewer::Presenter ? &studio.statistics() : nullptr, [this] {
              QMetaObject::invokeMethod(this, [this] { showNewest(); }, Qt::QueuedConnection);
          }))
{
    setObjectName(viewer == Viewer::Presenter ? "views" : "audience");
    setAccessibleName("Pictures");
    setAttribute(Qt::WA_OpaquePaintEvent);
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(320, 200);
    painter_.drawsPointer = viewer == Viewer::Audience;
    connect(&studio.stage(), &StageModel::changed, this, &ViewGrid::followStage);
    studio_.attach(presenter_);
}

ViewGrid::~ViewGrid()
{
    studio_.detach(presenter_);
    presenter_->stop();
}

void ViewGrid::setRole(bool isBare, bool facesAudience)
{
    if (std::exchange(painter_.titlesAreButtons, !isBare) == isBare)
        update();
    if (std::exchange(facesAudience_, facesAudience) != facesAudience)
        followStage();
}

void ViewGrid::followStage()
{
    StageState state = studio_.stage().state();
    if (viewer_ == Viewer::Presenter && !studio_.options().isKiosk) {
        state.code.clear();
        state.codeViewport = {};
    }
    if (!facesAudience_)
        state.blank = Blank::No;
    if (!painter_.drawsPointer && !state.hasSpotlight)
        state.pointer.reset();
    const StageLayout layout(state, size(), devicePixelRatioF());
    presenter_->setLayout(layout.screen());
    presenter_->setNeedsWholeViews(state.needsWholeViews() || !awaitingWholeViews_.empty());

    StageState before = painter_.state();
    before.statistics = state.statistics;
    const bool onlyTimesChanged = before == state && layout == painter_.layout();
    painter_.prepare(shown_, state, layout);
    if (onlyTimesChanged)
        update(QRegion(layout.overlay) + layout.timings);
    else
        update();
    setAccessibleDescription(painter_.arithmetic().spoken());
}

void ViewGrid::showNewest()
{
    const auto start = SteadyClock::now();
    if (painter_.layout().ratio != devicePixelRatioF()) // It has moved to another screen.
        followStage();
    if (!presenter_->swapNewest(shown_))
        return;
    onShown_();
    if (!awaitingWholeViews_.empty() && shown_.result->hasWholeViews()) {
        for (const auto& use : std::exchange(awaitingWholeViews_, {}))
            use(shown_.result);
        followStage();
    }
    painter_.prepare(shown_, painter_.state(), painter_.layout());
    setAccessibleDescription(painter_.arithmetic().spoken());
    const bool moved = notePlaces();
    const auto hasReadouts = [this](const Presentation::Tile& tile) {
        return !readoutsOf(*shown_.result, tile.view).isEmpty();
    };
    const bool hadReadouts = std::exchange(hasReadouts_, std::ranges::any_of(shown_.tiles, hasReadouts));
    // This repaints at once, and not through update(), so that the time includes handing the pixels to the
    // window system.
    if (moved || hadReadouts || hasReadouts_ || painter_.state().probe)
        repaint();
    else
        repaint(pictures_);
    if (!shown_.hasNewFrame || viewer_ == Viewer::Audience)
        return;
    studio_.statistics().countPassed(Stage::Display);
    studio_.statistics().addPaint(millisecondsSince(start),
                                  studio_.clock().millisecondsSince(shown_.result->frame.arrivedAt));
}

void ViewGrid::withWholeViews(std::function<void(const SharedResult&)> use)
{
    if (!shown_.result)
        return;
    if (shown_.result->hasWholeViews()) {
        use(shown_.result);
        return;
    }
    awaitingWholeViews_.push_back(std::move(use));
    presenter_->setNeedsWholeViews(true);
    studio_.repeatFrame();
}

bool ViewGrid::notePlaces()
{
    const auto placeOf = [this](const Presentation::Tile& tile) { return frameOf(tile).place; };
    const ChainViews titled{shown_.result->chain, shown_.result->visible};
    if (std::exchange(titled_, titled) == titled && std::ranges::equal(shown_.tiles, places_, {}, placeOf))
        return false;
    places_.clear();
    pictures_ = {};
    for (const Presentation::Tile& tile : shown_.tiles)
        pictures_ += places_.emplace_back(placeOf(tile)).toAlignedRect();
    return true;
}

const Presentation::Tile* ViewGrid::tileAt(QPointF position) const
{
    for (const Presentation::Tile& tile : shown_.tiles) {
        if (frameOf(tile).place.contains(position))
            return &tile;
    }
    return nullptr;
}

void ViewGrid::paintEvent(QPaintEvent* event)
{
    QPainter painter(this);
    painter_.paint(painter, shown_, event->region());
}

} // namespace kernelcam
