#pragma once

#include "painter/readouts.h"
#include "source/scene/harbour.h"
#include "window_support/driven_window.h"

#include <opencv2/imgcodecs.hpp>

namespace kernelcam::test {

class Inspecting : public Sandbox {
protected:
    Inspecting()
    {
        const cv::Mat still(240, 320, CV_8UC3);
        Harbour(still.size()).draw(0, still);
        cv::imwrite("still.png", still);
    }
};

inline std::string readouts(const Result& result, std::string_view view)
{
    return readoutsOf(result, std::string(view)).toStdString();
}

} // namespace kernelcam::test
