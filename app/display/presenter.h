#pragma once

#include "display/tiles.h"
#include "display/viewport.h"
#include "pipeline/statistics.h"

namespace kernelcam {

// A result's visible views, at the size at which they go on screen.
struct Presentation {
    struct Tile {
        std::string view;
        Rect place;
        Image pixels; // BGRA. For a moment after a resize, it may not have the size of its place.
    };

    SharedResult result;
    std::vector<Tile> tiles;
    Crop crop;                // What each tile shows.
    bool hasNewFrame = false; // One that has not been shown before.
};

// How the views are to be laid out on a screen, in its own pixels.
struct ScreenLayout {
    Size area{};
    TileSpacing spacing{};
    Viewport viewport{};

    bool operator==(const ScreenLayout&) const = default;

    // One for each visible view.
    std::vector<Rendering> renderings(const Views& visible, Size picture) const;

    // It uses what the engine has rendered for `sink`. If the layout has changed since, it scales the whole
    // views instead.
    Presentation present(const SharedResult& result, const ResultSink* sink, const ImagePool& pool) const;
};

// Has the engine scale each view for the screen, and keeps the newest result, so that the GUI thread has only
// to copy it there. Threads: the pipeline's calls what a ResultSink has, and the GUI's the rest.
class Presenter final : public ResultSink {
public:
    // `onReady` is called once for any number of changes, until swapNewest() is. Drops are counted in
    // `statistics`, unless that is null.
    Presenter(Statistics* statistics, std::function<void()> onReady)
        : statistics_(statistics), onReady_(std::move(onReady))
    {
    }

    std::vector<Rendering> renderings(const Result& upcoming, Size picture) override;
    bool needsWholeViews() const override { return needsWholeViews_; }
    void consume(const SharedResult& result) override;

    // After this, `onReady` is not called again.
    void stop();

    void setLayout(const ScreenLayout& layout);
    void setNeedsWholeViews(bool needs) { needsWholeViews_ = needs; }

    // Replaces `shown`, if there is anything new to show.
    bool swapNewest(Presentation& shown);

    // Whether all that it was given has been taken or dropped.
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
