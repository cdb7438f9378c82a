#pragma once

#include "common/ffmpeg.h"
#include "engine/engine.h"
#include "source/source.h"

namespace kernelcam {

// Gives a source's frames at one size and in one format, over and over.
class BenchFootage {
public:
    BenchFootage(const std::string& name, Layout layout);

    std::vector<Image> take(int count);

private:
    Image next();

    Layout layout_;
    std::unique_ptr<Source> source_;
    av::Converter fromBgr_;
    ImagePool pool_;
};

} // namespace kernelcam
