#include "document/slide_deck.h"
#include "show/show_file.h"
#include <fmt/format.h>

namespace kernelcam {

SlideDeck::SlideDeck(Notices& notices)
    : notices_(notices), autosave_(notices, "Your slides", typingDelay, [this] { writeDrafts(); })
{
}

std::vector<Path> SlideDeck::drafts()
{
    flush();
    return newestFilesIn(ShowDraft::folder(), ".toml");
}

void SlideDeck::openDraft()
{
    if (std::error_code ignored; std::filesystem::exists(ShowDraft::usualFile(), ignored))
        notices_.attempt([this] { replace(loadShow(ShowDraft::usualFile()), ShowDraft::usualFile()); });
}

void SlideDeck::replace(Slides slides, const Path& file)
{
    flush();
    if (!std::exchange(isInDraft_, true))
        closed_.push_back({slides_, file_, draft_});
    slides_ = std::move(slides);
    file_ = file;
    draft_ = {};
    notices_.attempt([&] {
        if (file.parent_path() == ShowDraft::folder())
            file_ = draft_.adopt(file);
        else if (const std::vector<Path> changes = ShowDraft::changesTo(file); !changes.empty())
            notices_.tell({"This is the show as it was saved. Your unsaved changes to it are under File › "
                           "Unsaved slides.",
                           true, changes.front()});
    });
    ++editCount_;
    Q_EMIT changed();
}

void SlideDeck::saveAs(const Path& file)
{
    saving_ = {};
    saving_ = std::async(std::launch::async, [this, file, slides = slides_, edits = editCount_] {
        if (!notices_.attempt([&] { saveShowWithFiles(slides, file); }))
            return;
        notices_.tell({"Saved the show. Move it together with the files that it uses.", false, file});
        QMetaObject::invokeMethod(
            this,
            [this, file, edits] {
                if (edits != editCount_)
                    return;
                isInDraft_ = true;
                notices_.attempt([this] { draft_.discard(); });
                file_ = file;
            },
            Qt::QueuedConnection);
    });
}

Slide SlideDeck::whole(int index) const
{
    Slide slide = slides_.at(index);
    while (--index >= 0)
        slide = slide.after(slides_[index]);
    return slide;
}

void SlideDeck::insert(int index, Slide slide)
{
    if (slides_.size() == maxSlides)
        throw Error(fmt::format("A show can have {} slides. Save this one, and start another.", maxSlides));
    if (index < count())
        makeEachWhole();
    Slides slides = slides_;
    slides.insert(slides.begin() + index, std::move(slide));
    adopt(std::move(slides));
}

void SlideDeck::put(int index, Slide slide)
{
    makeEachWhole();
    Slides slides = slides_;
    slides.at(index) = std::move(slide);
    adopt(std::move(slides));
}

// A show that could not be opened again is refused. Some room is left for captions.
void SlideDeck::adopt(Slides slides)
{
    if (formatShow(slides).size() > maxShowBytes - (1 << 20))
        throw Error("This show has no room for more code. Save it, and start another.");
    slides_ = std::move(slides);
    noteEdit();
}

void SlideDeck::edit(int index, const std::function<void(Slide&)>& change)
{
    makeEachWhole();
    change(slides_.at(index));
    noteEdit();
}

void SlideDeck::move(int from, int to)
{
    makeEachWhole();
    Slide slide = std::move(slides_.at(from));
    slides_.erase(slides_.begin() + from);
    slides_.insert(slides_.begin() + to, std::move(slide));
    noteEdit();
}

void SlideDeck::remove(int index)
{
    makeEachWhole();
    slides_.erase(slides_.begin() + index);
    noteEdit();
}

void SlideDeck::swap(Slides& other)
{
    // The undo history ends with the window, so words that undoing takes away are kept in a draft.
    const auto wordsOf = [](const Slide& slide) {
        return slide.caption.value_or("") + slide.text + slide.notes;
    };
    if (std::ranges::any_of(slides_, [&](const Slide& slide) {
            return !wordsOf(slide).empty() && std::ranges::count(other, wordsOf(slide), wordsOf) == 0;
        }))
        closed_.push_back({slides_, file_, ShowDraft::setAside()});
    slides_.swap(other);
    noteEdit();
}

// A part that only later slides name starts at its usual value.
void SlideDeck::makeEachWhole()
{
    const Slide usual{.zoom = 1, .probe = SlideProbe(), .pinned = SlidePin(), .caption = ""};
    slides_.front() = slides_.front().after(usual.limitedTo(whole(count() - 1)));
    for (std::size_t i = 1; i < slides_.size(); ++i)
        slides_[i] = slides_[i].after(slides_[i - 1]);
}

void SlideDeck::noteEdit()
{
    ++editCount_;
    isInDraft_ = false;
    autosave_.noteChange();
    Q_EMIT changed();
}

void SlideDeck::writeDrafts()
{
    const auto write = [this](const Slides& slides, const Path& file, ShowDraft& draft) {
        if (slides.empty())
            draft.discard();
        else if (const Path aside = draft.write(slides, file); !aside.empty())
            notices_.tell(
                {"Your earlier slides were never saved, so they are kept under File › Unsaved slides.", false,
                 aside});
    };
    for (; !closed_.empty(); closed_.erase(closed_.begin()))
        write(closed_.front().slides, closed_.front().file, closed_.front().draft);
    if (!isInDraft_)
        write(slides_, file_, draft_);
    isInDraft_ = true;
}

} // namespace kernelcam
