#pragma once

#include "core/pass.h"

namespace kernelcam {

Geometry geometryOfPicture(const Settings& settings, const Geometry& input, const Pictures* pictures);

inline constexpr View pictureView{
    .name = "picture",
    .title = "Picture",
    .help = "An image file, at its own size.",
    .format = PixelFormat::Bgr,
    .chooseGeometry = geometryOfPicture,
};

inline constexpr Param pictureFile{
    .key = "picture.file",
    .label = "File",
    .help = "The image, such as an empty scene or a logo.",
    .type = ParamType::Picture,
    .initial = "",
};

inline constexpr Param pictureFills{
    .key = "picture.fill",
    .label = "Fill the frame",
    .help = "Scales the image to cover the source, and cuts off what is left over.",
    .type = ParamType::Switch,
    .initial = false,
};

Filter pictureFilter();

} // namespace kernelcam
