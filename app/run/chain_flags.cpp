#include "run/chain_flags.h"

#include "base/text.h"
#include "record/output_names.h"
#include "source/video/take_source.h"
#include <exception>

namespace kernelcam {
namespace {

Views viewsNamed(const RunOptions& options, const Chain& chain)
{
    if (options.views)
        return chain.parseViews(*options.views);
    if (options.edit.steps.empty() && options.preset && !options.preset->views.empty())
        return options.preset->views;

    Views views{chain.frameStep().mainView()};
    for (const Edit* edit : {options.preset ? &options.preset->edit : &options.edit, &options.edit}) {
        for (const Edit::NewStep& step : edit->steps)
            addMissing(views, {chain.step(step.name).name});
    }
    return views.size() > 1 ? views : Views();
}

// Where a part of a take lacks some step, the settings for the other steps are still applied.
Chain withAllThatFits(const Chain& chain, const Edit& edit)
try {
    return withEdit(chain, edit);
} catch (const UsageError&) {
    ChainOverrides parts = ChainOverrides().followedBy(
        [&](const Chain& before) { return withEdit(before, {.steps = edit.steps, .replacesSteps = true}); });
    for (const Edit::Setting& setting : edit.settings)
        parts =
            parts.followedBy([&](const Chain& before) { return withEdit(before, {.settings = {setting}}); });
    return parts.applyTo(chain);
}

// Returns nothing unless the source is a take. A file that cannot be read is left for playback, which says
// why.
std::optional<ChainFlags> resolveForTake(const RunOptions& options, const SourceSpec& source)
{
    std::error_code ignored;
    if (source.kind != SourceKind::Video || !std::filesystem::is_regular_file(source.location, ignored))
        return std::nullopt;

    // A command that was copied while the take played names the take's own steps again.
    const Edit preset = options.preset ? options.preset->edit : Edit();
    Edit edit = options.edit;
    edit.replacesSteps = true;
    std::optional<ChainFlags> flags;
    std::exception_ptr firstRefusal;
    const auto fits = [&](const RecordedCall& call) {
        try {
            const Chain chain = withEdit(withEdit(call.chain, preset), edit);
            RunOptions trial = options;
            resolveTableFlags(trial, chain);
            flags = {call.chain, viewsNamed(options, chain)};
        } catch (const UsageError&) {
            firstRefusal = firstRefusal ? firstRefusal : std::current_exception();
        }
        return flags.has_value();
    };
    try {
        if (Demuxer demuxer(source.location, false, {}); isTake(demuxer))
            anyCallInTake(demuxer, fits);
    } catch (const Error&) {
        return std::nullopt;
    }
    if (!flags && firstRefusal)
        std::rethrow_exception(firstRefusal);
    if (flags) {
        flags->takeChanges = ChainOverrides().followedBy([preset, edit](const Chain& chain) {
            return withAllThatFits(withAllThatFits(chain, preset), edit);
        });
    }
    return flags;
}

} // namespace

ChainFlags resolveChainFlags(const RunOptions& options, const SourceSpec& source, const Chain& start)
{
    const bool namesTables =
        !options.when.empty() || std::ranges::any_of(options.outputs, &RecordingOptions::isTable);
    if (!options.preset && options.edit.isEmpty() && !options.views && !namesTables)
        return {start, {}};
    if (std::optional<ChainFlags> flags = resolveForTake(options, source))
        return *std::move(flags);

    // The same command must work twice, although the window remembers the steps that it added the first time.
    Edit edit = options.edit;
    edit.replacesSteps = !options.preset;
    const Chain chain = withEdit(options.preset ? chainOfPreset(*options.preset, start) : start, edit);
    return {chain, viewsNamed(options, chain)};
}

std::vector<const Step*> stepsWithNamedCode(const RunOptions& options, const Chain& chain)
{
    std::vector<const Step*> named;
    for (const Step& step : chain.steps()) {
        const CodeParams* code = step.filter->code;
        if (code == nullptr)
            continue;
        // Only the last mention of the file counts. An empty name there leaves the code as it was.
        bool hasFile = false;
        bool hasText = false;
        for (const Edit::Setting& setting : options.edit.settings) {
            const std::string key = lowerCase(trimmed(setting.key));
            hasFile = key == step.keyOf(*code->file) ? !setting.value.empty() : hasFile;
            hasText = hasText || key == step.keyOf(*code->text);
        }
        if (hasFile || hasText)
            named.push_back(&step);
    }
    return named;
}

void resolveTableFlags(RunOptions& options, const Chain& chain)
{
    const Views tables = chain.tables();
    std::string when;
    if (!options.when.empty()) {
        const Step& step = chain.step(options.when);
        when = step.filter->table() != nullptr ? step.nameOf(*step.filter->table()) : "";
        if (!contains(tables, when)) {
            throw UsageError(
                fmt::format("--when needs a step that has rows, and {} {}. Name one such as a blobs step.",
                            inQuotes(step.name), when.empty() ? "makes no table" : "is bypassed"));
        }
    }
    for (RecordingOptions& output : options.outputs) {
        if (output.isTable() && tables.empty())
            throw UsageError(output.flagName() +
                             " needs a step that makes a table, and the chain has none. Add one, as "
                             "in --add found=blobs:mask.");
        if (output.isTable())
            output.views = wantsFilePerView(output) ? tables : Views{tables.back()};
        else if (!output.isTake())
            output.when = when;
    }
}

Views viewsWithVectors(const Chain& chain, const Views& views)
{
    const auto among = [&](const Views& candidates) {
        Views found;
        for (const std::string& name : candidates) {
            if (const auto [step, view] = chain.view(name); view->vectors() != nullptr)
                addMissing(found, {step->mainView()});
        }
        return found;
    };
    const Views named = among(views);
    return named.empty() ? Views{among(chain.pictures()).front()} : named;
}

} // namespace kernelcam
