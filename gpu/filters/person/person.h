// This filter finds people with MediaPipe's selfie segmentation network.
#pragma once

#include "core/pass.h"

namespace kernelcam {

std::string personLayerDetail(const Settings& settings);

inline constexpr View personView{
    .name = "person",
    .title = "Person",
    .help = "White where there is a person, with a soft edge that follows the picture's own.",
};

inline constexpr View personRawView{
    .name = "raw",
    .title = "Raw mask",
    .help = "The network's own answer, enlarged.",
};

inline constexpr View personLayerView{
    .name = "layer",
    .title = "Layer",
    .help = "Each channel of one layer of the network: orange above zero, and blue below.",
    .format = PixelFormat::Bgr,
    .isMontage = true,
    .detail = personLayerDetail,
};

inline constexpr Param personInput = mainInput("person.input", InputForm::Colour);

inline constexpr Param personModel{
    .key = "person.model",
    .label = "Model",
    .help = "The network's file. If this is empty, it is the one that the window has downloaded.",
    .type = ParamType::File,
    .initial = "",
};

inline constexpr Param personSteadiness{
    .key = "person.steadiness",
    .label = "Steadiness",
    .help = "How much of the last frame's mask is kept where the picture has not changed.",
    .initial = 0.8,
    .max = 0.95,
    .decimals = 2,
    .unit = shareUnit,
};

inline constexpr Param personLayer{
    .key = "person.layer",
    .label = "Layer",
    .help = "The layer that the view `layer` shows. Layer 0 is the network's input.",
    .initial = 1.0,
    .max = 81,
};

struct Network;

// Throws Error, which says how to get the model if that is what is missing.
std::shared_ptr<const Network> loadPersonModel(const std::string& file);

Filter personFilter();
std::unique_ptr<Pass> makeCpuPerson();
std::unique_ptr<Pass> makeCudaPerson();

} // namespace kernelcam
