#pragma once

#include "pipeline/result.h"
#include "record/recording_options.h"

#include <opencv2/core/mat.hpp>

namespace kernelcam {

class StagePainter;

// Each view gets a cell that would hold any of them. `limit` bounds a canvas of several views, unless it is
// empty.
Size canvasFor(const Result& result, const Views& views, Size limit);
Size videoCanvasLimitOf(const RecordingOptions& options);

// All the views are scaled alike, so a smaller one stays smaller, and is centred on black.
Rendering tilingOf(const Result& result, const Views& views, Size canvas);

// Makes one picture of a result's views, on a canvas that is fixed when it is constructed. Views
// that later have another size or number are fitted into it.
class Composer {
public:
    // If `views` is empty, the visible views are used. Without a `canvas`, canvasFor() gives its size.
    Composer(const Result& first, Views views, Size limit, BurnIn burnIn, Size canvas = {});

    ~Composer();

    Size size() const { return size_; }

    // Tells whether the views no longer have the sizes that the canvas was made for.
    bool rescales(const Result& result) const { return !result.stage && cellOf(result) != cell_; }

    // Returns grey, BGR or BGRA, which is valid until the next call and for as long as the result is. A
    // result that has a stage is drawn as that stage.
    cv::Mat compose(const Result& result);

private:
    Size cellOf(const Result& result) const;
    void label(const Result& result, const std::string& view, cv::Mat tile, bool isFirst) const;

    Views views_;
    BurnIn burnIn_;
    Size cell_;
    Size size_;
    ImagePool pool_;
    Image canvas_;
    std::unique_ptr<StagePainter> stage_;
};

// Makes a single picture at full size. It is grey if all its views are, and otherwise BGR.
cv::Mat composeStill(const Result& result, const Views& views, Size limit = {}, BurnIn burnIn = {});

} // namespace kernelcam
