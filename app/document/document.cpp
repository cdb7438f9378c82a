#include "document/document.h"

namespace kernelcam {
namespace {

// The slides outlast the document that was in front when they were edited, and so must their history.
void passOnSlideEdits(const Document& closed, Document& behind)
{
    for (const Document::Version& version : closed.past) {
        if (version.swapSlides) {
            behind.past.push_back(version);
            behind.future.clear();
        }
    }
}

} // namespace

Documents::Documents(StateStore& store)
    : store_(store), own_{.chain = store.state().chain, .tiling = store.state().layout.tiling}
{
}

void Documents::openShow()
{
    if (!std::exchange(hasShow_, true))
        show_ = {.chain = own_.chain, .tiling = own_.tiling};
}

void Documents::openTake()
{
    if (!std::exchange(hasTake_, true))
        take_ = {.chain = live().chain, .tiling = live().tiling};
}

void Documents::closeShow(bool isKept)
{
    if (!std::exchange(hasShow_, false))
        return;
    if (isKept && (own_.chain != show_.chain || own_.tiling != show_.tiling)) {
        own_.past.push_back({std::pair(std::exchange(own_.chain, show_.chain), ChainOverrides()),
                             std::exchange(own_.tiling, show_.tiling)});
        own_.future.clear();
    }
    passOnSlideEdits(std::exchange(show_, {}), own_);
    save();
}

void Documents::closeTake()
{
    if (std::exchange(hasTake_, false))
        passOnSlideEdits(std::exchange(take_, {}), live());
}

void Documents::save()
{
    store_.change([this](SavedState& state) {
        state.chain = own_.chain;
        state.layout.tiling = own_.tiling;
    });
}

} // namespace kernelcam
