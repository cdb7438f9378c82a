#pragma once

#include "display/scaler.h"
#include "display/tiles.h"
#include "pipeline/statistics.h"

#include <condition_variable>

namespace kernelcam {

// A result's visible views, at the size at which they go on screen.
struct Presentation {
    struct Tile {
        std::string view;
        Rect place;
        std::vector<std::uint32_t> pixels; // 0xFFRRGGBB, in unpadded rows.
    };

    SharedResult result;
    std::vector<Tile> tiles;
    Crop crop;                // What each tile shows.
    bool hasNewFrame = false; // One that has not been shown before.
};

// Scales the newest result for the screen, so that the GUI thread has only to copy it there.
// Threads: its own; the pipeline's calls consume(), and the GUI's the rest.
class Presenter final : public ResultSink {
public:
    // `onReady` is called once for any number of presentations, until one is taken.
    Presenter(Statistics& statistics, std::function<void()> onReady);

    void consume(const SharedResult& result) override;

    // After this, `onReady` is not called again.
    void stop() { worker_ = {}; }

    // In device pixels.
    void setArea(Size area, TileSpacing spacing);

    void setViewport(Viewport viewport);

    // Exchanges `shown` for a newer presentation, if there is one, and reuses its memory.
    bool swapNewest(Presentation& shown);

    // Whether all that it was given has been taken or dropped.
    bool idle() const;

private:
    void work(const std::stop_token& stop);
    void draw(Presentation& presentation, Size area, TileSpacing spacing, Viewport viewport);

    Statistics& statistics_;
    std::function<void()> onReady_;
    Scaler scaler_;

    mutable std::mutex mutex_;
    std::condition_variable_any changed_;
    SharedResult newest_;
    bool newestHasNewFrame_ = false;
    bool stale_ = false;
    bool drawing_ = false;
    Size area_;
    TileSpacing spacing_;
    Viewport viewport_;
    Presentation ready_;
    bool isReady_ = false;

    std::jthread worker_;
};

} // namespace kernelcam
