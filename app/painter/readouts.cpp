#include "painter/readouts.h"

#include "chain/dependencies.h"
#include "painter/look.h"
#include <algorithm>
#include <fmt/format.h>

namespace kernelcam {
namespace {

// A step's report goes on its first tile. If the step has no tile, it goes on the first tile that is made
// from it.
bool isHomeOf(const std::string& view, const StepReport& report, const Result& result)
{
    const auto isOwn = [&](const std::string& other) {
        return result.chain.view(other).step->name == report.step;
    };
    const auto isMadeFromIt = [&](const std::string& other) {
        return std::ranges::any_of(passesBehind(result.chain, {other}),
                                   [&](const StepPass& made) { return made.step->name == report.step; });
    };
    auto home = std::ranges::find_if(result.visible, isOwn);
    if (home == result.visible.end())
        home = std::ranges::find_if(result.visible, isMadeFromIt);
    return home != result.visible.end() && *home == view;
}

QStringList wordsFor(const StepReport& report, const Result& result)
{
    QStringList parts;
    const Step& step = result.chain.step(report.step);
    if (&result.chain.ownerOfSettings(step) != &step) // Such steps stand side by side to be compared.
        parts
            << QString("%1 %2 ms").arg(result.output.engine->onGpu ? "GPU" : "CPU").arg(report.ms, 0, 'f', 2);
    if (report.status.state == StepState::Learning)
        parts
            << QString("learning, %1 of %2").arg(report.status.framesLearnt).arg(report.status.framesToLearn);
    if (report.status.state == StepState::Pending)
        parts << qt(report.status.reason);
    parts << kernelcam::wordsFor(report.readings);
    if (report.status.state == StepState::Limited)
        parts << QString("the %1 largest are listed").arg(report.table->rowCount());
    for (const Param* param : step.filter->params) {
        if (param->scalesWork && contains(result.loweredSteps, step.name))
            parts << qt(
                fmt::format("at {:g}{} resolution, to keep up", step.settings.number(*param), param->unit));
    }
    return parts;
}

QString wordsFor(const Step& step, const Param& param)
{
    const QString start = qt(param.label).toLower() + ' ';
    const std::string text = step.settings.text(param);
    if (param.type == ParamType::Switch)
        return start + (step.settings.isOn(param) ? "on" : "off");
    if (param.type == ParamType::Choice)
        return start + qt(param.titleOfChoice(step.settings.choice<std::size_t>(param)));
    if (param.type != ParamType::Matrix)
        return start + qt(text);
    const auto example = std::ranges::find(param.gallery, text, &Example::text);
    return start + (example == param.gallery.end() ? "of your own" : qt(example->title).toLower());
}

} // namespace

QStringList wordsFor(const std::vector<Reading>& readings)
{
    QStringList parts;
    for (const Reading& reading : readings)
        parts << qt(fmt::format(fmt::runtime(reading.quantity->wording), reading.value));
    return parts;
}

QString readoutsOf(const Result& result, const std::string& view)
{
    QStringList parts;
    for (const StepReport& report : result.output.steps) {
        if (const QStringList own = wordsFor(report, result);
            !own.isEmpty() && isHomeOf(view, report, result))
            parts << own;
    }
    for (const Score& score : result.scores) {
        if (score.view == view)
            parts << wordsFor(std::vector{score.reading});
    }
    return parts.join(" · ");
}

QString refusalOf(const Result& result, const std::string& view)
{
    for (const StepReport& report : result.output.steps) {
        if (report.status.state == StepState::Refused && isHomeOf(view, report, result))
            return qt(report.status.reason);
    }
    return {};
}

Differences differencesOf(const Result& result, const std::string& view)
{
    Differences differences;
    if (!result.comparison || result.wiped(view) == nullptr)
        return differences;

    // Each side names those of its own settings that matter there, and that the other side does not share.
    const auto describe = [&](const Chain& own, const Chain& other, QStringList& lines) {
        for (auto [step, params] : stepsBehind(own, {view})) {
            const Step* counterpart = other.findStep(step->name);
            if (counterpart == nullptr || counterpart->filter != step->filter) {
                lines << "with " + qt(step->title());
                continue;
            }
            params.push_back(&stepBypass);
            QStringList settings;
            for (const Param* param : params) {
                if (!step->filter->readsFrame() &&
                    step->settings.value(*param) != counterpart->settings.value(*param))
                    settings << wordsFor(*step, *param);
            }
            if (!settings.isEmpty())
                lines << qt(step->title()) + ':' << settings;
        }
    };
    describe(result.comparison->chain, result.chain, differences.a);
    describe(result.chain, result.comparison->chain, differences.b);
    return differences;
}

} // namespace kernelcam
