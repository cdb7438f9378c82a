#include "menus/menu_bar.h"
#include <map>

namespace kernelcam {

void addCommands(QMenu& menu, const QWidget& window, const QString& names)
{
    // Each of these names is shared by several actions, which get a submenu.
    const std::map<QString, QString> families{{"workspace", "Workspace"},
                                              {"oneView", "Show one view alone"},
                                              {"pan", "Pan"},
                                              {"nudge", "Move the probe"},
                                              {"wipe", "Move the wipe"}};
    for (const QString& name : names.split(' ')) {
        if (name == "-")
            menu.addSeparator();
        else if (auto* submenu = window.findChild<QMenu*>(name))
            menu.addMenu(submenu);
        else
            (families.contains(name) ? *menu.addMenu(families.at(name)) : menu)
                .addActions(window.findChildren<QAction*>(name));
    }
}

QMenuBar* makeMenuBar(QWidget& window)
{
    auto* bar = new QMenuBar(&window);
    bar->setObjectName("menuBar");
    for (const auto& [title, names] : std::initializer_list<std::pair<const char*, const char*>>{
             {"&File", "open openFolder openStream - openShow unsavedSlides saveShow closeShow - snapshot "
                       "snapshotStage - quit"},
             {"&Edit", "undo redo - copy copyStage copyCommand copyPython paste"},
             {"&View", "workspace oneView allViews chooseView - zoomIn zoomOut fit pan - overlay timing "
                       "histogram panels editor - largerText smallerText usualText - escape"},
             {"&Inspect",
              "arithmetic dockArithmetic nudge - compare wipe - pause stepBack stepForward live loop"},
             {"&Chain", "addStepKey presetMenu - cycle restart nextEngine - firstError"},
             {"&Record",
              "record pauseRecording saveHistory recordMenu - microphoneMenu mute - virtualCameraMenu"},
             {"&Present", "fullScreen nextScreen screens spotlight blank - startShow resumeShow nextSlide "
                          "previousSlide - addSlide updateSlide slideUp slideDown removeSlide - booth"},
             {"&Help", "tour manual keys - benchmark - about"}})
        addCommands(*bar->addMenu(title), window, names);
    return bar;
}

} // namespace kernelcam
