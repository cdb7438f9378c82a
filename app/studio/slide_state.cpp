#include "studio/slide_state.h"
#include "common/mat.h"
#include "record/output_names.h"
#include "record/snapshot.h"
#include "source/jpeg.h"
#include "source/picture_files.h"
#include "studio/studio.h"

namespace kernelcam {

namespace {

Preset presetOfChain(const Chain& chain)
{
    return parsePreset(formatPreset(chain, {}), "the chain");
}

Corner centreOf(const Viewport& viewport)
{
    return {viewport.left + 0.5 / viewport.zoom, viewport.top + 0.5 / viewport.zoom};
}

Path saveFrame(const Frame& frame, const Path& folder)
{
    const Image pixels = frame.image.isCompressed() ? decodeJpeg(frame.image, ImagePool()) : frame.image;
    const Image bgr = Engine({.backend = Backend::Cpu}).process(pixels, {}, {"source"}).views.front().image;
    prepareFolder(folder);
    Path file = datedPath(folder, ".png");
    writeFile(file, encodeImage(bgrAsQImage(bgr), "png"), IfExists::Refuse);
    return file;
}

} // namespace

Slide slideStateOf(Studio& studio)
{
    const StageState& stage = studio.stage().state();
    const Inspection::State& inspection = studio.inspection().state();
    return {.chain = presetOfChain(studio.editor().chain()),
            .views = studio.arrangement().visible(),
            .zoom = stage.viewport.zoom,
            .centre = centreOf(stage.viewport),
            .probe = stage.showsArithmetic && stage.probe ? SlideProbe{SlideProbe::Place::Pixel, *stage.probe}
                                                          : SlideProbe{},
            .pinned = inspection.pinned ? SlidePin{presetOfChain(*inspection.pinned)} : SlidePin{},
            .wipe = inspection.wipe,
            .engine = studio.engine().chosen(),
            .timing = stage.overlay,
            .caption = stage.caption};
}

void addSourceTo(Slide& slide, Studio& studio, const Result& shown, const Path& folder)
{
    const SourceStatus source = studio.player().status();
    const std::optional<std::string> name = rememberedName(source.info);
    if (slide.probe && slide.probe->place == SlideProbe::Place::Pixel) {
        const std::optional<Point> pixel =
            shown.geometryOf(studio.stage().state().probedView)
                .pixelIn(shown.geometryOf(shown.visible.back()), slide.probe->pixel);
        slide.probe = pixel ? SlideProbe{SlideProbe::Place::Pixel, *pixel} : SlideProbe{};
    }
    slide.position = PlayPosition{};
    if (source.info.endless && source.paused) {
        slide.source = saveFrame(shown.frame, folder).string();
    } else if (!name || source.info.kind == SourceKind::Camera) {
        slide.source = anyCamera;
    } else {
        slide.source = name;
        if (source.canSeek())
            slide.position = PlayPosition{source.standsStill(), shown.frame.time};
    }
}

void showChainOf(const Slide& slide, Studio& studio)
{
    if (slide.chain) {
        Preset preset = *slide.chain;
        preset.views = preset.chain.existing(slide.views.value_or(Views()));
        studio.editor().usePreset(preset);
    } else if (const Views views = studio.editor().chain().existing(slide.views.value_or(Views()));
               !views.empty()) {
        studio.arrangement().show(views, studio.editor().chain());
    }
}

void beginShowing(const Slide& slide, Studio& studio)
{
    Player& player = studio.player();
    if (slide.source)
        player.openForSlide(*slide.source);
    if (slide.position && slide.position->isFrozen)
        player.setPaused(true);
    else if (slide.position)
        player.goLive();
    if (slide.position && slide.position->time)
        player.seek(*slide.position->time);

    showChainOf(slide, studio);
    if (slide.views && studio.editor().chain().existing(*slide.views) != *slide.views)
        studio.notices().tell(
            {"This slide names a view that the chain no longer has, so that view is left out.", true});

    // A show that asks for the GPU runs as well without one, and never overrules --backend cpu.
    const EngineStatus* running = studio.engine().running();
    const bool hasGpu = studio.options().engine.backend != Backend::Cpu &&
                        (running == nullptr || running->fallbackReason.empty());
    if (slide.engine && *slide.engine != studio.engine().chosen() && hasGpu)
        studio.engine().choose(*slide.engine);
    if (slide.timing)
        studio.store().change([timing = *slide.timing](SavedState& state) { state.layout.overlay = timing; });
    if (slide.caption)
        studio.stage().change([caption = *slide.caption](StageState& state) { state.caption = caption; });
}

void finishShowing(const Slide& slide, Studio& studio)
{
    const Mode mode = studio.player().status().info.mode;
    if (slide.position && slide.position->frame && mode.fps > 0)
        studio.player().seek((static_cast<double>(*slide.position->frame) + 0.5) / mode.fps);

    // A slide's probe is a pixel of its last view.
    const Chain& chain = studio.editor().chain();
    Pictures pictures;
    PictureFiles().addTo(pictures, chain);
    const Size size =
        chain.geometryOf(studio.arrangement().visible().back(), chain.sizeOfSource(mode.size), &pictures)
            .size;
    studio.stage().change([&](StageState& state) {
        const SlideProbe probe = slide.probe.value_or(SlideProbe());
        const Corner centre = slide.centre.value_or(
            probe.place == SlideProbe::Place::Pixel
                ? Corner{(probe.pixel.x + 0.5) / size.width, (probe.pixel.y + 0.5) / size.height}
                : centreOf(state.viewport));
        const double zoom = Viewport().zoomed(slide.zoom.value_or(state.viewport.zoom), 0, 0, size).zoom;
        state.viewport = Viewport{zoom, centre.x - 0.5 / zoom, centre.y - 0.5 / zoom}.panned(0, 0);
        state.probedView = studio.arrangement().visible().back();
        if (!slide.probe)
            return;
        state.showsArithmetic = state.holdsProbe = probe.place != SlideProbe::Place::Nowhere;
        state.probe = state.showsArithmetic ? std::optional(probe.pixel) : std::nullopt;
        if (const Corner middle = centreOf(state.viewport); probe.place == SlideProbe::Place::Centre)
            state.probe =
                Point{static_cast<int>(middle.x * size.width), static_cast<int>(middle.y * size.height)};
    });
    studio.inspection().change([&](Inspection::State& state) {
        if (slide.pinned) {
            state.pinned = slide.pinned->preset
                               ? std::optional(chainOfPreset(*slide.pinned->preset, studio.editor().chain()))
                               : std::nullopt;
            state.wipe = centreOf(studio.stage().state().viewport).x;
        }
        state.wipe = slide.wipe.value_or(state.wipe);
    });
}

} // namespace kernelcam
