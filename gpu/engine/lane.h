#pragma once

#include "engine/pass_store.h"
#include "engine/planner.h"
#include "jpeg/decoder.h"

namespace kernelcam {

// A lane runs plans on one processor. This class does what is common to all. The CPU's lane and the GPU's
// lane derive from it, say where the planes are, and time the passes.
// Threads: one at a time.
class Lane {
public:
    Lane(PassFactory PassInfo::* factory, std::unique_ptr<BaselineDecoder> decoder)
        : passes_(factory), decoder_(std::move(decoder))
    {
    }
    Lane(const Lane&) = delete;
    Lane& operator=(const Lane&) = delete;
    virtual ~Lane() = default;

    // Returns once the results are in host memory.
    virtual Output process(const Request& request, MemoryMode memory);

    // See Engine::decode().
    virtual bool decode(const Image& frame);

    PassStore& passes() { return passes_; }

protected:
    // Says where one plane of a plan is, for the passes that read it and for the pass that writes it.
    struct Place {
        ImageView read;
        Target written;
    };

    // Returns a place for each plane, and starts the timer. `images` also has an entry for each plane. That
    // is the frame, or a wanted view that is to be filled, or else an empty image.
    virtual std::vector<Place> begin(const Plan& plan, const std::vector<Image>& images,
                                     MemoryMode memory) = 0;
    // These two are called before begin(). The first gives memory for a result, and the second the address at
    // which a pass writes a rendering.
    virtual Image acquire(const Layout& layout) { return pool_.acquire(layout); }
    virtual ImageView placeOfRendering(const Image& image, MemoryMode /*memory*/) { return image; }
    virtual void endPass(std::string_view title) = 0;
    virtual void wait() {} // Returns once the passes so far are done.
    virtual Timings finish() = 0;

    virtual CUstream_st* stream() const { return nullptr; }

private:
    Job jobFor(const Plan& plan, const Plan::Node& node, const Request& request) const;
    std::shared_ptr<const Table> earlyTable(const Plan& plan, const std::vector<Pass*>& passes, int plane,
                                            const Request& request);
    void runPasses(const Plan& plan, const std::vector<Pass*>& passes, const std::vector<Place>& places,
                   const Request& request, std::span<const RenderTarget> renderings);
    void gatherReports(const Plan& plan, const std::vector<Pass*>& passes, const Request& request,
                       Output& output);

    PlanCache plans_;
    PassStore passes_;
    ImagePool pool_;
    std::unique_ptr<BaselineDecoder> decoder_;
    Image decoded_; // This keeps the JPEG that it was made from.
};

} // namespace kernelcam
