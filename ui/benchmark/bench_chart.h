#pragma once

#include "bench/results.h"

#include <QWidget>

namespace kernelcam {

// A line for each engine: its time for a frame against the frame's size, both on logarithmic scales.
class BenchChart final : public QWidget {
public:
    BenchChart();

    void showResults(BenchResults results);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    BenchResults results_;
};

} // namespace kernelcam
