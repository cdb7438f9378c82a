#pragma once

#include "bench/results.h"

#include <QProcess>

#include <functional>

namespace kernelcam {

// Runs `kernelcam bench`, one size after another. That is a separate process so that it can be stopped at
// once, even inside OpenCV, and so that all its memory is returned.
// Threads: the GUI's.
class BenchProcess {
public:
    // `onChange` is called after each size, and when it fails.
    explicit BenchProcess(std::function<void()> onChange);
    BenchProcess(const BenchProcess&) = delete;
    BenchProcess& operator=(const BenchProcess&) = delete;
    ~BenchProcess() { stop(); }

    void start(std::string workload, std::vector<Size> sizes, int gpu);
    void stop();

    // Returns the size that is being timed, if any.
    std::optional<Size> size() const { return sizes_.empty() ? std::nullopt : std::optional(sizes_.front()); }
    const BenchResults& results() const { return results_; }
    const std::string& hardware() const { return hardware_; }
    const std::string& failure() const { return failure_; }

private:
    void startNext();
    void collect();
    void fail(std::string cause);

    std::function<void()> onChange_;
    std::string workload_;
    std::vector<Size> sizes_;
    int gpu_ = 0;
    BenchResults results_;
    std::string hardware_;
    std::string failure_;
    QProcess process_;
};

} // namespace kernelcam
