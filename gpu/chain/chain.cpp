#include "chain/chain.h"

#include "core/error.h"
#include "core/text.h"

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

Chain::Chain(std::vector<Step> steps, Settings options)
{
    const auto contents = std::make_shared<Contents>(Contents{std::move(steps), std::move(options)});
    contents_ = contents;
    for (const Step& step : contents->steps) {
        for (const View* view : step.filter->views)
            contents->views.emplace(step.nameOf(*view), Port{&step, view});
        for (const Param* param : step.params())
            contents->controls.push_back({step.keyOf(*param), &step, param});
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
    if (const std::optional<Port> port = findView(name == "gray" ? "grey" : name))
        return *port;

    // Any view may be written as STEP.VIEW, and a main view as STEP.
    const std::size_t dot = name.find('.');
    if (const Step* step = findStep(name.substr(0, dot))) {
        for (const View* view : step->filter->views) {
            if (dot == std::string::npos || view->name == name.substr(dot + 1))
                return {step, view};
        }
    }
    const Views known = pictures();
    refuseUnknown("view", typed, {known.begin(), known.end()});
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
                fmt::format("The view {} holds vectors, which cannot be shown. Name a picture of them, "
                            "and write a .flo file to keep the numbers.",
                            inQuotes(name)));
        addMissing(views, {port.name()});
    }
    return views;
}

Views Chain::pictures() const
{
    Views views;
    for (const Step& step : steps()) {
        for (const View* view : step.filter->views) {
            if (view->isPicture() && (!step.following || view == step.filter->views.front()))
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
    const std::string name = step.settings.text(*operand.input);
    if (name.empty())
        return step.mainInput();
    const auto [maker, declared] = view(name);
    const bool takesNumbers =
        operand.input->form == InputForm::Numbers && declared->numbers != nullptr && !maker->isBypassed();
    return takesNumbers ? maker->nameOf(*declared->numbers) : name;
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
                inputs.push_back(formatAs(operand, contents.formats.at(viewRead(*step, operand))));
            for (const View* made : pass.views) {
                contents.formats.emplace(step->nameOf(*made), step->isBypassed() && made->isPicture()
                                                                  ? contents.formats.at(step->mainInput())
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
