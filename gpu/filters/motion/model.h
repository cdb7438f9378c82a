#pragma once

#include "filters/masks/mask_editor.h"
#include "filters/motion/motion.h"

#include <utility>

namespace kernelcam {

// Holds what a model is told about one frame.
struct ModelFrame {
    const Settings& settings;
    Plane source;
    Size size;
    std::int64_t learnt; // This many frames came before. If it is 0, the model clears itself.
    bool teaches;

    // Returns the rate to learn at, given the rate that the method would choose by itself.
    float rate(double automatic) const
    {
        return teaches ? static_cast<float>(settings.unlessAutomatic(motionRate).value_or(automatic)) : 0;
    }
};

// Numbers pixels so that each row starts a new block of a warp's width.
struct PixelIndex {
    static constexpr int block = 32;

    int stride;
    std::size_t count;

    explicit PixelIndex(Size size)
        : stride(roundUp(size.width, block)), count(static_cast<std::size_t>(stride) * size.height)
    {
    }
    KERNELCAM_HOST_DEVICE std::size_t of(int x, int y) const { return y * stride + x; }
};

// Hands out consecutive arrays, each with an element a pixel. Given no memory, it only measures.
class Arena {
public:
    Arena(std::uint8_t* memory, PixelIndex pixels) : memory_(memory), pixels_(pixels) {}

    template <typename T> T* take(int perPixel = 1)
    {
        return takeBytes<T>(sizeof(T) * perPixel * pixels_.count);
    }

    template <typename T> T* takeBytes(std::size_t bytes)
    {
        const std::size_t start = std::exchange(used_, used_ + bytes);
        return memory_ != nullptr ? reinterpret_cast<T*>(memory_ + start) : nullptr;
    }
    std::size_t used() const { return used_; }

private:
    std::uint8_t* memory_;
    PixelIndex pixels_;
    std::size_t used_ = 0;
};

template <typename F> using Channels = std::array<F, 3>;

// Judges one pixel by its colour, and learns from it. A mixture does so in a file of its own, such as
// mog2_inl.h, and has a `state` whose modes can be prefetched.
template <typename Method>
concept PixelMethod = Method::isMixture || requires(const Method& method, const Channels<float>& colour) {
    { method.levelOf(0, 0, colour) } -> std::same_as<float>;
};

// Holds a mixture's modes at one pixel.
struct ProbedModes {
    // The fields are the weight, the mean's blue, green and red, and the variance.
    static constexpr int fields = 5;

    int count;
    std::array<float, mostGaussians * fields> values;
};

// A colour fits one of MOG's modes within this many variances.
inline constexpr float mogMatchThreshold = 2.5F * 2.5F;

// A model is a method of background subtraction. Its state has a plane for each slot, so neighbouring threads
// read neighbouring words, and slots that are not in use are never touched.
template <PassRunner Runner> class Model {
public:
    Model() = default;
    Model(const Model&) = default;
    Model& operator=(const Model&) = delete;
    virtual ~Model() = default;

    // All that a model has learnt is in the arena, apart from a few numbers. The copy has those numbers, and
    // is then given an arena of its own.
    virtual std::unique_ptr<Model> copy() const = 0;
    virtual void takeMemory(Arena& arena) = 0;

    virtual std::int64_t trainingFrames(const Settings& settings) const = 0;

    // Bit 7 says what moves. A model that does not refine() gives the mask's own three levels.
    virtual void classify(const Runner& runner, const ModelFrame& frame, const Target& levels) = 0;

    virtual bool refines() const { return false; }
    virtual void refine(const Runner& /*runner*/, const ModelFrame& /*frame*/, Plane /*levels*/,
                        MaskEditor<Runner>& /*editor*/)
    {
    }

    // This is given the finished mask, which it may overwrite, and the number of pixels in that mask.
    virtual void review(const Runner& /*runner*/, const ModelFrame& /*frame*/, MaskEditor<Runner>& /*editor*/,
                        const int* /*moving*/)
    {
    }

    // A mixture writes its modes at this pixel, and returns true.
    virtual bool probe(const Runner& /*runner*/, Point /*at*/, ProbedModes* /*modes*/) const { return false; }

    virtual void leadIn(const Runner& /*runner*/, const ModelFrame& /*frame*/) {}
    virtual void paintBackground(const Runner& runner, const ModelFrame& frame, const Target& target) = 0;
};

inline bool isPatient(const Settings& settings)
{
    return settings.applies(motionPatience) && settings.number(motionPatience) > 1;
}

// Returns how much of the spare memory a model may take. KERNELCAM_MODEL_MIB sets a lower limit.
std::size_t roomForModel(std::size_t spareBytes);

std::string explainRefusal(const Settings& settings, Size size, std::size_t bytes,
                           std::optional<std::size_t> room);

} // namespace kernelcam
