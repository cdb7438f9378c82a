#include "studio/slide_deck.h"
#include "chain/preset_store.h"
#include "core/text.h"
#include "record/output_names.h"
#include "show/show_file.h"
#include <fmt/format.h>

namespace kernelcam {

namespace {

Path draftFile()
{
    return SlideDeck::draftFolder() / "unsaved.toml";
}

} // namespace

Path SlideDeck::draftFolder()
{
    return configFolder() / "shows";
}

void SlideDeck::openDraft()
{
    if (std::error_code ignored; std::filesystem::exists(draftFile(), ignored))
        ownsDraft_ = notices_.attempt([this] { replace(loadShow(draftFile()), {}); });
}

void SlideDeck::replace(Slides slides, Path file)
{
    slides_ = std::move(slides);
    file_ = std::move(file);
    ownsDraft_ = false;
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
                if (std::error_code ignored; ownsDraft_)
                    std::filesystem::remove(draftFile(), ignored);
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
    slides_.insert(slides_.begin() + index, std::move(slide));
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
    notices_.attempt([this] {
        prepareFolder(draftFolder());
        std::error_code absent;
        if (!std::exchange(ownsDraft_, true)) {
            const Path aside = datedPath(draftFolder(), ".toml");
            if (std::filesystem::rename(draftFile(), aside, absent); !absent)
                notices_.tell(
                    {"Your earlier slides were never saved, so they are kept as a show of their own.", false,
                     aside});
        }
        if (slides_.empty())
            std::filesystem::remove(draftFile(), absent);
        else
            writeFile(draftFile(), formatShow(slides_), IfExists::Replace);
    });
    Q_EMIT changed();
}

} // namespace kernelcam
