#pragma once

#include "stage/view_grid.h"
#include "studio/slide_show.h"

class QLineEdit;
class QListWidget;
class QSpinBox;

namespace kernelcam {

// Lists the slides, with the chosen one's caption and time. It is hidden while there are none.
class SlidePanel final : public QWidget {
public:
    SlidePanel(SlideShow& show, ViewGrid& pictures, QWidget& window);

private:
    void addCommands(QWidget& window);
    void refresh();

    SlideShow& show_;
    ViewGrid& pictures_;
    QListWidget* list_;
    QLineEdit* caption_;
    QSpinBox* seconds_;
    std::vector<QAction*> needingSlides_;
    std::vector<QAction*> needingCurrent_;
};

} // namespace kernelcam
