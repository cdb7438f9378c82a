#pragma once

#include "studio/studio.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace kernelcam {

// Says what to do first in the job on screen. It also asks before the person model is downloaded.
class HintBar final : public QWidget {
public:
    explicit HintBar(Studio& studio);

    void setAllowed(bool isAllowed); // An audience is not to see it.

private:
    void refresh();
    void useInCalls();

    Studio& studio_;
    QLabel* hint_;
    QPushButton* download_;
    QPushButton* calls_;
    bool isAllowed_ = false;
    bool awaitsModel_ = false; // The camera is to start once the model has come.
};

} // namespace kernelcam
