#pragma once

#include "document/slide_deck.h"
#include "pipeline/result.h"
#include "settings/saved_state.h"
#include <QTimer>

namespace kernelcam {

class Studio;

// Runs the show. It knows which slide is on, when the next is due, and when a kiosk starts again.
// Threads: the GUI's.
class SlideShow final : public QObject {
    Q_OBJECT

public:
    static constexpr std::chrono::seconds kioskIdleTime{60};

    explicit SlideShow(Studio& studio);

    SlideDeck& deck() { return deck_; }
    int current() const { return current_; } // It is -1 before the first slide.
    bool isRunning() const { return isRunning_; }

    // These start the command line's show, if there is one. The first is called before the source opens, so
    // that even a recording's first frame has the first slide's views.
    void prepare();
    void start();
    void open(const std::string& nameOrPath);
    void close();

    void goTo(int index);
    // If the screen is blank, these only bring the picture back.
    void next() { turn(1); }
    void previous() { turn(-1); }
    void toggleBlank(Blank colour);

    // Takes the caption away. If the show was not edited, the user's own chain and tiles come back.
    void stop();

    // These keep what is on screen, as a slide after the current one or in its place.
    void add(const Result& shown);
    void update(const Result& shown);
    void setCaption(const std::string& caption);
    void setWords(std::string Slide::* part, const std::string& words); // The part is the text or the notes.
    void move(int to);
    void remove();

    // A visitor's key or click holds a kiosk's show, until nobody has touched it for a while.
    void noteVisitor();
    void checkTime();

Q_SIGNALS:
    void changed();
    void leaving(); // These two come before and after a slide is put on screen.
    void entered();

private:
    Slide keepUsersState();
    void turn(int direction);
    void end(bool keepsChain);
    void editSlides(const std::function<void()>& change, const std::string& key = {});
    void show(int index, const Slide& slide);
    void finishIfReady();
    void setDeadline(std::optional<SteadyClock::duration> fromNow);

    Studio& studio_;
    SlideDeck deck_;
    int current_ = -1;
    int closedCount_ = 0; // An edit of slides that have since been closed cannot be undone.
    bool isRunning_ = false;
    bool hasVisitor_ = false;
    std::optional<Slide> before_; // This is what was on screen when the show began.
    Chain lastShown_;
    std::optional<Slide> unfinished_;
    std::optional<TimePoint> deadline_;
    QTimer timer_;
};

} // namespace kernelcam
