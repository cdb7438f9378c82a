#include "menus/window_commands.h"
#include "benchmark/bench_dialog.h"
#include "look/widgets.h"
#include "menus/actions.h"
#include "menus/help.h"
#include "menus/key_list.h"
#include "record/snapshot.h"
#include <QAction>
#include <QClipboard>
#include <QGuiApplication>

namespace kernelcam {

namespace {

void addEditing(Studio& studio, QWidget& window, ViewGrid& pictures)
{
    ChainEditor& editor = studio.editor();
    QAction* undo = makeAction(window, Action::Undo, [&editor] { editor.undo(); });
    QAction* redo = makeAction(window, Action::Redo, [&editor] { editor.redo(); });
    follow(editor, &ChainEditor::changed, window, [=, &editor] {
        undo->setEnabled(editor.canUndo());
        redo->setEnabled(editor.canRedo());
    });
    for (const Chain plain; const Control& control : plain.controls()) {
        if (control.param->shortcut == 0)
            continue;
        makeMember(window, Action::Cycle, qt(control.param->label),
                   QKeySequence(QString(control.param->shortcut)), [&studio, &pictures, key = control.key] {
                       const SharedResult& shown = pictures.shown().result;
                       if (key == engineFuse.key && shown && shown->chain == studio.editor().chain() &&
                           shown->chain.options().isOn(engineFuse) &&
                           std::ranges::none_of(shown->output.steps, &StepReport::isFused))
                           studio.notices().tell({"Nothing on screen can be fused. Fusing needs a small blur "
                                                  "of a grey picture, followed by Sobel."});
                       else if (std::ranges::count(studio.editor().chain().controls(), key, &Control::key) >
                                0)
                           studio.editor().cycle(key);
                   });
    }
    makeAction(window, Action::Restart, [&studio] { studio.relearnAll(); });
}

void addSnapshots(Studio& studio, QWidget& window, ViewGrid& pictures)
{
    for (const bool ofStage : {false, true}) {
        const auto withPicture = [&studio, &pictures,
                                  ofStage](const std::function<void(const SharedResult&)>& use) {
            return [&studio, &pictures, ofStage, use] {
                pictures.withWholeViews([&studio, ofStage, use](const SharedResult& result) {
                    use(ofStage ? studio.stage().staged(*result) : result);
                });
            };
        };
        makeAction(
            window, ofStage ? Action::SnapshotStage : Action::Snapshot,
            withPicture([&studio](const SharedResult& result) { studio.recordings().saveSnapshot(result); }));
        makeAction(window, ofStage ? Action::CopyStage : Action::Copy,
                   withPicture([&studio](const SharedResult& result) {
                       QGuiApplication::clipboard()->setImage(snapshotOf(*result));
                       studio.notices().tell({"Copied the picture."});
                   }));
    }
}

void addLayoutCommands(Studio& studio, QWidget& window, Presenting& presenting)
{
    Arrangement& arrangement = studio.arrangement();
    for (int index = 0; index < 9; ++index)
        makeMember(window, Action::OneView, QString("Tile %1").arg(index + 1), Qt::Key_1 + index,
                   [&arrangement, index] { arrangement.showAlone(index); });
    makeAction(window, Action::AllViews, [&arrangement] { arrangement.showAll(); });

    StateStore& store = studio.store();
    const auto changing = [&store](const std::function<void(SavedLayout&)>& change) {
        return [&store, change] { store.change([&](SavedState& state) { change(state.layout); }); };
    };
    const auto addSwitch = [&](Action which, bool (*isOn)(const SavedLayout&),
                               const std::function<void()>& flip) {
        QAction* action = makeAction(window, which, flip);
        action->setCheckable(true);
        follow(store, &StateStore::changed, window,
               [&store, action, isOn] { action->setChecked(isOn(store.state().layout)); });
    };
    const auto flipping = [&](OverlayDetail detail) {
        return changing([detail](SavedLayout& layout) {
            layout.overlay = layout.overlay == detail ? OverlayDetail::Brief : detail;
        });
    };
    addSwitch(
        Action::Overlay, [](const SavedLayout& layout) { return layout.overlay != OverlayDetail::Hidden; },
        flipping(OverlayDetail::Hidden));
    addSwitch(
        Action::Timing, [](const SavedLayout& layout) { return layout.overlay == OverlayDetail::Full; },
        flipping(OverlayDetail::Full));
    addSwitch(
        Action::DockArithmetic, [](const SavedLayout& layout) { return layout.docksArithmetic; },
        changing([](SavedLayout& layout) { layout.docksArithmetic = !layout.docksArithmetic; }));
    makeAction(window, Action::Panels, [&presenting, flip = changing([](SavedLayout& layout) {
                                                         layout.showsPanel = !layout.showsPanel;
                                                     })] {
        if (presenting.fillsScreen())
            presenting.togglePanels();
        else
            flip();
    });
    const auto growing = [&](double step) {
        return changing([step](SavedLayout& layout) {
            layout.textScale = std::clamp(layout.textScale + step, smallestTextScale, largestTextScale);
        });
    };
    makeAction(window, Action::LargerText, growing(0.25));
    makeAction(window, Action::SmallerText, growing(-0.25));
    makeAction(window, Action::UsualText, changing([](SavedLayout& layout) { layout.textScale = 1; }));
}

void addShowCommands(Studio& studio, QWidget& window, Presenting& presenting)
{
    SlideShow& show = studio.show();
    for (const bool fromStart : {true, false}) {
        makeAction(window, fromStart ? Action::StartShow : Action::ResumeShow,
                   [&show, &presenting, fromStart] {
                       show.goTo(fromStart ? 0 : std::max(show.current(), 0));
                       presenting.setOn(true);
                   });
    }

    // B is what a clicker's button for a blank screen sends, so during a talk it must never start a
    // benchmark.
    QAction* blank = makeAction(window, Action::Blank, [&show] { show.toggleBlank(Blank::Black); });
    QAction* benchmark = makeAction(window, Action::Benchmark, [&studio, &window, &presenting, blank] {
        if (presenting.isOn() || studio.show().isRunning() || studio.stage().state().blank != Blank::No)
            blank->trigger();
        else
            showBenchmark(studio, window);
    });
    benchmark->setToolTip("During a talk, this key blanks the screen instead.");
}

} // namespace

void addWindowCommands(Studio& studio, QWidget& window, ViewGrid& pictures, Presenting& presenting)
{
    addEditing(studio, window, pictures);
    addSnapshots(studio, window, pictures);
    addLayoutCommands(studio, window, presenting);
    addShowCommands(studio, window, presenting);
    makeAction(window, Action::Keys, [&window] { showKeyList(window); });
    makeAction(window, Action::Manual, [&window] { showManual(window); });
    makeAction(window, Action::About, [&window] { showAbout(window); });
    makeAction(window, Action::Quit, [&window] { window.close(); });
}

} // namespace kernelcam
