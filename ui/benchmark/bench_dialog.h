#pragma once

#include "bench/bench_process.h"
#include "studio/studio.h"

#include <QDialog>

class QComboBox;
class QLabel;
class QPushButton;

namespace kernelcam {

class BenchChart;

// Times one workload at each size, and draws the chart as it goes. Closing it stops the run.
class BenchDialog final : public QDialog {
public:
    BenchDialog(Studio& studio, QWidget& window);

    void done(int result) override;

private:
    void start();
    void stop();
    void refresh();

    Studio& studio_;
    QComboBox* workload_;
    QPushButton* button_;
    QLabel* hardware_;
    BenchChart* chart_;
    QLabel* verdict_;
    bool frozeThePicture_ = false;
    BenchProcess process_;
};

// Opens the window's one dialog, or brings it forward.
void showBenchmark(Studio& studio, QWidget& window);

} // namespace kernelcam
