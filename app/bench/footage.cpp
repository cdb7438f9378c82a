#include "bench/footage.h"

#include "common/mat.h"
#include "source/filter_once.h"
#include "source/source_spec.h"

#include <fmt/format.h>
#include <opencv2/imgproc.hpp>

namespace kernelcam {

BenchFootage::BenchFootage(const std::string& name, Layout layout) : layout_(layout)
{
    const bool isScene = resolveSource(name).kind == SourceKind::Scene;
    source_ = openerFor(resolveSource(name, isScene ? Mode{layout.size()} : Mode{}))({});
}

std::vector<Image> BenchFootage::take(int count)
{
    std::vector<Image> frames(count);
    std::ranges::generate(frames, [this] { return next(); });
    return frames;
}

Image BenchFootage::next()
{
    std::optional<Frame> frame = source_->read();
    if (!frame) {
        source_->seek(0);
        frame = source_->read();
    }
    if (!frame)
        throw Error(fmt::format("'{}' gave no picture. Time another source.", source_->info().name));

    Image bgr = pool_.acquire({layout_.width, layout_.height, PixelFormat::Bgr});
    cv::resize(asMat(bgrOf(frame->image)), asMat(bgr), {layout_.width, layout_.height});
    if (layout_.format == PixelFormat::Bgr)
        return bgr;
    Image converted = pool_.acquire(layout_);
    fromBgr_.convert(*av::borrow(bgr), *av::borrow(converted));
    return converted;
}

} // namespace kernelcam
