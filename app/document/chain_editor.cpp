#include "document/chain_editor.h"

#include "base/text.h"
#include "chain/dependencies.h"
#include "chain/preset_store.h"
#include "chain/rewiring.h"
#include <algorithm>
#include <utility>

namespace kernelcam {

ChainEditor::ChainEditor(Documents& documents, StateStore& store, Arrangement& arrangement, Notices& notices,
                         SharedClock clock)
    : documents_(documents), store_(store), arrangement_(arrangement), notices_(notices),
      clock_(std::move(clock)), chain_(ownChain())
{
}

void ChainEditor::set(const std::vector<Edit::Setting>& settings)
{
    const auto isNumber = [&](const Control& control) {
        return control.key == settings.front().key && control.param->type == ParamType::Number;
    };
    const bool isNudge = settings.size() == 1 && std::ranges::any_of(chain_.controls(), isNumber);
    edit([settings](const Chain& chain) { return withEdit(chain, {.settings = settings}); }, {},
         isNudge ? settings.front().key : "");
}

void ChainEditor::steer(const std::vector<Edit::Setting>& settings)
{
    if (isOnTake())
        return;
    adopt([&](Document& document) { document.chain = withEdit(chain_, {.settings = settings}); });
    Q_EMIT changed();
}

void ChainEditor::setDragging(bool dragging)
{
    dragging_ = dragging;
    dragIsRemembered_ = false;
    lastNudged_.clear();
}

void ChainEditor::cycle(const std::string& key)
{
    const Control& control = chain_.control(key);
    const Param& param = *control.param;
    const Settings& settings = chain_.settingsOf(control);
    if (param.type == ParamType::Switch)
        set(key, formatValue(!settings.isOn(param)));
    else
        set(key,
            std::string(param.choices[(settings.choice<std::size_t>(param) + 1) % param.choices.size()]));
}

std::string ChainEditor::addStep(const Filter& filter)
{
    Edit::NewStep added{unusedName(chain_, filter), std::string(filter.name)};
    for (const StepControls& behind : stepsBehind(chain_, arrangement_.visible())) {
        if (!behind.step->isStandard())
            added.after = behind.step->name;
    }
    const bool isDone = edit([added](const Chain& chain) { return withEdit(chain, {.steps = {added}}); },
                             [&] { arrangement_.add(added.name); });
    return isDone ? added.name : "";
}

std::string ChainEditor::insertStep(const Filter& filter, const std::string& after)
{
    const std::string name = unusedName(chain_, filter);
    return edit([=, &filter](const Chain& chain) { return withStepInserted(chain, name, filter, after); })
               ? name
               : "";
}

std::string ChainEditor::duplicateStep(const std::string& name)
{
    const std::string copy = unusedName(chain_, *chain_.step(name).filter);
    return edit([=](const Chain& chain) { return withStepDuplicated(chain, name, copy); },
                [&] { arrangement_.add(copy); })
               ? copy
               : "";
}

// A tile that showed the end of the two steps' work goes on doing so.
void ChainEditor::moveStepEarlier(const std::string& name)
{
    const std::string output = chain_.step(name).usualOutput();
    const std::string input = chain_.step(name).mainInput();
    edit([name](const Chain& chain) { return withStepMovedEarlier(chain, name); },
         [&] {
             if (contains(arrangement_.tiles(), output))
                 arrangement_.replace(output, input);
         });
}

void ChainEditor::renameStep(const std::string& name, const std::string& newName)
{
    edit([name, newName](const Chain& chain) { return withStepRenamed(chain, name, newName); },
         [&, before = chain_] { arrangement_.renameStep(before, name, lowerCase(trimmed(newName))); });
}

void ChainEditor::removeStep(const std::string& name)
{
    // A standard step's views still exist afterwards, so their tiles would not go by themselves.
    Views own = arrangement_.tiles();
    std::erase_if(own, [&](const std::string& view) {
        const Step& maker = *chain_.view(view).step;
        return !maker.isStandard() || maker.name != name;
    });
    edit([name](const Chain& chain) { return withoutStep(chain, name); },
         [&] { std::ranges::for_each(own, [this](const std::string& view) { arrangement_.remove(view); }); });
}

void ChainEditor::usePreset(const Preset& preset)
{
    edit([preset](const Chain& chain) { return chainOfPreset(preset, chain); },
         [&] {
             if (!preset.views.empty())
                 arrangement_.show(preset.views, chain_);
         });
}

void ChainEditor::visit(const Workspace& workspace)
{
    Q_EMIT visited(workspace);
    if (Chain().existing(workspace.views) != workspace.views) {
        const Views tiles = arrangement_.tilesIn(workspace);
        const auto isStandard = [this](const std::string& view) {
            return chain_.view(view).step->isStandard();
        };
        if (chain_.existing(tiles) != tiles || std::ranges::all_of(tiles, isStandard))
            restore(workspace);
        else
            arrangement_.choose(workspace);
        return;
    }

    const std::string title(workspace.title);
    if (&workspace != &allWorkspaces().front() && !isOnTake() &&
        !contains(store_.state().layout.visitedWorkspaces, title)) {
        store_.change([&](SavedState& state) { state.layout.visitedWorkspaces.push_back(title); });
        const Preset preset = builtInPreset(std::string(workspace.preset));
        const auto isUntuned = [&](const Edit::Setting& setting) {
            const Step usual = *Chain().control(setting.key).step;
            return chain_.step(usual.name) == usual;
        };
        if (!preset.edit.isEmpty() && std::ranges::all_of(preset.edit.settings, isUntuned))
            set(preset.edit.settings);
    }
    arrangement_.choose(workspace);
}

void ChainEditor::restore(const Workspace& workspace)
{
    if (chain_.existing(workspace.views) == workspace.views) {
        arrangement_.reset(workspace);
        return;
    }
    // A step that the user has under one of these names is left as it is.
    Edit missing = builtInPreset(std::string(workspace.preset)).edit;
    std::erase_if(missing.steps,
                  [this](const Edit::NewStep& step) { return chain_.findStep(step.name) != nullptr; });
    std::erase_if(missing.settings, [this](const Edit::Setting& setting) {
        return chain_.findStep(setting.key.substr(0, setting.key.find('.'))) != nullptr;
    });
    edit([missing](const Chain& chain) { return withEdit(chain, missing); },
         [&] { arrangement_.reset(workspace); });
}

ChainEditor::Version ChainEditor::currentVersion() const
{
    const Document& document = documents_.front();
    return {std::pair(document.chain, document.overrides), document.tiling};
}

void ChainEditor::noteSlideEdit(std::function<void()> swap, const std::string& key)
{
    if (!key.empty())
        lastNudgedAt_ = clock_->now(); // Typing is one edit, however slow it is.
    remember({.swapSlides = std::move(swap)}, key);
    Q_EMIT changed();
}

// `key` is given if the change sets only that number.
bool ChainEditor::edit(const ChainChange& change, const std::function<void()>& rearrange,
                       const std::string& key)
{
    Chain edited;
    if (!notices_.attempt([&] { edited = change(chain_); }))
        return false;

    Version before = currentVersion();
    const bool changesChain = edited != chain_;
    adopt(
        [&](Document& document) {
            if (isOnTake())
                document.overrides = document.overrides.followedBy(change, key);
            else
                document.chain = edited;
        },
        rearrange);
    if (before.tiling == arrangement_.tiling())
        before.tiling.reset();
    if (changesChain || before.tiling)
        remember(std::move(before), key);
    Q_EMIT changed();
    return true;
}

void ChainEditor::remember(Version before, const std::string& nudgedKey)
{
    const bool continues = dragging_ ? dragIsRemembered_
                                     : !nudgedKey.empty() && nudgedKey == lastNudged_ &&
                                           clock_->millisecondsSince(lastNudgedAt_) < 400;
    dragIsRemembered_ = dragging_;
    lastNudged_ = nudgedKey;
    lastNudgedAt_ = clock_->now();
    if (continues)
        return;

    constexpr std::size_t mostVersions = 500;
    Document& document = documents_.front();
    if (document.past.size() >= mostVersions)
        document.past.pop_front();
    document.past.push_back(std::move(before));
    document.future.clear();
}

void ChainEditor::travel(std::deque<Version>& from, std::deque<Version>& to)
{
    if (from.empty())
        return;
    const Version version = std::move(from.back());
    from.pop_back();
    if (version.swapSlides) {
        to.push_back(version);
        version.swapSlides();
    } else if (version.chain) {
        to.push_back(currentVersion());
        adopt(
            [&, kept = *version.chain](Document& document) {
                document.chain = isOnTake() ? document.chain : kept.first;
                document.overrides = kept.second;
            },
            [&] {
                if (version.tiling)
                    arrangement_.restore(*version.tiling);
            });
        if (to.back().tiling == arrangement_.tiling())
            to.back().tiling.reset();
    }
    lastNudged_.clear();
    dragIsRemembered_ = false;
    Q_EMIT changed();
}

// The arrangement sends no signal until all its views exist in the new chain. `change` may bring another
// document to the front.
void ChainEditor::adopt(const std::function<void(Document&)>& change, const std::function<void()>& rearrange)
{
    const auto onScreen = [this] {
        return std::tuple(arrangement_.tiling(), arrangement_.visible(), arrangement_.viewsChosenForTake());
    };
    const auto before = onScreen();
    {
        const QSignalBlocker quiet(arrangement_);
        const Document* const inFront = &documents_.front();
        change(documents_.front());
        chain_ = documents_.front().overrides.applyTo(documents_.front().chain);
        if (inFront != &documents_.front())
            arrangement_.followDocument();
        documents_.save();
        if (rearrange)
            rearrange();
        arrangement_.keepOnlyViewsOf(chain_);
    }
    if (onScreen() != before)
        Q_EMIT arrangement_.changed();
}

void ChainEditor::followTake(const ChainViews& recorded, const std::optional<ChainOverrides>& changes)
{
    documents_.openTake();
    adopt(
        [&](Document& take) {
            take.chain = recorded.chain;
            take.overrides = changes.value_or(take.overrides);
        },
        [&] { arrangement_.followTake(recorded.views.empty() ? defaultViews() : recorded.views, chain_); });
    Q_EMIT changed();
}

void ChainEditor::leaveTake()
{
    if (!isOnTake())
        return;
    adopt([this](Document&) { documents_.closeTake(); });
    Q_EMIT changed();
}

void ChainEditor::closeShow(bool isKept)
{
    if (!documents_.hasShow())
        return;
    adopt([&](Document&) { documents_.closeShow(isKept); });
    Q_EMIT changed();
}

} // namespace kernelcam
