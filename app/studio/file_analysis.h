#pragma once

#include "common/notices.h"
#include "common/notifier.h"
#include "pipeline/pipeline.h"
#include "writers/table_text.h"

#include <QObject>

namespace kernelcam {

// Says how to run the window's chain over all of its source, apart from the picture on the screen.
struct WholeRun {
    PipelineOptions options;
    PipelineRequest request;
    SourceOpener opener;
};

// Gathers one step's table for every frame of a file or a folder, as fast as it can. Threads: the GUI's.
class FileAnalysis final : public QObject {
    Q_OBJECT

public:
    explicit FileAnalysis(Notices& notices);
    ~FileAnalysis() override;

    void start(WholeRun run, const std::string& table);
    void cancel(); // The rows so far are dropped, so that nobody takes them for the whole.

    bool isRunning() const { return pipeline_ != nullptr; }
    double progress() const; // It runs from 0 to 1.

    // These are in the order of the frames, and are empty until the analysis is done.
    const std::vector<FrameTable>& frames() const { return frames_; }

Q_SIGNALS:
    void changed();

private:
    class Collector;

    void update();

    Notices& notices_;
    Notifier notifier_;
    std::shared_ptr<Collector> collector_;
    std::vector<FrameTable> frames_;
    std::unique_ptr<Pipeline> pipeline_;
};

} // namespace kernelcam
