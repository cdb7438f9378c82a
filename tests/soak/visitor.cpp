#include "soak/visitor.h"

#include "chain/preset.h"
#include "common/mat.h"
#include "cuda/device.h"
#include "filters/registry.h"
#include "source/jpeg.h"
#include "studio/preset_catalogue.h"
#include "support/kernels.h"

#include <QAction>
#include <QApplication>

namespace kernelcam::test {

Visitor::Visitor(DrivenWindow& driven, unsigned seed, Size size, unsigned fps)
    : driven_(driven), random_(seed), size_(size), fps_(fps)
{
    using namespace Qt;
    actions_ = {
        {"slider", 8, [this] { dragSlider(); }},
        {"list", 3, [this] { chooseFromList(); }},
        {"workspace", 3,
         [this] { pressOneOf({Key_1, Key_1, Key_1, Key_2, Key_3, Key_4, Key_5, Key_6}, ControlModifier); }},
        {"preset", 2,
         [this] { driven_.search("Preset: " + QString::fromStdString(oneOf(listPresets()).name)); }},
        {"gallery", 1, [this] { browseGallery(); }},
        {"views", 3, [this] { changeTiles(); }},
        {"steps", 4, [this] { changeSteps(); }},
        {"alone", 2, [this] { pressOneOf({Key_0, Key_0, Key_1, Key_2, Key_4}); }},
        {"engine", 3, [this] { pressOneOf({Key_E, Key_E, Key_F}); }},
        {"inspect", 4, [this] { pressOneOf({Key_P, Key_A, Key_G, Key_T, Key_Plus, Key_Z, Key_Escape}); }},
        {"point", 2, [this] { pointAtPicture(); }},
        {"turn", 2, [this] { pressOneOf({Key_M, Key_R, Key_N}); }},
        {"undo", 2, [this] { pressOneOf({Key_Z, Key_Y}, ControlModifier); }},
        {"reset", 1, [this] { driven_.find<QAction>("resetAll").trigger(); }},
        {"freeze", 1, [this] { pressOneOf({Key_Space}); }},
        {"step", 1, [this] { pressOneOf({Key_Comma, Key_Period}); }},
        {"rewind", 1, [this] { scrub(); }},
        {"play", 8, [this] { driven_.studio().pipeline().capture().setPaused(false); }},
        {"resize", 2, [this] { driven_.window().resize(700 + below(500), 450 + below(300)); }},
        {"source", 4,
         [this] {
             openSource(oneOf<std::string>({"scene:demo", "scene:motion", "scene:flow", "clip.mp4",
                                            "take.mkv", "0", "0", "broken.mp4"}));
         }},
        {"cable", 2, [this] { plugOrUnplug(); }},
        {"file", 1, [this] { hideOrReturnClip(); }},
        {"record", 2, [this] { record(); }},
        {"kernel", 4, [this] { typeKernel(); }},
        {"slides", 3, [this] { turnSlides(); }},
        {"table", 2, [this] { logTable(); }},
        {"microphone", 2, [this] { useMicrophone(); }},
        {"snapshot", 1, [this] { pressOneOf({Key_S}, ControlModifier); }},
    };
    // A kernel that faults or hangs could upset a real card, so those are typed only where there is none.
    try {
        mayCrashKernels_ = listGpus().empty();
    } catch (const CudaError&) {
        mayCrashKernels_ = true;
    }
    writeText("broken.mp4", "no video");
    plugOrUnplug();
}

std::string_view Visitor::act()
{
    std::vector<int> weights(actions_.size());
    std::ranges::transform(actions_, weights.begin(), &Action::weight);
    const Action& action = actions_.at(std::discrete_distribution<>(weights.begin(), weights.end())(random_));
    action.run();
    return action.name;
}

void Visitor::tidyUp()
{
    Studio& studio = driven_.studio();
    studio.recordings().finishAll();
    // Slides are the user's work, so a show that only grew would look like a leak.
    while (studio.show().deck().count() > 0) {
        studio.show().goTo(0);
        studio.show().remove();
    }
    studio.show().stop();
    studio.sound().turnOff();
    if (!camera_)
        plugOrUnplug();
    openSource("scene:demo");
    for (const char* toggle : {"compare", "arithmetic", "histogram"}) {
        if (driven_.find<QAction>(toggle).isChecked())
            driven_.find<QAction>(toggle).trigger();
    }
    driven_.shownFrom("scene:demo");
    studio.update();
    studio.editor().usePreset(parsePreset(formatPreset({}, {}), "the defaults"));
    studio.engine().choose({});
    studio.arrangement().show(defaultViews(), studio.editor().chain());
    driven_.window().resize(1000, 640);
}

void Visitor::pressOneOf(const std::vector<Qt::Key>& keys, Qt::KeyboardModifiers modifiers)
{
    driven_.grid().setFocus();
    driven_.press(oneOf(keys), modifiers);
}

template <typename Control> Control* Visitor::anyInPanel()
{
    std::vector<Control*> controls;
    for (Control* control : driven_.find<QWidget>("panel").findChildren<Control*>()) {
        if (control->isVisible() && control->isEnabled())
            controls.push_back(control);
    }
    return controls.empty() ? nullptr : oneOf(controls);
}

void Visitor::browseGallery()
{
    pressOneOf({Qt::Key_G}, Qt::ControlModifier);
    QTest::qWait(150 + below(150));
    if (QWidget* gallery = QApplication::activeModalWidget())
        gallery->close();
}

void Visitor::dragSlider()
{
    if (auto* slider = anyInPanel<QSlider>())
        DrivenWindow::drag(*slider, below(101) / 100.0);
}

void Visitor::chooseFromList()
{
    if (auto* list = anyInPanel<QComboBox>(); list != nullptr && list->count() > 0) {
        list->setCurrentIndex(below(list->count()));
        Q_EMIT list->activated(list->currentIndex());
    }
}

void Visitor::changeTiles()
{
    Arrangement& arrangement = driven_.studio().arrangement();
    const std::string shown = oneOf(arrangement.tiles());
    const std::string other = oneOf(driven_.chain().pictures());
    oneOf<std::function<void()>>({[&] { arrangement.replace(shown, other); }, [&] { arrangement.add(other); },
                                  [&] { arrangement.remove(shown); },
                                  [&] { driven_.studio().editor().restore(arrangement.workspace()); }})();
}

void Visitor::changeSteps()
{
    ChainEditor& editor = driven_.studio().editor();
    const std::string step = oneOf(editor.chain().steps()).name;
    const std::string last = editor.chain().steps().back().name;
    oneOf<std::function<void()>>(
        {[&] { editor.addStep(allFilters().at(1 + below(allFilters().size() - 1))); },
         [&] { editor.removeStep(last); }, [&] { editor.duplicateStep(last); },
         [&] { editor.moveStepEarlier(last); },
         [&] { editor.insertStep(allFilters().at(1 + below(allFilters().size() - 1)), last); },
         [&] { editor.renameStep(last, "s" + std::to_string(below(3))); },
         [&] { editor.set(step + ".bypass", below(3) == 0 ? "true" : "false"); }})();
}

void Visitor::pointAtPicture()
{
    const auto anywhere = [this] {
        return QPoint(1 + below(driven_.grid().width() - 1), 1 + below(driven_.grid().height() - 1));
    };
    const QPoint from = anywhere();
    driven_.dragPicture(from, below(2) == 0 ? from : anywhere());
}

void Visitor::scrub()
{
    if (auto& position = driven_.find<QSlider>("position"); position.isVisible() && position.isEnabled())
        DrivenWindow::drag(position, below(101) / 100.0);
}

void Visitor::openSource(const std::string& name)
{
    driven_.studio().player().open(name);
    if (name.starts_with("scene:"))
        driven_.studio().player().setMode({size_, 1.0 * fps_});
}

void Visitor::plugOrUnplug()
{
    if (camera_) {
        camera_.reset();
        return;
    }
    const auto width = static_cast<unsigned>(size_.width);
    const auto height = static_cast<unsigned>(size_.height);
    const auto stripes = [bytes = 2 * width * height](unsigned sequence) {
        FakeCamera::Bytes frame(bytes);
        std::iota(frame.begin(), frame.end(), static_cast<std::uint8_t>(2 * sequence));
        return frame;
    };
    const Image picture = ImagePool().acquire({size_.width, size_.height, PixelFormat::Bgr});
    cv::randu(asMat(picture), 100, 160);
    // Every seventh JPEG has lost its end, and the driver marks every eleventh frame as damaged.
    const auto jpegs = [whole = *encodeAsWebcam(picture).jpeg](unsigned sequence) {
        return FakeCamera::Bytes(whole.begin(),
                                 whole.end() - (sequence % 7 == 6 ? std::ssize(whole) / 4 : 0));
    };
    FakeCamera::Design design =
        below(3) == 0 ? FakeCamera::Design{{{V4L2_PIX_FMT_YUYV, width, height, fps_, 2 * width}}, stripes}
                      : FakeCamera::Design{{{V4L2_PIX_FMT_MJPEG, width, height, fps_}}, jpegs};
    design.isMarkedDamaged = [](unsigned sequence) { return sequence % 11 == 10; };
    camera_.emplace(std::filesystem::absolute("dev/video0"), design);
}

void Visitor::hideOrReturnClip()
{
    const bool isThere = std::filesystem::exists("clip.mp4");
    std::filesystem::rename(isThere ? "clip.mp4" : "hidden", isThere ? "hidden" : "clip.mp4");
}

void Visitor::record()
{
    RecordingPreferences preferences = driven_.studio().store().state().recording;
    preferences.format = static_cast<RecordFormat>(below(4));
    preferences.content = oneOf<std::string>({"", "", "each", "sobel"});
    preferences.asShown = below(2) == 0;
    preferences.burnIn = {below(2) == 0, below(2) == 0};
    driven_.studio().store().change([&](SavedState& state) { state.recording = preferences; });
    pressOneOf({Qt::Key_R, Qt::Key_R, Qt::Key_R, Qt::Key_P}, Qt::ControlModifier);
}

void Visitor::typeKernel()
{
    CodeSession& code = driven_.studio().code();
    if (code.step() == nullptr || below(5) == 0) {
        code.open(oneOf<std::string>({"gallery:invert", "gallery:trails", "gallery:threshold"}));
        return;
    }
    std::vector<std::string> bodies{"out[i] = in[i] + " + std::to_string(below(200)) + ";",
                                    "out[i] = 255 - in[i];", "out[i] = in[i] +;", "}"};
    if (mayCrashKernels_)
        bodies.insert(bodies.end(), {"out[i + 50000000] = 1;", "while (width > 0) {}"});
    code.type(greyKernel(oneOf(bodies)));
}

void Visitor::turnSlides()
{
    SlideShow& show = driven_.studio().show();
    if (show.current() < 0) {
        show.add(*driven_.shown());
        return;
    }
    oneOf<std::function<void()>>({[&] { show.add(*driven_.shown()); }, [&] { show.remove(); },
                                  [&] { show.next(); }, [&] { show.previous(); }, [&] { show.goTo(0); },
                                  [&] { show.setCaption("Slide " + std::to_string(below(100))); }})();
}

void Visitor::logTable()
{
    if (const Views tables = driven_.chain().tables(); !tables.empty())
        driven_.studio().recordings().toggleLog(oneOf(tables));
    else
        driven_.studio().editor().addStep(findFilter("blobs"));
}

void Visitor::useMicrophone()
{
    SoundInput& sound = driven_.studio().sound();
    oneOf<std::function<void()>>({[&] { sound.turnOn(""); }, [&] { sound.turnOn("Lapel"); },
                                  [&] { sound.turnOff(); }, [&] { sound.setMuted(!sound.isMuted()); }})();
}

} // namespace kernelcam::test
