#include "bench/bench_process.h"

#include "base/text.h"
#include "common/json.h"
#include "source/mode.h"

#include <QCoreApplication>

namespace kernelcam {

BenchProcess::BenchProcess(std::function<void()> onChange) : onChange_(std::move(onChange))
{
    process_.setProgram(QCoreApplication::applicationDirPath() + "/kernelcam");
    QObject::connect(&process_, &QProcess::finished, [this] { collect(); });
    QObject::connect(&process_, &QProcess::errorOccurred,
                     [this] { fail(process_.errorString().toStdString()); });
}

void BenchProcess::start(std::string workload, std::vector<Size> sizes, int gpu)
{
    stop();
    workload_ = std::move(workload);
    sizes_ = std::move(sizes);
    gpu_ = gpu;
    results_.clear();
    failure_.clear();
    startNext();
}

void BenchProcess::stop()
{
    sizes_.clear();
    process_.kill();
    process_.waitForFinished();
}

void BenchProcess::startNext()
{
    if (sizes_.empty())
        return;
    process_.setArguments({"bench", "--json", "--workload", QString::fromStdString(workload_), "--size",
                           QString::fromStdString(formatMode({sizes_.front()})), "--gpu",
                           QString::number(gpu_)});
    process_.start();
}

void BenchProcess::collect()
{
    if (sizes_.empty())
        return;
    if (process_.exitStatus() != QProcess::NormalExit || process_.exitCode() != 0) {
        const std::string log = process_.readAllStandardError().toStdString();
        fail(std::string(split(trimmed(log), '\n').back()));
        return;
    }
    const Json report = parseJson(process_.readAllStandardOutput().toStdString());
    hardware_ = (report.at("gpu").is_null() ? "" : report.at("gpu").get<std::string>() + " · ") +
                report.at("cpu").get<std::string>();
    for (const Json& row : report.at("results"))
        results_.push_back(
            {sizes_.front(), row.at("engine"), row.at("median_us"), row.at("p99_us"), row.at("wall_us")});
    sizes_.erase(sizes_.begin());
    startNext();
    onChange_();
}

void BenchProcess::fail(std::string cause)
{
    if (sizes_.empty())
        return;
    failure_ = "The benchmark stopped at " + formatMode({sizes_.front()}) + ". " + std::move(cause);
    sizes_.clear();
    onChange_();
}

} // namespace kernelcam
