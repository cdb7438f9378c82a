#include "studio/slide_show.h"
#include "show/show_file.h"
#include "studio/slide_state.h"
#include "studio/studio.h"

namespace kernelcam {

namespace {

Path fileOfShow(const std::string& nameOrPath)
{
    std::error_code ignored;
    return std::filesystem::is_regular_file(nameOrPath, ignored) ? std::filesystem::absolute(nameOrPath)
                                                                 : Path();
}

} // namespace

SlideShow::SlideShow(Studio& studio) : studio_(studio), deck_(studio.notices())
{
    timer_.setSingleShot(true);
    timer_.setTimerType(Qt::PreciseTimer);
    connect(&timer_, &QTimer::timeout, this, &SlideShow::checkTime);
    connect(&deck_, &SlideDeck::changed, this, &SlideShow::changed);
    connect(&studio.player(), &Player::statusChanged, this, &SlideShow::finishIfReady);
}

void SlideShow::prepare()
{
    if (const Slides& slides = studio_.options().slides; !slides.empty()) {
        keepUsersState();
        showChainOf(slides.front(), studio_);
    }
}

Slide SlideShow::keepUsersState()
{
    if (!before_) {
        before_ = slideStateOf(studio_);
        studio_.editor().openShow();
    }
    return *before_;
}

void SlideShow::start()
{
    const RunOptions& options = studio_.options();
    if (!options.slides.empty() || options.isKiosk) {
        // A kiosk without a show has one slide, to which it comes back.
        Slide first = slideStateOf(studio_);
        first.position = PlayPosition{};
        deck_.replace(options.slides.empty() ? Slides{first} : options.slides, fileOfShow(options.showName));
        goTo(0);
    } else {
        deck_.openDraft();
    }
}

void SlideShow::open(const std::string& nameOrPath)
{
    studio_.notices().attempt([&] {
        deck_.flush(); // It may be the draft of these very slides that is being opened.
        Slides slides = loadShow(nameOrPath);
        close();
        deck_.replace(std::move(slides), fileOfShow(nameOrPath));
        goTo(0);
    });
}

void SlideShow::close()
{
    stop();
    current_ = -1;
    ++closedCount_;
    deck_.replace({}, {});
}

// A slide that is jumped to must look as it does after all those before it, and nothing of a later one may
// remain.
void SlideShow::goTo(int index)
{
    if (index < 0 || index >= deck_.count())
        return;
    Slide start = keepUsersState();
    start.position = PlayPosition{};
    show(index, deck_.whole(index).after(
                    studio_.options().isKiosk ? start : start.limitedTo(deck_.whole(deck_.count() - 1))));
}

void SlideShow::turn(int direction)
{
    const bool loops = deck_.count() > 0 && (studio_.options().isKiosk || deck_.slides().back().seconds > 0);
    const int index = loops && current_ >= 0 ? (current_ + direction + deck_.count()) % deck_.count()
                                             : current_ + direction;
    if (studio_.stage().state().blank != Blank::No)
        toggleBlank(Blank::No);
    else if (isRunning_ && index == current_ + 1 && index < deck_.count() && !hasVisitor_)
        show(index, deck_.slides()[index]);
    else
        goTo(index);
}

void SlideShow::show(int index, const Slide& slide)
{
    Q_EMIT leaving();
    current_ = index;
    isRunning_ = true;
    unfinished_.reset();
    studio_.stage().change([&](StageState& state) {
        state.blank = Blank::No;
        state.text = slide.text;
    });
    beginShowing(slide, studio_);
    lastShown_ = studio_.editor().ownChain();
    unfinished_ = slide;
    finishIfReady();
    if (!hasVisitor_)
        setDeadline(slide.seconds > 0
                        ? std::optional(std::chrono::milliseconds(std::lround(1000 * slide.seconds)))
                        : std::nullopt);
    Q_EMIT entered();
    Q_EMIT changed();
}

void SlideShow::finishIfReady()
{
    if (unfinished_ && !studio_.player().status().info.name.empty())
        finishShowing(std::exchange(unfinished_, std::nullopt).value_or(Slide()), studio_);
}

void SlideShow::toggleBlank(Blank colour)
{
    studio_.stage().change(
        [colour](StageState& state) { state.blank = state.blank == Blank::No ? colour : Blank::No; });
}

void SlideShow::stop()
{
    end(studio_.editor().ownChain() != lastShown_);
}

void SlideShow::end(bool keepsChain)
{
    Q_EMIT leaving();
    setDeadline(std::nullopt);
    isRunning_ = false;
    studio_.editor().closeShow(keepsChain);
    // The zoom, the probe and the engine are no part of a document.
    if (std::optional<Slide> before = std::exchange(before_, std::nullopt); before && !keepsChain) {
        if (!studio_.editor().isOnTake()) {
            before->chain.reset();
            before->views.reset();
        }
        beginShowing(*before, studio_);
        unfinished_ = before;
        finishIfReady();
    }
    studio_.stage().change([](StageState& state) {
        state.caption.clear();
        state.text.clear();
        state.blank = Blank::No;
    });
    Q_EMIT changed();
}

void SlideShow::editSlides(const std::function<void()>& change, const std::string& key)
{
    const auto kept = std::make_shared<std::pair<Slides, int>>(deck_.slides(), current_);
    change();
    studio_.editor().noteSlideEdit(
        [this, kept, closedCount = closedCount_] {
            if (closedCount != closedCount_)
                return;
            std::swap(current_, kept->second);
            deck_.swap(kept->first);
            if (isRunning_) {
                studio_.stage().change([this](StageState& state) {
                    state.caption = current_ < 0 ? "" : deck_.whole(current_).caption.value_or("");
                });
            }
        },
        key);
}

void SlideShow::add(const Result& shown)
{
    studio_.notices().attempt([&] {
        Slide slide = slideStateOf(studio_);
        slide.caption = "";
        addSourceTo(slide, studio_, shown, ShowDraft::folder());
        const int index = current_ < 0 ? deck_.count() : current_ + 1;
        editSlides([&] {
            deck_.insert(index, std::move(slide));
            current_ = index;
        });
        end(true); // What is on screen is now the user's own work.
    });
}

void SlideShow::update(const Result& shown)
{
    studio_.notices().attempt([&] {
        Slide moment = slideStateOf(studio_);
        moment.caption = deck_.whole(current_).caption;
        const Slide& old = deck_.slides().at(current_);
        moment.seconds = old.seconds;
        moment.text = old.text;
        moment.notes = old.notes;
        moment.exercise = studio_.editor().chain().findStep(old.exercise) != nullptr ? old.exercise : "";
        addSourceTo(moment, studio_, shown, ShowDraft::folder());
        editSlides([&] { deck_.put(current_, std::move(moment)); });
    });
}

void SlideShow::setCaption(const std::string& caption)
{
    editSlides([&] { deck_.edit(current_, [&](Slide& slide) { slide.caption = caption; }); },
               "caption " + std::to_string(current_));
    studio_.stage().change([&](StageState& state) { state.caption = caption; });
}

void SlideShow::setWords(std::string Slide::* part, const std::string& words)
{
    editSlides([&] { deck_.edit(current_, [&](Slide& slide) { slide.*part = words; }); },
               "words " + std::to_string(current_));
    studio_.stage().change([this](StageState& state) { state.text = deck_.slides().at(current_).text; });
}

void SlideShow::move(int to)
{
    if (current_ >= 0 && to >= 0 && to < deck_.count())
        editSlides([&] { deck_.move(std::exchange(current_, to), to); });
}

void SlideShow::remove()
{
    if (current_ < 0)
        return;
    // The slide that takes its place is shown as a part of the same edit, so that one undo brings it back.
    editSlides([this] {
        deck_.remove(std::exchange(current_, std::min(current_, deck_.count() - 2)));
        if (current_ < 0)
            stop();
        else
            goTo(current_);
    });
}

void SlideShow::noteVisitor()
{
    hasVisitor_ = true;
    setDeadline(kioskIdleTime);
}

void SlideShow::setDeadline(std::optional<SteadyClock::duration> fromNow)
{
    deadline_ = fromNow ? std::optional(studio_.clock().now() + *fromNow) : std::nullopt;
    if (fromNow)
        timer_.start(std::chrono::ceil<std::chrono::milliseconds>(*fromNow) + std::chrono::milliseconds(1));
}

void SlideShow::checkTime()
{
    if (!deadline_ || studio_.clock().now() < *deadline_)
        return;
    deadline_.reset();
    if (std::exchange(hasVisitor_, false)) {
        studio_.stage().change([](StageState& state) { state.hasSpotlight = false; });
        if (before_)
            beginShowing(*before_, studio_);
        goTo(0);
    } else if (studio_.stage().state().blank != Blank::No) {
        setDeadline(std::chrono::seconds(1));
    } else {
        next();
    }
}

} // namespace kernelcam
