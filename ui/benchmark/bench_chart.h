#pragma once

#include "bench/results.h"

#include <QWidget>

namespace kernelcam {

// Draws a line for each engine, of its time for a frame against the frame's size. Both scales are
// logarithmic.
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
