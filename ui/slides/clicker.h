#pragma once

#include "studio/studio.h"

namespace kernelcam {

// While a show runs, the keys that clickers send do what they do in other slide programs. They have other
// meanings the rest of the time, and a focused control keeps them.
class Clicker final : public QObject {
public:
    Clicker(SlideShow& show, QObject& owner);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    SlideShow& show_;
    std::map<int, std::function<void()>> keys_;
};

} // namespace kernelcam
