#pragma once

#include "stage/view_grid.h"
#include "studio/exercises.h"

class QLineEdit;
class QPlainTextEdit;
class QListWidget;
class QSpinBox;

namespace kernelcam {

// Lists the slides, with the chosen one's caption and time. It is hidden while there are none.
class SlidePanel final : public QWidget {
public:
    SlidePanel(SlideShow& show, Exercises& exercises, ViewGrid& pictures, QWidget& window);

private:
    void addCommands(QWidget& window);
    QPlainTextEdit* makeWordsBox(const char* name, const QString& hint, std::string Slide::* part);
    void refresh();

    SlideShow& show_;
    Exercises& exercises_;
    ViewGrid& pictures_;
    QListWidget* list_;
    QLineEdit* caption_;
    QPlainTextEdit* text_;
    QPlainTextEdit* notes_;
    QSpinBox* seconds_;
    std::vector<QAction*> needingSlides_;
    std::vector<QAction*> needingCurrent_;
};

} // namespace kernelcam
