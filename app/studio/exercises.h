#pragma once

#include "document/code_session.h"
#include "studio/slide_show.h"
#include "studio/stage_model.h"

namespace kernelcam {

// Judges the exercise on the current slide, and keeps the learner's answers between runs. An answer passes
// once it equals its step's `check` view, and the checker finds nothing wrong with it. Threads: the GUI's.
class Exercises final : public QObject {
    Q_OBJECT

public:
    Exercises(SlideShow& show, CodeSession& code, StateStore& store, StageModel& stage);

    void noteShown(const Result& result);
    bool hasPassed(int slide) const;

Q_SIGNALS:
    void passed();

private:
    std::string keyOf(int slide) const;
    void enterSlide();
    void keepAnswer();

    SlideShow& show_;
    CodeSession& code_;
    StateStore& store_;
    StageModel& stage_;
    std::string key_; // It is empty unless an exercise is on screen.
    std::string step_;
};

} // namespace kernelcam
