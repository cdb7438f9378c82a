#include "studio/chain_editor.h"

#include "chain/dependencies.h"
#include "chain/preset_store.h"
#include "core/text.h"
#include <algorithm>
#include <utility>

namespace kernelcam {

ChainEditor::ChainEditor(StateStore& store, Arrangement& arrangement, Notices& notices, SharedClock clock)
    : store_(store), arrangement_(arrangement), notices_(notices), clock_(std::move(clock)),
      chain_(ownChain())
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
        if (!behind.step->isBuiltIn)
            added.input = behind.step->name;
    }
    const bool isDone = edit([added](const Chain& chain) { return withEdit(chain, {.steps = {added}}); },
                             [&] { arrangement_.add(added.name); });
    return isDone ? added.name : "";
}

void ChainEditor::renameStep(const std::string& name, const std::string& newName)
{
    edit([name, newName](const Chain& chain) { return withStepRenamed(chain, name, newName); },
         [&] { arrangement_.renameStep(name, lowerCase(trimmed(newName))); });
}

void ChainEditor::removeStep(const std::string& name)
{
    edit([name](const Chain& chain) { return withoutStep(chain, name); });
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
    if (Chain().existing(workspace.views) != workspace.views) {
        const Views tiles = arrangement_.tilesIn(workspace);
        const auto isBuiltIn = [this](const std::string& view) { return chain_.view(view).step->isBuiltIn; };
        if (chain_.existing(tiles) != tiles || std::ranges::all_of(tiles, isBuiltIn))
            restore(workspace);
        else
            arrangement_.choose(workspace);
        return;
    }

    const std::string title(workspace.title);
    if (!workspace.preset.empty() && !recorded_ &&
        !contains(store_.state().layout.visitedWorkspaces, title)) {
        store_.change([&](SavedState& state) { state.layout.visitedWorkspaces.push_back(title); });
        const Preset preset = builtInPreset(std::string(workspace.preset));
        const auto isUntuned = [&](const Edit::Setting& setting) {
            const Step& step = *chain_.control(setting.key).step;
            return step == Chain().step(step.name);
        };
        if (std::ranges::all_of(preset.edit.settings, isUntuned))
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

// `key` is given if the change sets only that number.
bool ChainEditor::edit(const ChainChange& change, const std::function<void()>& rearrange,
                       const std::string& key)
{
    Chain edited;
    if (!notices_.attempt([&] { edited = change(chain_); }))
        return false;

    Version before{ownChain(), takeChanges_, arrangement_.tiling()};
    const bool changesChain = edited != chain_;
    if (recorded_)
        adopt({ownChain(), takeChanges_.followedBy(change, key)}, rearrange);
    else
        adopt({edited, {}}, rearrange);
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
    if (history().past.size() == mostVersions)
        history().past.pop_front();
    history().past.push_back(std::move(before));
    history().future.clear();
}

void ChainEditor::travel(std::deque<Version>& from, std::deque<Version>& to)
{
    if (from.empty())
        return;
    const Version version = std::move(from.back());
    from.pop_back();
    to.push_back({ownChain(), takeChanges_, arrangement_.tiling()});
    adopt(version, [&] {
        if (version.tiling)
            arrangement_.restore(*version.tiling);
    });
    if (to.back().tiling == arrangement_.tiling())
        to.back().tiling.reset();
    lastNudged_.clear();
    dragIsRemembered_ = false;
    Q_EMIT changed();
}

// The arrangement sends no signal until all its views exist in the new chain.
void ChainEditor::adopt(const Version& version, const std::function<void()>& rearrange)
{
    const auto onScreen = [this] {
        return std::tuple(arrangement_.tiling(), arrangement_.visible(), arrangement_.viewsChosenForTake());
    };
    const auto before = onScreen();
    {
        const QSignalBlocker quiet(arrangement_);
        takeChanges_ = version.takeChanges;
        chain_ = recorded_ ? takeChanges_.applyTo(*recorded_) : version.own;
        store_.change([&](SavedState& state) { state.chain = version.own; });
        if (rearrange)
            rearrange();
        arrangement_.keepOnlyViewsOf(chain_);
    }
    if (onScreen() != before)
        Q_EMIT arrangement_.changed();
}

void ChainEditor::followTake(const ChainViews& recorded, const std::optional<Retuning>& changes)
{
    recorded_ = recorded.chain;
    adopt({ownChain(), changes.value_or(takeChanges_)},
          [&] { arrangement_.followTake(recorded.views.empty() ? defaultViews() : recorded.views, chain_); });
    Q_EMIT changed();
}

void ChainEditor::leaveTake()
{
    if (!std::exchange(recorded_, std::nullopt))
        return;
    takeHistory_ = {};
    adopt({ownChain(), {}}, [this] { arrangement_.leaveTake(); });
    Q_EMIT changed();
}

} // namespace kernelcam
