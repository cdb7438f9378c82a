#include "cli/batch.h"

#include "base/text.h"
#include "common/log.h"
#include "record/file_claims.h"
#include "run/chain_flags.h"
#include "run/run_checks.h"

#include <fmt/ranges.h>
#include <numeric>
#include <set>

namespace kernelcam {
namespace {

// Gives each output its views, and returns what the pipeline is to be asked for.
PipelineRequest planOutputs(CommandLine& line, const ChainFlags& flags)
{
    const Chain chain = flags.takeChanges ? flags.takeChanges->applyTo(flags.chain) : flags.chain;
    resolveTableFlags(line, chain);
    Views views = flags.views;
    for (RecordingOptions& output : line.outputs) {
        if (output.isTake() || output.isTable())
            continue;
        const bool holdsVectors = outputFormatOf(output.path) == OutputFormat::Flo;
        output.views = holdsVectors ? viewsWithVectors(chain, flags.views) : flags.views;
        if (holdsVectors && output.views.size() > 1 && !wantsFilePerView(output)) {
            throw UsageError(fmt::format("A .flo file holds one field of vectors, and the views have "
                                         "several: {}. Put {{view}} in its name.",
                                         fmt::join(output.views, ", ")));
        }
        if (views.empty())
            views = output.views;
    }
    // Pictures that nobody will see would only slow a table down.
    if (!line.outputs.empty() && std::ranges::all_of(line.outputs, &RecordingOptions::isTable))
        views = {chain.frameStep().mainView()};
    return {.chain = chain,
            .views = views.empty() ? defaultViews() : views,
            .takeChanges = flags.takeChanges.value_or(ChainOverrides()),
            .takeViews = views};
}

void refuseSharedFiles(const CommandLine& line)
{
    const auto refuse = [](std::string_view flag, const Path& path) {
        if (!wantsFilePerInput(path))
            throw UsageError(fmt::format("There are several sources, and each would write {} {}. Put "
                                         "{{name}} in that name, as in out/{{name}}{}.",
                                         flag, inQuotes(path.string()),
                                         path.has_extension() ? path.extension().string() : ".mp4"));
    };
    for (const RecordingOptions& output : line.outputs) {
        if (!output.isTable())
            refuse(output.flagName(), output.path);
    }
    if (!line.stats.empty() && line.stats != standardOutputName)
        refuse("--stats", line.stats);
}

// Each file that shares its name gets as much of its path as tells them all apart.
SourceNames namesThatDiffer(const Batch& batch)
{
    std::map<Path, std::set<Path>> byName;
    for (const BatchItem& item : batch.items) {
        for (const Path& file : filesReadBy(item.source))
            byName[file.filename()].insert(file);
    }
    SourceNames names;
    for (const auto& [name, files] : byName) {
        std::set<Path> wholePaths;
        for (const Path& file : files)
            wholePaths.insert(std::filesystem::absolute(file).lexically_normal());
        std::set<Path> endings{name};
        for (std::ptrdiff_t parts = 2; endings.size() < wholePaths.size(); ++parts) {
            endings.clear();
            for (const Path& file : files) {
                const Path whole = std::filesystem::absolute(file).lexically_normal();
                const Path ending = std::accumulate(
                    std::prev(whole.end(), std::min(parts, std::distance(whole.begin(), whole.end()))),
                    whole.end(), Path(), std::divides());
                endings.insert(ending);
                names[file.string()] = ending.string();
            }
        }
    }
    return names;
}

} // namespace

bool isSharedByBatch(const RecordingOptions& output)
{
    return output.isTable() && !wantsFilePerInput(output.path);
}

Batch planBatch(const CommandLine& line)
{
    CommandLine common = line;
    std::vector<std::string> names = std::exchange(common.laterSources, {});
    names.insert(names.begin(), line.source.value_or(""));
    if (names.size() > 1)
        refuseSharedFiles(line);

    // All the inputs are claimed first, so that no source's output can replace a later source.
    Batch batch;
    const auto claims = std::make_shared<FileClaims>();
    for (const std::string& name : names) {
        try {
            SourceSpec source = resolveSource(name, line.mode);
            claimInputs(source, *claims);
            batch.items.push_back({common, std::move(source)});
        } catch (const Error& error) {
            if (names.size() == 1)
                throw;
            logError(error.what());
            ++batch.missing;
        }
    }

    std::vector<std::string> warnings;
    const auto sourceNames =
        std::make_shared<SourceNames>(names.size() > 1 ? namesThatDiffer(batch) : SourceNames());
    for (BatchItem& item : batch.items) {
        for (RecordingOptions& output : item.line.outputs)
            output.sourceNames = sourceNames;
        item.request = planOutputs(item.line, resolveChainFlags(item.line, item.source, {}));
        claimInputs(item.request.chain, *claims);
        checkOutputsOf(item.line, item.source, item.request.views, claims);
        addMissing(warnings, optionsWithoutEffect(item.line, item.source, item.request.views));
    }
    std::ranges::for_each(warnings, logWarning);
    return batch;
}

} // namespace kernelcam
