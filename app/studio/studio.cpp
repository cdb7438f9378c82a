#include "studio/studio.h"

#include "chain/dependencies.h"
#include "common/log.h"
#include "filters/person/model_file.h"
#include "record/file_claims.h"
#include "run/chain_flags.h"
#include "run/run_checks.h"
#include "user_code/gallery.h"
#include <algorithm>
#include <fmt/format.h>
#include <utility>

namespace kernelcam {

Studio::Studio(RunOptions options, SharedClock clock)
    : options_(std::move(options)),
      statusNotifier_(std::chrono::milliseconds(0), [this] { followPipeline(); }),
      progressNotifier_(std::chrono::milliseconds(100),
                        [this] {
                            update();
                            ratesDecay_.start();
                        }),
      store_(notices_), permissions_(store_, options_.allowsCode),
      pipeline_({.engine = options_.engine,
                 .frameLimit = options_.frames,
                 .needsExactNumbers = std::ranges::any_of(options_.outputs, &RecordingOptions::isTable),
                 .reading = options_.reading,
                 .historyBytes = options_.historyMib << 20,
                 .trust = permissions_.trust(),
                 .clock = std::move(clock),
                 .onChange = [this] { statusNotifier_.notify(); },
                 .onProgress = [this] { progressNotifier_.notify(); }}),
      player_(options_, pipeline_, store_, notices_), stage_(pipeline_.clock()),
      sound_(notices_, pipeline_.clock()), cameraOutput_(pipeline_, stage_, notices_),
      recordings_(pipeline_, store_, notices_, stage_, sound_, [this] { progressNotifier_.notify(); }),
      documents_(store_), arrangement_(documents_),
      editor_(documents_, store_, arrangement_, notices_, pipeline_.clock()),
      code_(editor_, arrangement_, store_, permissions_, notices_),
      engine_(pipeline_, notices_, options_.engine), show_(*this), exercises_(show_, code_, store_, stage_)
{
    applyFlags();
    resolveTableFlags(options_, editor_.chain());
    const auto claims = std::make_shared<FileClaims>();
    claimInputs(player_.source(), *claims);
    claimInputs(editor_.chain(), *claims);
    checkOutputsOf(options_, player_.source(), arrangement_.visible(), claims);
    for (const std::string& warning :
         optionsWithoutEffect(options_, player_.source(), arrangement_.visible())) {
        logWarning(warning);
        notices_.tell({warning});
    }

    // Rates are measured over the last two seconds, so they change once more after the last frame.
    ratesDecay_.setSingleShot(true);
    ratesDecay_.setInterval(std::chrono::milliseconds(2200));
    connect(&ratesDecay_, &QTimer::timeout, this, &Studio::update);

    connect(&editor_, &ChainEditor::changed, this, &Studio::sendRequest);
    connect(&code_, &CodeSession::allowed, this, [this] { pipeline_.repeat(); });
    connect(&download_, &ModelDownload::arrived, this, &Studio::repeatFrame);
    connect(&arrangement_, &Arrangement::changed, this, &Studio::sendRequest);
    connect(&inspection_, &Inspection::changed, this, &Studio::sendRequest);
    // The stage also changes in the middle of an edit, when the views may not all be in the chain.
    connect(&stage_, &StageModel::changed, this,
            [this, asked = std::tuple(std::optional<Point>(), std::string(), false)]() mutable {
                if (const std::tuple now(stage_.state().probe, stage_.state().probedView,
                                         stage_.state().showsArithmetic);
                    std::exchange(asked, now) != now)
                    sendRequest();
            });
    connect(&stage_, &StageModel::changed, this, [this, pointer = std::optional<Pointer>()]() mutable {
        if (std::exchange(pointer, stage_.state().pointer) != stage_.state().pointer)
            followPointer();
    });
    connect(&editor_, &ChainEditor::visited, this,
            [this](const Workspace& workspace) { player_.suitScene(workspace.scene); });
    connect(&store_, &StateStore::changed, this, &Studio::refreshStage);
    connect(&player_, &Player::statusChanged, this, &Studio::refreshStage);
    connect(&code_, &CodeSession::changed, this, &Studio::refreshStage);
    connect(&show_, &SlideShow::changed, this, &Studio::refreshStage);
    // An analysis holds only for the chain and the source that it was made with.
    connect(&editor_, &ChainEditor::changed, this, [this, analysed = editor_.chain()]() mutable {
        if (std::exchange(analysed, editor_.chain()) != editor_.chain() && !editor_.isOnTake())
            analysis_.cancel();
    });
    connect(&player_, &Player::opened, &analysis_, &FileAnalysis::cancel);

    // What was changed in one take does not carry over to the next.
    connect(&player_, &Player::opened, this, [this] {
        editor_.leaveTake();
        followed_.take.reset();
        statusNotifier_.notify();
    });
    if (options_.recordsAsShown)
        store_.change([](SavedState& state) { state.recording.asShown = true; });
    refreshStage();
    sendRequest();
}

void Studio::applyFlags()
{
    const ChainFlags flags = resolveChainFlags(options_, player_.source(), editor_.chain());
    if (flags.takeChanges)
        editor_.followTake({flags.chain, flags.views}, flags.takeChanges);
    else
        editor_.startWith(flags.chain);
    for (const Step* step : stepsWithNamedCode(options_, editor_.chain())) {
        permissions_.allow(step->code());
        if (std::ranges::count(options_.edit.settings, step->settings.text(*step->filter->code->file),
                               [](const Edit::Setting& setting) { return locateKernel(setting.value, ""); }) >
            0)
            permissions_.noteUsersFile(step->settings.text(*step->filter->code->file));
    }
    if (!flags.views.empty())
        arrangement_.show(flags.views, editor_.chain());
}

void Studio::start()
{
    if (options_.virtualCamera)
        cameraOutput_.start(*options_.virtualCamera);
    if (options_.microphone)
        sound_.turnOn(*options_.microphone);
    for (const RecordingOptions& output : options_.outputs)
        recordings_.start(output, output.isTable());
    code_.start(options_.isScripted() || options_.isKiosk);
    show_.prepare();
    player_.start();
    show_.start();
    if (!options_.isKiosk) // What visitors do is not remembered.
        store_.startSaving();
}

void Studio::halt()
{
    pipeline_.stop();
    analysis_.cancel();
    recordings_.stop();
    recordings_.stopLogs();
    sound_.turnOff();
    cameraOutput_.stop();
}

void Studio::stop()
{
    halt();
    recordings_.finishAll();
    player_.update();
    show_.stop();
    show_.deck().flush();
    code_.drafts().flush();
    store_.save();
}

std::optional<WholeRun> Studio::wholeRun()
{
    const SourceInfo source = player_.status().info;
    if (source.endless || source.isPipe || source.name.empty() || source.kind == SourceKind::Still)
        return std::nullopt;
    const Views plain{editor_.chain().frameStep().mainView()};
    const bool isOnGpu = followed_.engine && followed_.engine->onGpu;
    return WholeRun{
        {.engine = {.backend = isOnGpu ? Backend::Auto : Backend::Cpu, .gpu = options_.engine.gpu},
         .live = false,
         .needsExactNumbers = true,
         .reading = options_.reading,
         .trust = permissions_.trust()},
        {.chain = editor_.ownChain(),
         .views = plain,
         .takeChanges = editor_.takeChanges(),
         .takeViews = plain},
        openerFor(player_.source())};
}

void Studio::relearn(const std::string& step)
{
    std::vector<std::string> steps;
    for (const Step& other : editor_.chain().steps()) {
        if (editor_.chain().ownerOfSettings(other).name == step)
            steps.push_back(other.name);
    }
    pipeline_.restart(steps);
}

void Studio::sendRequest()
{
    const Chain& chain = editor_.chain();
    const Views visible = arrangement_.visible();
    if (permissions_.recall(chain))
        pipeline_.repeat();
    const Inspection::State& inspection = inspection_.state();
    const StageState& stage = stage_.state();

    // Looking at one view alone must not cost a model its training.
    Views hidden = arrangement_.isAlone() ? arrangement_.tiles() : Views();
    std::erase_if(hidden,
                  [&](const std::string& view) { return memoryBehind(chain, {view}) != Memory::Model; });

    // A click picks colours from a step's input, which must come back whole.
    for (const StepControls& behind : stepsBehind(chain, visible)) {
        if (behind.step->filter->pickColours != nullptr)
            addMissing(hidden, {behind.step->mainInput()});
    }

    // Explaining a pixel brings more views over the bus, and moving the probe repeats a frozen frame. So
    // merely pointing does neither, unless the value under the pointer needs it.
    const auto hasNumbers = [&](const std::string& view) {
        return chain.view(view).view->numbers != nullptr;
    };
    const bool asksModels = stage.showsArithmetic && memoryBehind(chain, visible) == Memory::Model;
    pipeline_.setRequest({.chain = editor_.ownChain(),
                          .views = editor_.isOnTake() ? arrangement_.ownTiles() : visible,
                          .hidden = std::move(hidden),
                          .takeChanges = editor_.takeChanges(),
                          .takeViews = arrangement_.viewsChosenForTake(),
                          .wantsExplanations = stage.showsArithmetic ||
                                               (stage.probe && std::ranges::any_of(visible, hasNumbers)),
                          .probe = asksModels ? stage.probe : std::nullopt,
                          .probedView = asksModels ? stage.probedView : "",
                          .histogramOf = inspection.histogramOf,
                          .pinned = inspection.pinned,
                          .wipe = inspection.wipe});
}

void Studio::followPipeline()
{
    player_.update();
    const PipelineStatus status = pipeline_.status();
    const PipelineStatus before = std::exchange(followed_, status);
    engine_.follow(status.engine);
    if (status.engine)
        code_.setArchitecture(status.engine->architecture);
    if (status.take && status.take != before.take)
        editor_.followTake(*status.take);
    else if (!status.take && status.engine)
        editor_.leaveTake();
    // A kernel's errors come and go as it is typed. Its tile and its editor show them, so they get no notice.
    // Nor does a missing model, which the window offers to download.
    if (!status.refusal.empty() && status.refusal != before.refusal && code_.steps().empty() &&
        !status.refusal.starts_with(missingModelWords))
        notices_.tell({status.refusal, true});
    if (!status.limit.empty() && status.limit != before.limit)
        notices_.tell({status.limit, true});
    if (!status.advice.empty() && status.advice != before.advice)
        notices_.tell({status.advice});
    if (status.isDeep != before.isDeep)
        Q_EMIT depthChanged();
    if (isOver())
        Q_EMIT over();
}

// The mouse is a setting like any other, so takes and snapshots hold it.
void Studio::followPointer()
{
    const StageState& stage = stage_.state();
    const Views visible = arrangement_.visible();
    const std::optional<Port> port = stage.pointer && stage.pointer->tile < visible.size()
                                         ? editor_.chain().findView(visible[stage.pointer->tile])
                                         : std::nullopt;
    if (!port || !stage.pointer)
        return;
    std::vector<Edit::Setting> settings;
    for (const Param* param : port->step->params()) {
        const bool isAcross = param->follows == Param::Pointer::Across;
        const double share = isAcross ? stage.viewport.left + stage.pointer->at.x / stage.viewport.zoom
                                      : stage.viewport.top + stage.pointer->at.y / stage.viewport.zoom;
        if (param->follows != Param::Pointer::None)
            settings.push_back(
                {port->step->keyOf(*param), fmt::format("{:.4f}", std::clamp(share, 0.0, 1.0))});
    }
    if (!settings.empty())
        editor_.steer(settings);
}

// Updates the parts of the stage that follow from the other models.
void Studio::refreshStage()
{
    const SourceStatus source = player_.status();
    const SavedState& saved = store_.state();
    stage_.change([&](StageState& state) {
        state.overlay = saved.layout.overlay;
        state.textScale = saved.layout.textScale;
        state.docksArithmetic = saved.layout.docksArithmetic || show_.isRunning();
        state.code = saved.code.showsEditor ? code_.text() : "";
        state.statistics = latestStatistics_;
        state.playState = source.framesBack > 0 ? fmt::format("{:.2f} s back", source.secondsBack)
                          : source.paused       ? "frozen"
                          : source.state == SourceState::Ended ? "still"
                                                               : "";
    });
}

void Studio::update()
{
    followPipeline();
    recordings_.update();
    latestStatistics_ = std::make_shared<StatisticsSnapshot>(statistics().snapshot());
    refreshStage();
    show_.checkTime();
    Q_EMIT statisticsChanged();
}

bool Studio::isOver() const
{
    return !pipeline_.status().failure.empty() || (options_.frames && pipeline_.finished()) ||
           (options_.isScripted() && pipeline_.sourceStatus().state == SourceState::Failed);
}

} // namespace kernelcam
