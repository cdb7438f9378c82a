#include "chain/chain.h"

#include "base/error.h"
#include "base/text.h"
#include "chain/standard_steps.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <functional>
#include <map>

namespace kernelcam {
namespace {

[[noreturn]] void refuseUnknown(std::string_view kind, std::string_view typed,
                                const std::vector<std::string_view>& known, std::string_view advice = "")
{
    const auto nearest = nearestWord(lowerCase(trimmed(typed)), known);
    throw UsageError(fmt::format("There is no {} {}. {}{}`kernelcam params` lists them all.", kind,
                                 inQuotes(typed), nearest ? fmt::format("Did you mean {}? ", *nearest) : "",
                                 advice));
}

} // namespace

struct Chain::Contents {
    std::vector<Step> steps;
    Settings options;
    std::map<std::string, Port, std::less<>> views{};
    std::vector<Control> controls{};
    std::vector<const Step*> runningOrder{};
    std::map<std::string, PixelFormat> formats{};
};

Chain::Chain()
{
    static const Chain plain(std::vector<Step>{});
    contents_ = plain.contents_;
}

Chain::Chain(std::vector<Step> steps, Settings options)
{
    const auto contents =
        std::make_shared<Contents>(Contents{withStandardSteps(std::move(steps)), std::move(options)});
    contents_ = contents;
    listViews(*contents);
    for (Step& step : contents->steps) {
        if (findStep(step.name) != &step)
            throw UsageError(
                fmt::format("There is a step named {} already. Choose another name.", inQuotes(step.name)));
        for (const Param* param : step.params()) {
            contents->controls.push_back({step.keyOf(*param), &step, param});

            // A step cannot read itself, so there its own name means the standard step that it stands in for.
            const std::string input = param->type == ParamType::Input ? step.settings.text(*param) : "";
            if (const std::optional<Port> read = findView(input);
                read && read->step == &step && !step.isStandard()) {
                if (const std::optional<Port> standard = findStandardView(input))
                    step.settings.set(*param, standard->name());
            }
        }
    }
    contents->controls.push_back({std::string(engineFuse.key), nullptr, &engineFuse});

    for (const Step& step : contents->steps) {
        for (const std::string& input : step.inputs()) {
            if (const std::optional<Port> port = findView(input); !port || !port->view->isPicture())
                throw UsageError(fmt::format("The step {} cannot read {}: there is no such picture.",
                                             inQuotes(step.name), inQuotes(input)));
        }
    }
    contents->runningOrder = sortSteps();
    settleFormats(*contents);
}

// A view has one usual name, and others by which it can be found whatever names the added steps take. Where
// two views claim a name, the one that is listed first has it.
void Chain::listViews(Contents& contents) const
{
    const auto listAs = [&](const std::string& stem, const Step& step) {
        contents.views.emplace(stem, Port{&step, step.filter->views.front()});
        for (const View* view : step.filter->views)
            contents.views.emplace(fmt::format("{}.{}", stem, view->name), Port{&step, view});
    };
    for (const Step& step : steps()) {
        listAs(step.name, step);
        for (const View* view : step.filter->views)
            contents.views.emplace(step.nameOf(*view), Port{&step, view});
    }
    for (const Step& step : std::span(steps()).first(steps().size() - addedSteps().size())) {
        listAs(fmt::format("{}{}", standardPrefix, step.recipe->name), step);
        const Step* standIn = findStep(step.recipe->name);
        for (const View* view : step.filter->views) {
            if (const View* counterpart = counterpartOf(*view, step, *standIn);
                counterpart != nullptr && !standardNameOf(step, *view).empty())
                contents.views.emplace(standardNameOf(step, *view), Port{standIn, counterpart});
        }
    }
}

std::vector<const Step*> Chain::sortSteps() const
{
    std::vector<const Step*> cleared;
    std::vector<std::string_view> path;
    const std::function<void(const Step&)> visit = [&](const Step& step) {
        if (contains(cleared, &step))
            return;
        const auto start = std::ranges::find(path, step.name);
        if (start != path.end()) {
            throw UsageError(
                fmt::format("The steps would form a loop: {} reads {}. Give one of them another input.",
                            fmt::join(start, path.end(), " reads "), step.name));
        }
        path.push_back(step.name);
        for (const std::string& input : step.inputs())
            visit(*view(input).step);
        path.pop_back();
        cleared.push_back(&step);
    };
    std::ranges::for_each(steps(), visit);
    return cleared;
}

const std::vector<Step>& Chain::steps() const
{
    return contents_->steps;
}

std::span<const Step> Chain::addedSteps() const
{
    return {std::ranges::find_if_not(steps(), &Step::isStandard), steps().end()};
}

const Step& Chain::ownerOfSettings(const Step& step) const
{
    if (fixedParamOf(step) == nullptr)
        return step; // NOLINT(bugprone-return-const-ref-from-parameter): the chain owns it.
    return *std::ranges::find_if(
        steps(), [&](const Step& other) { return other.recipe->name == step.recipe->sharesWith; });
}

const Settings& Chain::options() const
{
    return contents_->options;
}

const std::vector<Control>& Chain::controls() const
{
    return contents_->controls;
}

const Step* Chain::findStep(std::string_view name) const
{
    const auto found = std::ranges::find(steps(), name, &Step::name);
    return found == steps().end() ? nullptr : &*found;
}

std::optional<Port> Chain::findView(std::string_view name) const
{
    const auto found = contents_->views.find(name);
    return found == contents_->views.end() ? std::nullopt : std::optional(found->second);
}

Views Chain::existing(Views views) const
{
    std::erase_if(views, [this](const std::string& name) { return !findView(name); });
    return views;
}

std::optional<Port> Chain::findStandardView(std::string_view name) const
{
    for (const Step& step : std::span(steps()).first(steps().size() - addedSteps().size())) {
        for (const View* view : step.filter->views) {
            if (!name.empty() && (name == step.recipe->name || name == standardNameOf(step, *view)))
                return Port{&step, view};
        }
    }
    return std::nullopt;
}

const Step& Chain::step(std::string_view typed) const
{
    if (const Step* found = findStep(lowerCase(trimmed(typed))))
        return *found;
    std::vector<std::string_view> known;
    for (const Step& step : steps())
        known.push_back(step.name);
    refuseUnknown("step", typed, known);
}

Port Chain::view(std::string_view typed) const
{
    const std::string name = lowerCase(trimmed(typed));
    if (const std::optional<Port> port = findView(name == "gray" && !findView(name) ? "grey" : name))
        return *port;
    const Views known = pictures();
    refuseUnknown("view", typed, {known.begin(), known.end()});
}

std::string Chain::exactName(std::string_view typedView) const
{
    const Port port = view(typedView);
    const std::string name = lowerCase(trimmed(typedView));
    return !port.step->isStandard() && findStandardView(name) ? name : port.name();
}

const Control& Chain::control(std::string_view typedKey) const
{
    const auto found = std::ranges::find(controls(), lowerCase(trimmed(typedKey)), &Control::key);
    if (found != controls().end())
        return *found;
    std::vector<std::string_view> known;
    for (const Control& control : controls())
        known.push_back(control.key);
    const std::string_view owner = trimmed(typedKey.substr(0, typedKey.find('.')));
    const bool lacksStep = owner != trimmed(typedKey) && findStep(lowerCase(owner)) == nullptr;
    refuseUnknown("parameter", typedKey, known,
                  lacksStep ? fmt::format("If {} is meant to be a new step, say which filter it uses. ",
                                          inQuotes(owner))
                            : "");
}

Views Chain::parseViews(std::string_view typed, Allow allow) const
{
    Views views;
    for (const std::string_view name : split(typed, ',')) {
        const Port port = view(name);
        if (port.view->isTable())
            throw UsageError(
                fmt::format("{} is a table, not a view. Write it with --table.", inQuotes(name)));
        if (!port.view->isPicture() && allow == Allow::Pictures)
            throw UsageError(
                fmt::format("The view {} holds numbers, which cannot be shown. Name a picture of them. "
                            "A .flo file keeps vectors, and the library gives any numbers.",
                            inQuotes(name)));
        addMissing(views, {exactName(name)});
    }
    return views;
}

Views Chain::pictures() const
{
    Views views;
    for (const Step& step : steps()) {
        for (const View* view : step.filter->views) {
            if (view->isPicture() && step.offers(*view) &&
                (fixedParamOf(step) == nullptr || view == step.filter->views.front()))
                views.push_back(step.nameOf(*view));
        }
    }
    return views;
}

const Settings& Chain::settingsOf(const Control& control) const
{
    return control.step != nullptr ? control.step->settings : options();
}

std::string Chain::text(std::string_view typedKey) const
{
    const Control& found = control(typedKey);
    return settingsOf(found).text(*found.param);
}

Views Chain::tables() const
{
    Views tables;
    for (const Step* step : contents_->runningOrder) {
        if (step->filter->table() != nullptr && !step->isBypassed())
            tables.push_back(step->nameOf(*step->filter->table()));
    }
    return tables;
}

std::string Chain::viewRead(const Step& step, const Operand& operand) const
{
    if (operand.input == nullptr)
        return step.nameOf(*operand.view);
    if (!step.settings.applies(*operand.input))
        return step.mainInput();
    const std::string name = step.settings.text(*operand.input);
    // A step that takes another's table is given that step's mask beside it, and not its drawing.
    if (name.empty())
        return step.filter->mainInput()->table != nullptr ? view(step.mainInput()).step->usualOutput()
                                                          : step.mainInput();
    const auto [maker, declared] = view(name);
    if (operand.input->table != nullptr && maker->filter->table() == operand.input->table)
        return maker->nameOf(*operand.input->table);
    const bool takesVectors =
        operand.input->form == InputForm::Numbers && declared->vectors() != nullptr && !maker->isBypassed();
    return maker->nameOf(takesVectors ? *declared->vectors() : *declared);
}

PixelFormat Chain::formatOf(std::string_view name) const
{
    return contents_->formats.at(view(name).name());
}

Geometry Chain::geometryOf(std::string_view name, Size source, const Pictures* pictures) const
{
    const auto [step, declared] = view(name);
    if (step->filter->readsFrame())
        return {source};
    const Geometry input = geometryOf(step->mainInput(), source, pictures);
    return declared->chooseGeometry == nullptr || step->isBypassed()
               ? input
               : declared->chooseGeometry(step->settings, input, pictures);
}

void Chain::settleFormats(Contents& contents) const
{
    for (const Step* step : contents.runningOrder) {
        for (const PassInfo& pass : step->filter->passes) {
            std::vector<PixelFormat> inputs;
            inputs.reserve(pass.reads.size());
            for (const Operand& operand : pass.reads)
                inputs.push_back(formatAs(operand, formatOf(viewRead(*step, operand))));
            for (const View* made : pass.views) {
                contents.formats.emplace(step->nameOf(*made), step->isBypassed() && made->isPicture()
                                                                  ? formatOf(step->mainInput())
                                                                  : made->formatFrom(step->settings, inputs));
            }
        }
    }
}

bool Chain::operator==(const Chain& other) const
{
    return contents_ == other.contents_ || (steps() == other.steps() && options() == other.options());
}

} // namespace kernelcam
