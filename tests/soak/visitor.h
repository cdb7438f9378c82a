#pragma once

#include "fake_camera/fake_camera.h"
#include "window_support/driven_window.h"

#include <random>

namespace kernelcam::test {

// Plays a stranger at the booth, who tries every control, and trips over the camera's cable.
class Visitor {
public:
    // Sources are `size`, at `fps`. The files `clip.mp4` and `take.mkv` are in the current folder.
    Visitor(DrivenWindow& driven, unsigned seed, Size size, unsigned fps);

    // Does one thing at random, and returns its name.
    std::string_view act();

    // Returns the window to one standard state, so that what it holds can be compared.
    void tidyUp();

private:
    struct Action {
        std::string_view name;
        int weight;
        std::function<void()> run;
    };

    int below(std::size_t count)
    {
        return std::uniform_int_distribution(0, static_cast<int>(count) - 1)(random_);
    }
    template <typename Item> Item oneOf(const std::vector<Item>& items)
    {
        return items.at(below(items.size()));
    }
    void pressOneOf(const std::vector<Qt::Key>& keys, Qt::KeyboardModifiers modifiers = {});
    template <typename Control> Control* anyInPanel();

    void browseGallery();
    void dragSlider();
    void chooseFromList();
    void changeTiles();
    void changeSteps();
    void pointAtPicture();
    void scrub();
    void openSource(const std::string& name);
    void plugOrUnplug();
    void hideOrReturnClip();
    void record();
    void typeKernel();
    void turnSlides();
    void logTable();
    void useMicrophone();

    DrivenWindow& driven_;
    std::mt19937 random_;
    Size size_;
    unsigned fps_;
    std::optional<FakeCamera> camera_;
    bool mayCrashKernels_ = false;
    std::vector<Action> actions_;
};

} // namespace kernelcam::test
