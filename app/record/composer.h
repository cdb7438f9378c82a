#pragma once

#include "display/scaler.h"
#include "pipeline/result.h"
#include "record/recording_options.h"

#include <opencv2/core/mat.hpp>

namespace kernelcam {

// Makes one picture of a result's views, on a canvas that is fixed when it is constructed. Views
// that later have another size or number are fitted into it.
class Composer {
public:
    // Empty `views` follow those that are visible. `limit` bounds a canvas of several, unless empty.
    Composer(const Result& first, Views views, Size limit, BurnIn burnIn);

    Size size() const { return size_; }

    // Grey, BGR or BGRA, valid until the next call and for as long as the result is.
    cv::Mat compose(const Result& result);

private:
    void label(const Result& result, const std::string& view, cv::Mat tile, bool isFirst) const;

    Views views_;
    BurnIn burnIn_;
    Size size_;
    Scaler scaler_;
    cv::Mat canvas_;
    std::pair<Size, std::size_t> arrangedFor_;
};

// A single picture at full size: grey if all its views are, and otherwise BGR.
cv::Mat composeStill(const Result& result, const Views& views, Size limit = {}, BurnIn burnIn = {});

} // namespace kernelcam
