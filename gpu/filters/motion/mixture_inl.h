// The updates of MOG and MOG2 share this code. Each engine includes it inside the namespace that has its
// `Floats`, which is a vector of pixels on the CPU and one pixel on the GPU. So the formulas choose with
// select() instead of branching, and skip work only where any() is false.

KERNELCAM_HOST_DEVICE Floats dot(const Channels<Floats>& one, const Channels<Floats>& other)
{
    return one[0] * other[0] + one[1] * other[1] + one[2] * other[2];
}

// Holds one pixel's modes. They stay in registers for as long as every loop over them is unrolled.
template <int Fields> struct Modes {
    std::array<std::array<Floats, Fields>, mostGaussians> fields;

    // Braces would not do this, because NEON's vectors have a constructor that leaves them unset.
    KERNELCAM_HOST_DEVICE Modes()
    {
        KERNELCAM_UNROLL
        for (int mode = 0; mode < mostGaussians; ++mode) {
            KERNELCAM_UNROLL
            for (int field = 0; field < Fields; ++field)
                fields[mode][field] = Floats(0.0F);
        }
    }

    KERNELCAM_HOST_DEVICE std::array<Floats, Fields>& operator[](int mode) { return fields[mode]; }

    KERNELCAM_HOST_DEVICE Channels<Floats> mean(int mode) const
    {
        return {fields[mode][meanField], fields[mode][meanField + 1], fields[mode][meanField + 2]};
    }

    // Moves the mode at `place` forward for as long as it `passes(mode, theOneBefore)`.
    template <typename Passes> KERNELCAM_HOST_DEVICE void promote(Floats& place, Passes passes)
    {
        if (!any(place > 0))
            return;
        KERNELCAM_UNROLL
        for (int mode = mostGaussians - 1; mode > 0; --mode) {
            const auto swaps = place == static_cast<float>(mode) && passes(fields[mode], fields[mode - 1]);
            if (!any(swaps))
                continue;
            KERNELCAM_UNROLL
            for (int field = 0; field < Fields; ++field) {
                const Floats moving = fields[mode][field];
                fields[mode][field] = select(swaps, fields[mode - 1][field], moving);
                fields[mode - 1][field] = select(swaps, moving, fields[mode - 1][field]);
            }
            place = select(swaps, place - 1, place);
        }
    }

    template <int First, int Last>
    KERNELCAM_HOST_DEVICE void load(const Mixtures<Fields>& from, std::size_t pixel, int mode)
    {
        KERNELCAM_UNROLL
        for (int field = First; field <= Last; ++field)
            fields[mode][field] = loadFloats(from.at(pixel, mode, field));
    }

    template <int First, int Last>
    KERNELCAM_HOST_DEVICE void store(const Mixtures<Fields>& to, std::size_t pixel, int mode) const
    {
        KERNELCAM_UNROLL
        for (int field = First; field <= Last; ++field)
            storeFloats(fields[mode][field], to.at(pixel, mode, field));
    }
};

KERNELCAM_HOST_DEVICE Floats ratesAt(const LearningRates& rates, int x, int y)
{
    const Word bits = rates.held.words != nullptr ? rates.held.at(x / wordBits, y) >> (x % wordBits) : 0;
    if (bits == 0)
        return rates.usual;
    float each[floatLanes];
    for (int i = 0; i < floatLanes; ++i)
        each[i] = (bits >> i & 1) != 0 ? rates.patient : rates.usual;
    return loadFloats(each);
}
