// Finds the edges in an image: edges INPUT OUTPUT
#include <kernelcam.h>
#include <opencv2/imgcodecs.hpp>

#include <iostream>
#include <memory>

namespace {

void check(kernelcam_status status)
{
    if (status != KERNELCAM_OK)
        throw std::runtime_error(kernelcam_last_error());
}

cv::Mat edgesOf(kernelcam_engine* engine, const cv::Mat& bgr)
{
    const kernelcam_image frame{
        bgr.cols, bgr.rows, KERNELCAM_BGR, {bgr.data}, {static_cast<ptrdiff_t>(bgr.step[0])}};
    kernelcam_result* result = nullptr;
    check(kernelcam_process(engine, &frame, "sobel", KERNELCAM_NEXT, &result));
    const std::shared_ptr<kernelcam_result> owner(result, kernelcam_release_result);

    kernelcam_image sobel{};
    check(kernelcam_view(result, "sobel", &sobel));
    std::cout << kernelcam_device(engine) << ": " << kernelcam_wall_ms(result) << " ms\n";
    return cv::Mat(sobel.height, sobel.width, CV_8U, sobel.planes[0], sobel.strides[0]).clone();
}

} // namespace

int main(int argc, char** argv)
try {
    const cv::Mat picture = argc == 3 ? cv::imread(argv[1]) : cv::Mat();
    if (picture.empty())
        throw std::runtime_error("Give the name of an image, and a name for its edges.");

    kernelcam_engine* engine = nullptr;
    check(kernelcam_create("auto", nullptr, 0, &engine));
    const std::shared_ptr<kernelcam_engine> owner(engine, kernelcam_destroy);
    check(kernelcam_set(engine, "blur.sigma", "2"));
    if (!cv::imwrite(argv[2], edgesOf(engine, picture)))
        throw std::runtime_error("The edges cannot be written there.");
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
