#include "benchmark/bench_dialog.h"

#include "bench/workloads.h"
#include "benchmark/bench_chart.h"
#include "look/widgets.h"

#include <QComboBox>
#include <QGridLayout>
#include <QPushButton>

namespace kernelcam {

BenchDialog::BenchDialog(Studio& studio, QWidget& window)
    : QDialog(&window), studio_(studio), workload_(makeList("workload", "Workload", 22)),
      button_(makePushButton("runBench", {}, [this] { process_.size() ? stop() : start(); })),
      hardware_(makeLabel({}, "muted")), chart_(new BenchChart), verdict_(makeLabel({}, "benchVerdict")),
      process_([this] { refresh(); })
{
    setObjectName("benchDialog");
    setWindowTitle("Benchmark");
    setAttribute(Qt::WA_DeleteOnClose);
    for (const Workload& workload : allWorkloads())
        workload_->addItem(qt(workload.title));
    verdict_->setWordWrap(true);

    auto* grid = new QGridLayout(this);
    grid->addWidget(workload_, 0, 0);
    grid->addWidget(button_, 0, 1);
    grid->addWidget(hardware_, 0, 2, Qt::AlignRight);
    grid->addWidget(chart_, 1, 0, 1, 3);
    grid->addWidget(verdict_, 2, 0, 1, 3);
    grid->setColumnStretch(2, 1);
    grid->setRowStretch(1, 1);

    connect(workload_, &QComboBox::activated, this, [this] { start(); });
    start();
}

void BenchDialog::start()
{
    // A running picture would compete for the processor and the bus. One being recorded must run on.
    if (!studio_.player().status().paused && !studio_.recordings().status()) {
        studio_.player().setPaused(true);
        frozeThePicture_ = true;
    }
    process_.start(std::string(allWorkloads().at(workload_->currentIndex()).name),
                   {usualBenchSizes.begin(), usualBenchSizes.end()}, studio_.options().engine.gpu);
    refresh();
}

void BenchDialog::stop()
{
    process_.stop();
    refresh();
}

void BenchDialog::done(int result)
{
    stop();
    QDialog::done(result);
}

void BenchDialog::refresh()
{
    const std::optional<Size> size = process_.size();
    if (!size && std::exchange(frozeThePicture_, false))
        studio_.player().setPaused(false);

    button_->setText(size ? "Stop" : "Run again");
    hardware_->setText(qt(process_.hardware()));
    chart_->showResults(process_.results());
    if (size)
        verdict_->setText(qt("Checking and timing " + formatMode({*size}) + "…"));
    else if (!process_.failure().empty())
        verdict_->setText(qt(process_.failure()));
    else
        verdict_->setText(process_.results().empty() ? "Stopped." : qt(verdictOn(process_.results())));
}

void showBenchmark(Studio& studio, QWidget& window)
{
    auto* dialog = window.findChild<QDialog*>("benchDialog");
    if (dialog == nullptr)
        dialog = new BenchDialog(studio, window);
    dialog->show();
    dialog->raise();
}

} // namespace kernelcam
