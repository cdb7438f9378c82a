#include "menus/actions.h"

#include "look/widgets.h"

#include <QMenuBar>

namespace kernelcam {
namespace {

enum class Menu : std::uint8_t { File, Edit, View, Inspect, Chain, Record, Present, Help, None };
constexpr std::array menuTitles{"&File",  "&Edit",   "&View",    "&Inspect",
                                "&Chain", "&Record", "&Present", "&Help"};

constexpr unsigned startsGroup = 1;
constexpr unsigned hasSubmenu = 2;   // The members of its family stand in a submenu.
constexpr unsigned repeats = 4;      // It acts again and again while its key is held.
constexpr unsigned worksInKiosk = 8; // Any other command is locked there, so a new one cannot open a way out.

struct ActionInfo {
    Action action;
    const char* name; // Tests and screen readers find it by this name.
    Menu menu;
    const char* text;
    const char* keys;
    unsigned traits = 0;
};

// Each menu has its commands in this order.
constexpr auto allActions = std::to_array<ActionInfo>({
    {Action::Open, "open", Menu::File, "Open a file…", "Ctrl+O"},
    {Action::OpenFolder, "openFolder", Menu::File, "Open a folder of images…", "Ctrl+Shift+O"},
    {Action::OpenStream, "openStream", Menu::File, "Open a stream…", "Ctrl+U"},
    {Action::OpenShow, "openShow", Menu::File, "Open a show…", "", startsGroup},
    {Action::UnsavedSlides, "unsavedSlides", Menu::File, "Unsaved slides", ""},
    {Action::SaveShow, "saveShow", Menu::File, "Save the show…", ""},
    {Action::CloseShow, "closeShow", Menu::File, "Close the show", ""},
    {Action::Snapshot, "snapshot", Menu::File, "Save the views at full size", "Ctrl+S", startsGroup},
    {Action::SnapshotStage, "snapshotStage", Menu::File, "Save the stage as it is shown", "Ctrl+Alt+S"},
    {Action::Quit, "quit", Menu::File, "Quit", "Ctrl+Q", startsGroup},
    {Action::Undo, "undo", Menu::Edit, "Undo", "Ctrl+Z", repeats},
    {Action::Redo, "redo", Menu::Edit, "Redo", "Ctrl+Shift+Z; Ctrl+Y", repeats},
    {Action::Copy, "copy", Menu::Edit, "Copy the views at full size", "Ctrl+C", startsGroup},
    {Action::CopyStage, "copyStage", Menu::Edit, "Copy the stage as it is shown", "Ctrl+Alt+C"},
    {Action::CopyCommand, "copyCommand", Menu::Edit, "Copy as command line", "Ctrl+Shift+C"},
    {Action::CopyPython, "copyPython", Menu::Edit, "Copy as Python", "Ctrl+Shift+P"},
    {Action::Paste, "paste", Menu::Edit, "Paste weights from MATLAB, NumPy or a spreadsheet", "Ctrl+V"},
    {Action::Workspace, "workspace", Menu::View, "Job", "", hasSubmenu | worksInKiosk},
    {Action::Gallery, "presetGallery", Menu::View, "More jobs…", "Ctrl+G"},
    {Action::OneView, "oneView", Menu::View, "Show one view alone", "", hasSubmenu | worksInKiosk},
    {Action::AllViews, "allViews", Menu::View, "Show all the views", "0", worksInKiosk},
    {Action::ChooseView, "chooseView", Menu::View, "Go to the next tile's title", "V"},
    {Action::ZoomIn, "zoomIn", Menu::View, "Zoom in", "+; =", startsGroup | repeats | worksInKiosk},
    {Action::ZoomOut, "zoomOut", Menu::View, "Zoom out", "-", repeats | worksInKiosk},
    {Action::Fit, "fit", Menu::View, "Show the whole picture", "Z", worksInKiosk},
    {Action::Pan, "pan", Menu::View, "Pan", "", hasSubmenu | repeats | worksInKiosk},
    {Action::Overlay, "overlay", Menu::View, "Show the timer", "H", startsGroup},
    {Action::Timing, "timing", Menu::View, "Show the time of each pass", "T", worksInKiosk},
    {Action::Histogram, "histogram", Menu::View, "Show the histogram", "G"},
    {Action::Panels, "panels", Menu::View, "Show or hide the panel", "Ctrl+B"},
    {Action::Editor, "editor", Menu::View, "Show or hide the code", "Ctrl+E"},
    {Action::LargerText, "largerText", Menu::View, "Larger text on the stage", "Ctrl++; Ctrl+=", startsGroup},
    {Action::SmallerText, "smallerText", Menu::View, "Smaller text on the stage", "Ctrl+-"},
    {Action::UsualText, "usualText", Menu::View, "Usual text on the stage", "Ctrl+0"},
    {Action::Escape, "escape", Menu::View, "Leave a tool, a zoom or full screen", "Esc",
     startsGroup | worksInKiosk},
    {Action::Arithmetic, "arithmetic", Menu::Inspect, "Show a pixel's arithmetic", "P", worksInKiosk},
    {Action::DockArithmetic, "dockArithmetic", Menu::Inspect, "Keep the arithmetic off the pictures",
     "Shift+P"},
    {Action::Nudge, "nudge", Menu::Inspect, "Move the probe", "", hasSubmenu | repeats | worksInKiosk},
    {Action::Compare, "compare", Menu::Inspect, "Pin this chain as A, and compare", "A",
     startsGroup | worksInKiosk},
    {Action::Wipe, "wipe", Menu::Inspect, "Move the wipe", "", hasSubmenu | repeats | worksInKiosk},
    {Action::Pause, "pause", Menu::Inspect, "Freeze", "Space", startsGroup | worksInKiosk},
    {Action::StepBack, "stepBack", Menu::Inspect, "Previous frame", ",; <", repeats | worksInKiosk},
    {Action::StepForward, "stepForward", Menu::Inspect, "Next frame", ".; >", repeats | worksInKiosk},
    {Action::Live, "live", Menu::Inspect, "Go back to the live picture", "End", worksInKiosk},
    {Action::Loop, "loop", Menu::Inspect, "Loop", "L"},
    {Action::AddStepKey, "addStepKey", Menu::Chain, "Add a step", "Ctrl+N"},
    {Action::PresetMenu, "presetMenu", Menu::Chain, "Presets", ""},
    {Action::Cycle, "cycle", Menu::Chain, "", "", startsGroup | worksInKiosk},
    {Action::Restart, "restart", Menu::Chain, "Make every step learn again", "N"},
    {Action::NextEngine, "nextEngine", Menu::Chain, "Switch between zero-copy, copy and the CPU", "E",
     worksInKiosk},
    {Action::FocusEditor, "focusEditor", Menu::Chain, "Type in the editor", "F6", startsGroup},
    {Action::FirstError, "firstError", Menu::Chain, "Go to the first error in the code", "F8"},
    {Action::Record, "record", Menu::Record, "Record", "Ctrl+R"},
    {Action::PauseRecording, "pauseRecording", Menu::Record, "Pause the recording", "Ctrl+P"},
    {Action::SaveHistory, "saveHistory", Menu::Record, "Save the last seconds as a video", "Ctrl+H"},
    {Action::RecordMenu, "recordMenu", Menu::Record, "Recording options", ""},
    {Action::MicrophoneMenu, "microphoneMenu", Menu::Record, "Microphone", "", startsGroup},
    {Action::Mute, "mute", Menu::Record, "Mute the microphone", "Ctrl+M"},
    {Action::VirtualCameraMenu, "virtualCameraMenu", Menu::Record, "Virtual camera", "", startsGroup},
    {Action::FullScreen, "fullScreen", Menu::Present, "Present in full screen", "F11"},
    {Action::NextScreen, "nextScreen", Menu::Present, "Present on the next monitor", "Shift+F11"},
    {Action::Screens, "screens", Menu::Present, "Present on", ""},
    {Action::Spotlight, "spotlight", Menu::Present, "Spotlight under the mouse", "S", worksInKiosk},
    {Action::Blank, "blank", Menu::Present, "Blank the screen\tB", ""},
    {Action::StartShow, "startShow", Menu::Present, "Present from the first slide", "F5", startsGroup},
    {Action::ResumeShow, "resumeShow", Menu::Present, "Present from this slide", "Shift+F5"},
    {Action::NextSlide, "nextSlide", Menu::Present, "Next slide", "PgDown", worksInKiosk},
    {Action::PreviousSlide, "previousSlide", Menu::Present, "Previous slide", "PgUp", worksInKiosk},
    {Action::AddSlide, "addSlide", Menu::Present, "Add slide", "Ctrl+D", startsGroup},
    {Action::UpdateSlide, "updateSlide", Menu::Present, "Replace this slide with what is on screen", ""},
    {Action::SlideUp, "slideUp", Menu::Present, "Move this slide earlier", ""},
    {Action::SlideDown, "slideDown", Menu::Present, "Move this slide later", ""},
    {Action::RemoveSlide, "removeSlide", Menu::Present, "Remove this slide", ""},
    {Action::Booth, "booth", Menu::Present, "Play the booth loop", "", startsGroup},
    {Action::Search, "search", Menu::Help, "Search commands, filters and presets…", "Ctrl+K"},
    {Action::Tour, "tour", Menu::Help, "Take the tour", "", startsGroup},
    {Action::Learn, "learn", Menu::Help, "Learn to write kernels", ""},
    {Action::Manual, "manual", Menu::Help, "Manual", "Shift+F1"},
    {Action::Keys, "keys", Menu::Help, "Keys and mouse", "F1"},
    {Action::Benchmark, "benchmark", Menu::Help, "Benchmark this computer…", "B", startsGroup},
    {Action::About, "about", Menu::Help, "About Kernelcam", "", startsGroup},
    {Action::SavePreset, "savePreset", Menu::None, "Save as a preset…", "Ctrl+Shift+S"},
    {Action::ResetAll, "resetAll", Menu::None, "Reset the whole chain", ""},
    {Action::Arrow, "arrow", Menu::None, "", "", repeats | worksInKiosk},
    {Action::LeaveKiosk, "leaveKiosk", Menu::None, "Quit", "Ctrl+Alt+Q", worksInKiosk},
});

const ActionInfo& infoOf(Action action)
{
    return *std::ranges::find(allActions, action, &ActionInfo::action);
}

QVariant tagOf(Action action)
{
    return static_cast<int>(action);
}

QList<QAction*> membersOf(const QWidget& window, Action action)
{
    QList<QAction*> found = window.findChildren<QAction*>();
    found.removeIf([action](const QAction* each) { return each->property("action") != tagOf(action); });
    return found;
}

} // namespace

QAction* makeMember(QWidget& window, Action family, const QString& text, const QKeySequence& keys,
                    const std::function<void()>& trigger)
{
    QAction* action = makeAction(window, infoOf(family).name, text, keys, trigger);
    action->setProperty("action", tagOf(family));
    action->setAutoRepeat((infoOf(family).traits & repeats) != 0);
    return action;
}

QAction* makeAction(QWidget& window, Action action, const std::function<void()>& trigger)
{
    const QList<QKeySequence> keys = QKeySequence::listFromString(infoOf(action).keys);
    QAction* made = makeMember(window, action, infoOf(action).text, keys.value(0), trigger);
    if (keys.size() > 1)
        made->setShortcuts(keys);
    return made;
}

QAction* makeToggle(QWidget& window, Action action, const std::function<void(bool)>& trigger)
{
    QAction* toggle = makeAction(window, action, [] {});
    toggle->setCheckable(true);
    QObject::connect(toggle, &QAction::triggered, &window, trigger);
    return toggle;
}

void declareMenu(QMenu& menu, Action action)
{
    menu.setObjectName(infoOf(action).name);
    menu.setTitle(infoOf(action).text);
    menu.menuAction()->setProperty("action", tagOf(action));
}

QMenu* makeMenu(QWidget& owner, Action action, const std::function<void(QMenu&)>& fill)
{
    QMenu* menu = makeMenu(owner, "", {}, fill);
    declareMenu(*menu, action);
    return menu;
}

QAction* actionOf(const QWidget& window, Action action)
{
    return membersOf(window, action).front();
}

void addActions(QMenu& menu, const QWidget& window, Action action)
{
    const ActionInfo& info = infoOf(action);
    ((info.traits & hasSubmenu) != 0 ? *menu.addMenu(info.text) : menu).addActions(membersOf(window, action));
}

QWidget* makeMenuBar(QWidget& window)
{
    auto* bar = new QMenuBar(&window);
    bar->setObjectName("menuBar");
    for (std::size_t place = 0; place < menuTitles.size(); ++place) {
        QMenu* menu = bar->addMenu(menuTitles[place]);
        for (const ActionInfo& info : allActions) {
            if (info.menu != static_cast<Menu>(place))
                continue;
            if ((info.traits & startsGroup) != 0)
                menu->addSeparator();
            addActions(*menu, window, info.action);
        }
    }
    return bar;
}

void lockForKiosk(const QWidget& window)
{
    for (QAction* action : window.findChildren<QAction*>()) {
        const QVariant tag = action->property("action");
        if (!tag.isValid() || (infoOf(static_cast<Action>(tag.toInt())).traits & worksInKiosk) == 0)
            action->setShortcuts(QList<QKeySequence>());
    }
}

} // namespace kernelcam
