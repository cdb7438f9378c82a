#pragma once

#include "every_engine.h"
#include "support/chains.h"
#include "support/pixels.h"

#include <opencv2/imgproc.hpp>

namespace kernelcam::test {

// Plays drawn frames to an engine, and reads the tables that come out.
class Filming : public EveryEngine {
protected:
    Table tableAt(double time, const cv::Mat& frame, const Chain& chain, const std::string& step,
                  Continuity continuity = Continuity::Next)
    {
        return *engine()
                    .process({.frame = pooled(frame),
                              .wanted = {chain, {step + ".table"}},
                              .continuity = time == 0 ? Continuity::Fresh : continuity,
                              .time = time})
                    .tableOf(step);
    }

    // A pixel is inside if its centre is.
    static void drawDisc(cv::Mat& picture, cv::Point2d centre, double radius,
                         const cv::Vec3b& colour = {255, 255, 255})
    {
        const cv::Rect box = cv::Rect(centre - cv::Point2d(radius + 1, radius + 1),
                                      centre + cv::Point2d(radius + 2, radius + 2)) &
                             cv::Rect({}, picture.size());
        for (int y = box.y; y < box.br().y; ++y) {
            for (int x = box.x; x < box.br().x; ++x) {
                if (std::hypot(x - centre.x, y - centre.y) <= radius)
                    std::copy_n(colour.val, picture.channels(), picture.ptr(y, x));
            }
        }
    }

    static cv::Mat discs(cv::Size size, const std::vector<cv::Point2d>& centres, double radius)
    {
        cv::Mat mask = cv::Mat::zeros(size, CV_8U);
        for (const cv::Point2d& centre : centres)
            drawDisc(mask, centre, radius);
        return mask;
    }

    static cv::Point2d placeOf(const Table& table, std::size_t row)
    {
        return {cellOf(table, row, "x"), cellOf(table, row, "y")};
    }
};

} // namespace kernelcam::test
