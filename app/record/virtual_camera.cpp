#include "record/virtual_camera.h"
#include "common/ffmpeg.h"
#include "common/mat.h"
#include "painter/stage_painter.h"
#include "writers/composer.h"

namespace kernelcam {

VirtualCamera::VirtualCamera(const std::string& node, Size size,
                             std::function<void(const std::string&)> onFailure)
    : device_(node, size, fps), size_(size), onFailure_(std::move(onFailure)),
      worker_([this](const std::stop_token& stop) {
          try {
              work(stop);
          } catch (const std::exception& error) {
              onFailure_(error.what());
          }
      })
{
}

void VirtualCamera::setView(std::string view)
{
    const std::scoped_lock lock(mutex_);
    view_ = std::move(view);
    newest_.reset();
}

Views VirtualCamera::extraViews(const Chain& chain) const
{
    const std::scoped_lock lock(mutex_);
    return chain.existing({view_});
}

void VirtualCamera::consume(const SharedResult& result)
{
    const std::scoped_lock lock(mutex_);
    if (view_.empty() ? result->stage != nullptr : !result->stage && result->has(view_))
        newest_ = result;
}

void VirtualCamera::work(const std::stop_token& stop)
{
    cv::Mat frame(size_.height, size_.width, CV_8UC2,
                  cv::Scalar(16, 128)); // It is black until a picture comes.
    const av::Picture packed =
        av::borrow({{size_.width, size_.height, PixelFormat::Yuyv}, {Plane{frame.data, 2 * size_.width}}});
    const ImagePool pool;
    StagePainter painter;
    av::Converter converter;
    constexpr auto period = std::chrono::nanoseconds(std::chrono::seconds(1)) / fps;
    for (TimePoint due = SteadyClock::now(); !stop.stop_requested();
         due = std::max(due + period, SteadyClock::now() - period)) {
        std::unique_lock lock(mutex_);
        const SharedResult result = std::exchange(newest_, nullptr);
        const std::string view = view_;
        lock.unlock();
        if (result) {
            const Image picture = result->stage ? painter.draw(*result, size_, pool)
                                                : result->render(tilingOf(*result, {view}, size_), pool);
            converter.convert(*av::borrow(picture), *packed);
        }
        std::this_thread::sleep_until(due);
        device_.write({frame.data, frame.total() * frame.elemSize()});
    }
}

} // namespace kernelcam
