#include "menus/window_commands.h"
#include "benchmark/bench_dialog.h"
#include "look/widgets.h"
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
    QAction* undo =
        repeating(makeAction(window, "undo", "Undo", Qt::CTRL | Qt::Key_Z, [&editor] { editor.undo(); }));
    QAction* redo = repeating(
        makeAction(window, "redo", "Redo", Qt::CTRL | Qt::SHIFT | Qt::Key_Z, [&editor] { editor.redo(); }));
    redo->setShortcuts({redo->shortcut(), Qt::CTRL | Qt::Key_Y});
    follow(editor, &ChainEditor::changed, window, [=, &editor] {
        undo->setEnabled(editor.canUndo());
        redo->setEnabled(editor.canRedo());
    });
    for (const Chain plain; const Control& control : plain.controls()) {
        if (control.param->shortcut == 0)
            continue;
        makeAction(window, "cycle", qt(control.param->label), QKeySequence(QString(control.param->shortcut)),
                   [&studio, &pictures, key = control.key] {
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
    makeAction(window, "restart", "Make every step learn again", Qt::Key_N,
               [&studio] { studio.relearnAll(); });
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
        const Qt::KeyboardModifiers held =
            ofStage ? Qt::ControlModifier | Qt::AltModifier : Qt::ControlModifier;
        const QString what = ofStage ? "the stage as it is shown" : "the views at full size";
        makeAction(
            window, ofStage ? "snapshotStage" : "snapshot", "Save " + what, held | Qt::Key_S,
            withPicture([&studio](const SharedResult& result) { studio.recordings().saveSnapshot(result); }));
        makeAction(window, ofStage ? "copyStage" : "copy", "Copy " + what, held | Qt::Key_C,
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
        makeAction(window, "oneView", QString("Tile %1").arg(index + 1), Qt::Key_1 + index,
                   [&arrangement, index] { arrangement.showAlone(index); });
    makeAction(window, "allViews", "Show all the views", Qt::Key_0,
               [&arrangement] { arrangement.showAll(); });

    StateStore& store = studio.store();
    const auto changing = [&store](const std::function<void(SavedLayout&)>& change) {
        return [&store, change] { store.change([&](SavedState& state) { change(state.layout); }); };
    };
    const auto addSwitch = [&](const char* name, const QString& text, const QKeySequence& keys,
                               bool (*isOn)(const SavedLayout&), const std::function<void()>& flip) {
        QAction* action = makeAction(window, name, text, keys, flip);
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
        "overlay", "Show the timer", Qt::Key_H,
        [](const SavedLayout& layout) { return layout.overlay != OverlayDetail::Hidden; },
        flipping(OverlayDetail::Hidden));
    addSwitch(
        "timing", "Show the time of each pass", Qt::Key_T,
        [](const SavedLayout& layout) { return layout.overlay == OverlayDetail::Full; },
        flipping(OverlayDetail::Full));
    addSwitch(
        "dockArithmetic", "Keep the arithmetic off the pictures", Qt::SHIFT | Qt::Key_P,
        [](const SavedLayout& layout) { return layout.docksArithmetic; },
        changing([](SavedLayout& layout) { layout.docksArithmetic = !layout.docksArithmetic; }));
    makeAction(
        window, "panels", "Show or hide the panel", Qt::CTRL | Qt::Key_B,
        [&presenting, flip = changing([](SavedLayout& layout) { layout.showsPanel = !layout.showsPanel; })] {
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
    makeAction(window, "largerText", "Larger text on the stage", {}, growing(0.25))
        ->setShortcuts({Qt::CTRL | Qt::Key_Plus, Qt::CTRL | Qt::Key_Equal});
    makeAction(window, "smallerText", "Smaller text on the stage", Qt::CTRL | Qt::Key_Minus, growing(-0.25));
    makeAction(window, "usualText", "Usual text on the stage", Qt::CTRL | Qt::Key_0,
               changing([](SavedLayout& layout) { layout.textScale = 1; }));
}

void addShowCommands(Studio& studio, QWidget& window, Presenting& presenting)
{
    SlideShow& show = studio.show();
    for (const bool fromStart : {true, false}) {
        makeAction(window, fromStart ? "startShow" : "resumeShow",
                   fromStart ? "Present from the first slide" : "Present from this slide",
                   fromStart ? QKeySequence(Qt::Key_F5) : Qt::SHIFT | Qt::Key_F5,
                   [&show, &presenting, fromStart] {
                       show.goTo(fromStart ? 0 : std::max(show.current(), 0));
                       presenting.setOn(true);
                   });
    }

    // B is what a clicker's button for a blank screen sends, so during a talk it must never start a
    // benchmark.
    QAction* blank =
        makeAction(window, "blank", "Blank the screen\tB", {}, [&show] { show.toggleBlank(Blank::Black); });
    QAction* benchmark = makeAction(
        window, "benchmark", "Benchmark this computer…", Qt::Key_B, [&studio, &window, &presenting, blank] {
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
    makeAction(window, "keys", "Keys and mouse", Qt::Key_F1, [&window] { showKeyList(window); });
    makeAction(window, "manual", "Manual", Qt::SHIFT | Qt::Key_F1, [&window] { showManual(window); });
    makeAction(window, "about", "About Kernelcam", {}, [&window] { showAbout(window); });
    makeAction(window, "quit", "Quit", Qt::CTRL | Qt::Key_Q, [&window] { window.close(); });
}

} // namespace kernelcam
