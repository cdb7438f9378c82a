#include "panel/side_panel.h"

#include "look/widgets.h"
#include "panel/camera_section.h"
#include "panel/engine_switch.h"
#include "panel/histogram_panel.h"
#include "panel/preset_bar.h"
#include "panel/step_list.h"
#include "slides/slide_panel.h"
#include <QCoreApplication>
#include <QScrollBar>
#include <QVBoxLayout>
#include <utility>

namespace kernelcam {

SidePanel::SidePanel(Studio& studio, ViewGrid& pictures, QWidget& window)
    : presets_(new PresetBar(studio, window)), histogram_(new HistogramPanel(studio, window))
{
    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(14, 0, 12, 14);
    column->setSpacing(6);
    column->addWidget(new SlidePanel(studio.show(), studio.exercises(), pictures, window));
    column->addWidget(presets_);
    column->addWidget(new StepList(studio, window, pictures, *histogram_, [this](QWidget* part) {
        QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
        ensureWidgetVisible(part, 0, 12);
    }));
    column->addWidget(
        new EngineSwitch(studio.engine(), {studio.editor(), studio.inspection(), studio.code()}, window));
    column->addWidget(new CameraSection(studio.player()));
    column->addStretch(1);

    setObjectName("panel");
    setWidget(content);
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFixedWidth(fontMetrics().horizontalAdvance('x') * 41);

    Arrangement& arrangement = studio.arrangement();
    follow(arrangement, &Arrangement::changed, *this, [this, &arrangement] {
        if (std::exchange(workspace_, &arrangement.workspace()) != &arrangement.workspace())
            verticalScrollBar()->setValue(0);
    });
}

} // namespace kernelcam
