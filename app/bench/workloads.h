#pragma once

#include "chain/chain.h"

#include <opencv2/core/mat.hpp>

#include <functional>

namespace kernelcam {

// A peer does a workload as an OpenCV user would, with its buffers kept between frames. It returns the last
// view.
using Peer = std::function<cv::Mat(const ImageView& frame)>;

// Says which bare transfer a workload is compared with on the GPU, besides the other engines.
enum class Floor : std::uint8_t { None, Copying, Reading };

// A workload takes a frame, and gives some views or a table.
struct Workload {
    std::string name;
    std::string_view title;
    Chain chain;
    Views views;
    std::string_view scene;         // This is the footage, unless the user gives some.
    std::function<Peer()> makePeer; // This is null if the installed OpenCV has no equivalent.
    bool peerIsOracle;              // If this is false, the GPU is checked against the CPU.
    double tolerance = 0;           // This is the largest mean difference that is allowed in the last view.
    bool keepsAModel = false;
    PixelFormat format = PixelFormat::Bgr;
    double differenceCap = 255; // One value adds no more than this to that mean.
    Floor floor = Floor::None;
    // Its frames are JPEGs, and the time is that of decoding them, by the wall clock.
    bool onlyDecodes = false;
    // If this names a step, only its time counts. A peer is then given that step's input.
    std::string timedStep{};

    bool accepts(const cv::Mat& answer, const cv::Mat& expected) const;
};

// Returns a table's numbers. For blobs these are the boxes and the areas, in the form that a Peer gives them.
cv::Mat answerIn(const Table& table);

const std::vector<Workload>& allWorkloads();
std::string workloadNames();

// Returns the workload of that name, or all those of a group such as "filters" or "filters/blur". Throws
// UsageError.
std::vector<Workload> findWorkloads(const std::string& name);

} // namespace kernelcam
