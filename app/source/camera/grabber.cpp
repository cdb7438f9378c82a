#include "source/camera/grabber.h"

#include "source/image_file.h"

namespace kernelcam {

Frame Grabber::fromJpeg(std::span<const std::uint8_t> jpeg, const ImagePool& pool)
{
    Frame frame{decodeJpeg(jpeg, pool)};
    frame.jpeg = std::make_shared<std::vector<std::uint8_t>>(jpeg.begin(), jpeg.end());
    return frame;
}

} // namespace kernelcam
