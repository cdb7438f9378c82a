#pragma once

#include "chain/dependencies.h"

#include <QListWidget>

namespace kernelcam {

// Lists a long chain's steps, with a curve from each to the steps that it feeds.
class ChainOutline final : public QListWidget {
public:
    explicit ChainOutline(const std::function<void(const std::string&)>& onChosen);

    void showSteps(const Chain& chain, const std::vector<StepControls>& steps);
    void mark(const std::string& step);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    struct Link {
        int from;
        int to;
        bool isMain;
    };

    std::vector<std::string> names_;
    QStringList lines_;
    std::vector<Link> links_;
};

} // namespace kernelcam
