#pragma once

#include "display/tiles.h"
#include "display/viewport.h"
#include "pipeline/statistics.h"

namespace kernelcam {

// A presentation holds a result's visible views, at the size at which they go on screen.
struct Presentation {
    struct Tile {
        std::string view;
        Rect place;
        // These are BGRA. For a moment after a resize, their size may differ from that of their place.
        Image pixels;
        Geometry geometry;
        Crop crop; // The tile shows this part of its view.
    };

    SharedResult result;
    std::vector<Tile> tiles;
    bool hasNewFrame = false; // This is set if the frame has not been shown before.
};

// Says how the views are laid out on a screen, in that screen's own pixels.
struct ScreenLayout {
    Size area{};
    TileSpacing spacing{};
    Viewport viewport{};

    bool operator==(const ScreenLayout&) const = default;

    // These return a place and a rendering for each visible view.
    std::vector<Rect> places(const Result& result) const;
    std::vector<Rendering> renderings(const Result& result) const;

    // It uses what the engine has rendered for `sink`. If the layout has changed since, it scales the whole
    // views instead.
    Presentation present(const SharedResult& result, const ResultSink* sink, const ImagePool& pool) const;
};

// Has the engine scale each view for the screen, and keeps the newest result, so that the GUI thread only has
// to copy it there.
// Threads: the pipeline's thread calls the ResultSink functions, and the GUI thread calls the rest.
class Presenter final : public ResultSink {
public:
    // `onReady` is called once after any number of changes, and not again until swapNewest() has been called.
    // Drops are counted in `statistics`, unless that is null.
    Presenter(Statistics* statistics, std::function<void()> onReady)
        : statistics_(statistics), onReady_(std::move(onReady))
    {
    }

    std::vector<Rendering> renderings(const Result& upcoming) override;
    bool needsWholeViews() const override { return needsWholeViews_; }
    void consume(const SharedResult& result) override;

    // After this, `onReady` is not called again.
    void stop();

    void setLayout(const ScreenLayout& layout);
    void setNeedsWholeViews(bool needs) { needsWholeViews_ = needs; }

    // Replaces `shown`, if there is anything new to show.
    bool swapNewest(Presentation& shown);

    // Tells whether every result that it was given has been taken or dropped.
    bool idle() const;

private:
    void noteChange(); // The mutex must be held.

    Statistics* statistics_;
    ImagePool pool_;
    std::atomic<bool> needsWholeViews_ = false;

    mutable std::mutex mutex_; // Guards the block below.
    std::function<void()> onReady_;
    SharedResult newest_;
    bool newestHasNewFrame_ = false;
    bool isStale_ = false;
    ScreenLayout layout_;
};

} // namespace kernelcam
