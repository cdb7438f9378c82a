#include "studio/exercises.h"
#include "filters/code/code.h"

namespace kernelcam {

Exercises::Exercises(SlideShow& show, CodeSession& code, StateStore& store, StageModel& stage)
    : show_(show), code_(code), store_(store), stage_(stage)
{
    connect(&show, &SlideShow::leaving, this, [this] {
        key_.clear();
        stage_.change([](StageState& state) { state.verdict = Verdict::None; });
    });
    connect(&show, &SlideShow::entered, this, &Exercises::enterSlide);
    connect(&code, &CodeSession::changed, this, &Exercises::keepAnswer);
}

std::string Exercises::keyOf(int slide) const
{
    if (show_.deck().slides().at(slide).exercise.empty())
        return {};
    const Slide whole = show_.deck().whole(slide);
    const Step* step = whole.chain ? whole.chain->chain.findStep(whole.exercise) : nullptr;
    return step != nullptr ? digestOf(step->code()) : "";
}

bool Exercises::hasPassed(int slide) const
{
    return contains(store_.state().code.passed, keyOf(slide));
}

void Exercises::enterSlide()
{
    const std::string key = keyOf(show_.current());
    if (key.empty())
        return;
    step_ = show_.deck().slides().at(show_.current()).exercise;
    code_.choose(step_);
    if (const auto answer = store_.state().code.answers.find(key);
        answer != store_.state().code.answers.end())
        code_.type(std::string(answer->second));
    key_ = key;
    stage_.change([](StageState& state) { state.verdict = Verdict::Open; });
}

void Exercises::keepAnswer()
{
    if (key_.empty() || code_.step() == nullptr || code_.step()->name != step_ ||
        code_.state() == CodeSession::State::NeedsConsent)
        return;
    if (const std::string text = code_.text();
        digestOf(text) != key_ || store_.state().code.answers.contains(key_))
        store_.change([&](SavedState& state) { state.code.answers[key_] = text; });
}

void Exercises::noteShown(const Result& result)
{
    const StepReport* report = key_.empty() ? nullptr : result.output.reportOf(step_);
    if (report == nullptr || code_.step() == nullptr || code_.state() == CodeSession::State::Compiling ||
        report->status.state == StepState::Pending || result.chain.step(step_).code() != code_.step()->code())
        return;
    const auto differing = std::ranges::find(report->readings, &differingPixels, &Reading::quantity);
    const bool isRight = code_.state() == CodeSession::State::Running &&
                         report->status.state == StepState::Fine && differing != report->readings.end() &&
                         differing->value == 0 &&
                         std::ranges::all_of(code_.analysis().findings, &KernelFinding::isAdvice);
    stage_.change(
        [isRight](StageState& state) { state.verdict = isRight ? Verdict::Passed : Verdict::Open; });
    if (isRight && !contains(store_.state().code.passed, key_)) {
        store_.change([this](SavedState& state) { state.code.passed.push_back(key_); });
        Q_EMIT passed();
    }
}

} // namespace kernelcam
