#pragma once

#include "core/pictures.h"
#include "engine/engine.h"
#include "source/source.h"

#include <cmath>

namespace kernelcam {

// Holds the same frame as filtered by the pinned chain, A, which shows to the left of a wipe.
struct Comparison {
    Chain chain;
    double wipe = 0;                // This share of each view's width shows A.
    std::vector<ViewImage> wiped{}; // There is one for each visible view that both chains have.

    int firstColumnOfB(Size view) const { return static_cast<int>(std::lround(wipe * view.width)); }
};

// Says how well a view agrees with a built-in scene's right answer.
struct Score {
    std::string view;
    Reading reading;
};

class ResultSink;
struct StageState;

struct Rendered {
    const ResultSink* sink; // This sink asked for the rendering.
    Rendering rendering;
    Image image;
};

// A result is one call into the engine, with all that went into it. So all of its views are of the same
// frame.
struct Result {
    Frame frame;
    Chain chain;
    Views visible; // The output may have more views, for a recording or a probe.
    Continuity continuity;
    bool isNewFrame;  // This is false when the last frame was only filtered again.
    TimePoint moment; // This is when the picture came to look like this.
    std::vector<std::string> restartedSteps{};
    std::vector<std::string> loweredSteps{}; // These worked at a smaller size than was asked for, to keep up.
    std::optional<Point> probe{};
    std::string probedView{}; // The probe is a pixel of this view.
    std::string histogramOf{};
    Output output{};
    std::optional<Comparison> comparison{};
    std::vector<Score> scores{};
    std::vector<Rendered> rendered{};
    std::shared_ptr<const StageState> stage{}; // Only a StageFeed sets this.
    Pictures pictures{};

    Size size() const { return output.size; } // This is the size of the source view.

    // A view that the chain lacks is taken to be like the source.
    Geometry geometryOf(std::string_view view) const
    {
        return chain.findView(view) ? chain.geometryOf(view, size(), &pictures) : Geometry{size()};
    }

    std::vector<Size> sizesOf(const Views& views) const
    {
        std::vector<Size> sizes(views.size());
        std::ranges::transform(views, sizes.begin(),
                               [this](const std::string& view) { return geometryOf(view).size; });
        return sizes;
    }

    // While frames stream through a GPU, a view that is only rendered is never brought back whole.
    bool hasWholeViews() const
    {
        return std::ranges::all_of(visible, [this](const std::string& view) { return has(view); });
    }

    // It needs the whole views.
    Image render(const Rendering& rendering, const ImagePool& pool) const
    {
        std::vector<ImageView> views(rendering.tiles.size());
        std::ranges::transform(
            rendering.tiles, views.begin(),
            [this](const Rendering::Tile& tile) -> ImageView { return picture(tile.view); });
        return renderOnCpu(rendering, views, pool);
    }

    // Tells whether the output has this picture, field of vectors or table.
    bool has(std::string_view view) const
    {
        const std::optional<Port> port = chain.findView(view);
        return port && (port->view->isTable() ? output.tableOf(port->step->name) != nullptr
                                              : output.find(view) != nullptr);
    }

    // Returns null unless the view shows both chains.
    const Image* wiped(std::string_view view) const
    {
        if (!comparison)
            return nullptr;
        const auto found = std::ranges::find(comparison->wiped, view, &ViewImage::view);
        return found == comparison->wiped.end() ? nullptr : &found->image;
    }

    // Returns a view as it is shown and recorded, with any wipe.
    const Image& picture(std::string_view view) const
    {
        const Image* both = wiped(view);
        return both != nullptr ? *both : *output.find(view);
    }
};

using SharedResult = std::shared_ptr<const Result>;

// A sink receives results.
// Threads: the pipeline's thread calls all of these functions. A live sink must not wait in them.
class ResultSink {
public:
    ResultSink() = default;
    ResultSink(const ResultSink&) = delete;
    ResultSink& operator=(const ResultSink&) = delete;
    virtual ~ResultSink() = default;

    // Returns the views of this chain that the sink needs whether or not they are visible.
    virtual Views extraViews(const Chain& /*chain*/) const { return {}; }

    // Returns the renderings that the sink wants. `upcoming` knows the sizes of its views, but has no pixels
    // yet.
    virtual std::vector<Rendering> renderings(const Result& /*upcoming*/) { return {}; }
    virtual bool needsWholeViews() const { return true; }

    // A lead-in has a frame and a chain, but no pictures worth looking at.
    virtual bool takesLeadIns() const { return false; }
    virtual void consume(const SharedResult& result) = 0;
};

} // namespace kernelcam
