#include "bars/hint_bar.h"

#include "look/widgets.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <QUrl>

namespace kernelcam {

HintBar::HintBar(Studio& studio)
    : studio_(studio), hint_(makeLabel({}, "hint")),
      download_(makePushButton("downloadModel", "Download", [this] { studio_.download().start(); })),
      calls_(makePushButton("useInCalls", {}, [this] { useInCalls(); }))
{
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(18, 0, 10, 4);
    hint_->setWordWrap(true);
    row->addWidget(hint_, 1);
    row->addWidget(download_);
    row->addWidget(calls_);
    calls_->setToolTip("Sends this picture to a virtual camera, which you can then choose in a call.");
    connect(&studio.download(), &ModelDownload::arrived, this, [this] {
        if (awaitsModel_)
            useInCalls();
    });
    connect(&studio.download(), &ModelDownload::changed, this, [this] {
        awaitsModel_ = awaitsModel_ && studio_.download().isRunning();
        refresh();
    });
    connect(&studio.cameraOutput(), &CameraOutput::changed, this, &HintBar::refresh);
    connect(&studio.arrangement(), &Arrangement::changed, this, &HintBar::refresh);
    connect(&studio.editor(), &ChainEditor::changed, this, &HintBar::refresh);
    hide();
}

void HintBar::setAllowed(bool isAllowed)
{
    if (std::exchange(isAllowed_, isAllowed) != isAllowed)
        refresh();
}

void HintBar::refresh()
{
    const auto [chain, views] = studio_.onScreen();
    const Workspace& workspace = studio_.arrangement().workspace();
    const bool needsModel = ModelDownload::isNeededFor(chain, views);
    const bool isWaiting = studio_.download().isRunning();
    // A hint is about the workspace's own views, and would mislead beside others.
    const bool hasOwnViews = contains(studio_.arrangement().tiles(), workspace.views.back());
    hint_->setText(isWaiting    ? "Downloading the model…"
                   : needsModel ? QString("Finding people needs Google's selfie segmentation model (250 KB, "
                                          "Apache 2.0). Download it from %1?")
                                      .arg(QUrl(qt(ModelDownload::address())).host())
                   : hasOwnViews ? qt(workspace.hint)
                                 : "");
    download_->setVisible(needsModel && !isWaiting);
    calls_->setVisible(workspace.title == "Looks" && hasOwnViews && !isWaiting);
    calls_->setText(needsModel                      ? "Download and use in calls"
                    : studio_.cameraOutput().isOn() ? "Stop the virtual camera"
                                                    : "Use in calls");
    setVisible(isAllowed_ && !hint_->text().isEmpty());
}

void HintBar::useInCalls()
{
    CameraOutput& camera = studio_.cameraOutput();
    const auto [chain, views] = studio_.onScreen();
    if (ModelDownload::isNeededFor(chain, views)) {
        awaitsModel_ = true;
        studio_.download().start();
    } else if (camera.isOn() && !awaitsModel_) {
        camera.stop();
    } else {
        // The user may have gone to another job while the model came, and its views must not reach a call.
        camera.show(std::ranges::find(allWorkspaces(), "Looks", &Workspace::title)->views.back());
        if (!camera.isOn())
            studio_.notices().attempt([&] { camera.start(studio_.options().virtualCamera.value_or("")); });
    }
}

} // namespace kernelcam
