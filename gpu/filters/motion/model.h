#pragma once

#include "filters/blobs/morphology.h"
#include "filters/motion/motion.h"

#include <utility>

namespace kernelcam {

// One frame, as a model meets it.
struct Sight {
    const Settings& settings;
    Plane source;
    Size size;
    std::int64_t learnt; // How many frames came before. With none, the model clears itself.
    bool teaches;

    // The rate to learn at, given the method's own.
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
class Shelf {
public:
    Shelf(std::uint8_t* memory, PixelIndex pixels) : memory_(memory), pixels_(pixels) {}

    template <typename T> T* take(int perPixel = 1)
    {
        const std::size_t start = std::exchange(used_, used_ + sizeof(T) * perPixel * pixels_.count);
        return memory_ != nullptr ? reinterpret_cast<T*>(memory_ + start) : nullptr;
    }
    std::size_t used() const { return used_; }

private:
    std::uint8_t* memory_;
    PixelIndex pixels_;
    std::size_t used_ = 0;
};

// A method of background subtraction. Its state has a plane for each slot, so neighbouring threads
// read neighbouring words, and slots that are not in use are never touched.
template <typename Runner> class Model {
public:
    Model() = default;
    Model(const Model&) = delete;
    Model& operator=(const Model&) = delete;
    virtual ~Model() = default;

    virtual void takeMemory(Shelf& shelf) = 0;
    virtual std::int64_t trainingFrames(const Settings& settings) const = 0;

    // Bit 7 says what moves. A model that does not refine() gives the mask's own three levels.
    virtual void classify(const Runner& runner, const Sight& sight, const Target& levels) = 0;

    virtual bool refines() const { return false; }
    virtual void refine(const Runner& /*runner*/, const Sight& /*sight*/, Plane /*levels*/,
                        MaskEditor<Runner>& /*editor*/)
    {
    }

    // Given the finished mask, which it may spoil, and the number of pixels in that.
    virtual void review(const Runner& /*runner*/, const Sight& /*sight*/, MaskEditor<Runner>& /*editor*/,
                        const int* /*moving*/)
    {
    }

    virtual void leadIn(const Runner& /*runner*/, const Sight& /*sight*/) {}
    virtual void paintBackground(const Runner& runner, const Sight& sight, const Target& target) = 0;
};

inline bool isPatient(const Settings& settings)
{
    return settings.applies(motionPatience) && settings.number(motionPatience) > 1;
}

// How much of the spare memory a model may take. KERNELCAM_MODEL_MIB sets a lower limit.
std::size_t roomForModel(std::size_t spareBytes);

std::string explainRefusal(const Settings& settings, Size size, std::size_t bytes,
                           std::optional<std::size_t> room);

} // namespace kernelcam
