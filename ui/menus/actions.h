#pragma once

#include <QAction>
#include <QMenu>

#include <functional>

// Each command of the window is declared once, in actions.cpp, with its text, its keys and its menu. The part
// of the window that carries it out makes its QAction.
namespace kernelcam {

enum class Action : std::uint8_t {
    Open,
    OpenFolder,
    OpenStream,
    OpenShow,
    UnsavedSlides,
    SaveShow,
    CloseShow,
    Snapshot,
    SnapshotStage,
    Quit,
    Undo,
    Redo,
    Copy,
    CopyStage,
    CopyCommand,
    CopyPython,
    Paste,
    Workspace,
    Gallery,
    OneView,
    AllViews,
    ChooseView,
    ZoomIn,
    ZoomOut,
    Fit,
    Pan,
    Overlay,
    Timing,
    Histogram,
    Panels,
    Editor,
    LargerText,
    SmallerText,
    UsualText,
    Escape,
    Arithmetic,
    DockArithmetic,
    Nudge,
    Compare,
    Wipe,
    Pause,
    StepBack,
    StepForward,
    Live,
    Loop,
    AddStepKey,
    PresetMenu,
    Cycle,
    Restart,
    NextEngine,
    FocusEditor,
    FirstError,
    Record,
    PauseRecording,
    SaveHistory,
    RecordMenu,
    MicrophoneMenu,
    Mute,
    VirtualCameraMenu,
    FullScreen,
    NextScreen,
    Screens,
    Spotlight,
    Blank,
    StartShow,
    ResumeShow,
    NextSlide,
    PreviousSlide,
    AddSlide,
    UpdateSlide,
    SlideUp,
    SlideDown,
    RemoveSlide,
    Booth,
    Search,
    Tour,
    Learn,
    Manual,
    Keys,
    Benchmark,
    About,
    SavePreset,
    ResetAll,
    Arrow,
    LeaveKiosk,
};

// The action works from the keyboard even while its menu and its button are hidden.
QAction* makeAction(QWidget& window, Action action, const std::function<void()>& trigger);
QAction* makeToggle(QWidget& window, Action action, const std::function<void(bool)>& trigger);

// Some commands are families, such as the workspaces, whose members each have a text and a key of their own.
QAction* makeMember(QWidget& window, Action family, const QString& text, const QKeySequence& keys,
                    const std::function<void()>& trigger);

// Makes the submenu that stands for a command. It is filled afresh each time that it opens.
QMenu* makeMenu(QWidget& owner, Action action, const std::function<void(QMenu&)>& fill);
void declareMenu(QMenu& menu, Action action);

// The action must have been made already.
QAction* actionOf(const QWidget& window, Action action);
void addActions(QMenu& menu, const QWidget& window, Action action);

QWidget* makeMenuBar(QWidget& window);

// Takes the keys from every command but those that a kiosk's visitors may use.
void lockForKiosk(const QWidget& window);

} // namespace kernelcam
