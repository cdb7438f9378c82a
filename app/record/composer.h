#pragma once

#include "pipeline/result.h"
#include "record/recording_options.h"

#include <opencv2/core/mat.hpp>

namespace kernelcam {

class StagePainter;

// `limit` bounds a canvas of several views, unless it is empty.
Size canvasFor(std::size_t count, Size picture, Size limit);
Size videoCanvasLimitOf(const RecordingOptions& options);

Rendering tilingOf(const Views& views, Size picture, Size canvas);

// Makes one picture of a result's views, on a canvas that is fixed when it is constructed. Views
// that later have another size or number are fitted into it.
class Composer {
public:
    // If `views` is empty, the visible views are used. Without a `canvas`, canvasFor() gives its size.
    Composer(const Result& first, Views views, Size limit, BurnIn burnIn, Size canvas = {});

    ~Composer();

    Size size() const { return size_; }

    // Returns grey, BGR or BGRA, which is valid until the next call and for as long as the result is. A
    // result that has a stage is drawn as that stage.
    cv::Mat compose(const Result& result);

private:
    void label(const Result& result, const std::string& view, cv::Mat tile, bool isFirst) const;

    Views views_;
    BurnIn burnIn_;
    Size size_;
    ImagePool pool_;
    Image canvas_;
    std::unique_ptr<StagePainter> stage_;
};

// Makes a single picture at full size. It is grey if all its views are, and otherwise BGR.
cv::Mat composeStill(const Result& result, const Views& views, Size limit = {}, BurnIn burnIn = {});

} // namespace kernelcam
