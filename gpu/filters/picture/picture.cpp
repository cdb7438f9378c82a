#include "filters/picture/picture.h"

#include "core/filter.h"
#include "core/pictures.h"
#include "cpu/cpu_runner.h"
#include "filters/picture/picture_pass.h"

namespace kernelcam {

Geometry geometryOfPicture(const Settings& settings, const Geometry& input, const Pictures* pictures)
{
    const std::string name = settings.text(pictureFile);
    const SharedPicture picture = pictures != nullptr ? pictures->find(name) : nullptr;
    return picture && picture->bgr && !settings.isOn(pictureFills)
               ? Geometry{picture->bgr.layout.size(), name}
               : input;
}

Filter pictureFilter()
{
    return {
        .name = "picture",
        .title = "Picture",
        .group = "Shape",
        .help = "Gives a still image as a view, for other steps to read.",
        .passes = {{
            .title = "Picture",
            .params = {&pictureFile, &pictureFills},
            .views = {&pictureView},
            .makeCpuPass = onCpu<PicturePass>,
            .makeCudaPass = KERNELCAM_CUDA_PASS(onGpu<PicturePass>),
        }},
    };
}

} // namespace kernelcam
