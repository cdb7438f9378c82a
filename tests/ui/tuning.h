#pragma once

#include "window_support/driven_window.h"

namespace kernelcam::test {

class Tuning : public Sandbox {
protected:
    Tuning() { ffmpeg("-f lavfi -i testsrc2=s=320x240 -frames:v 1 still.png"); }
};

inline void showsViews(DrivenWindow& driven, std::string_view names)
{
    driven.shown([&](const Result& shown) { return shown.visible == viewsNamed(names); });
}

} // namespace kernelcam::test
