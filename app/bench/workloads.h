#pragma once

#include "chain/chain.h"

#include <opencv2/core/mat.hpp>

#include <functional>

namespace kernelcam {

// Does a workload as an OpenCV user would, with its buffers kept between frames. Gives its last view.
using Peer = std::function<cv::Mat(const ImageView& frame)>;

// What a workload is compared with on the GPU, besides the other engines.
enum class Floor : std::uint8_t { None, Copying, Reading };

// A frame in, and some views or a table out.
struct Workload {
    std::string_view name;
    std::string_view title;
    Chain chain;
    Views views;
    std::string_view scene; // Its footage, unless the user gives some.
    Peer (*makePeer)();     // Null if this OpenCV has none.
    bool peerIsOracle;      // Otherwise the GPU is checked against the CPU.
    double tolerance = 0;   // Of the mean difference in the last view.
    bool keepsAModel = false;
    PixelFormat format = PixelFormat::Bgr;
    double differenceCap = 255; // The most that one value adds to that mean.
    Floor floor = Floor::None;
    bool onlyDecodes =
        false; // Its frames are JPEGs, and the time is that of decoding them, by the wall clock.

    bool accepts(const cv::Mat& answer, const cv::Mat& expected) const;
};

// A table's numbers. Of blobs they are the boxes and the areas, in the form that a Peer gives them.
cv::Mat answerIn(const Table& table);

const std::vector<Workload>& allWorkloads();
std::string workloadNames();

// Throws UsageError.
const Workload& findWorkload(std::string_view name);

} // namespace kernelcam
