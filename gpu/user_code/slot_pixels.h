#pragma once

#include "core/colour.h"
#include "user_code/reading/element.h"

namespace kernelcam {

// Says where the values of a slot's pixels are. Both engines and the checker fill and read slots through it.
struct SlotPixels {
    std::uint8_t* data = nullptr;
    Scalar scalar = Scalar::U8;
    int channels = 1;
    bool isRedFirst = false;
    float white = 255;
    // These three count bytes.
    std::ptrdiff_t rowStep = 0;
    std::ptrdiff_t pixelStep = 0;
    std::ptrdiff_t channelStep = 0;

    // Tells whether the bytes are as the engine holds a grey or a BGR picture.
    bool isPlain() const
    {
        return scalar == Scalar::U8 && pixelStep == channels &&
               (channels == 1 || (channels == 3 && !isRedFirst));
    }

    KERNELCAM_HOST_DEVICE std::uint8_t* placeOf(int x, int y, int channel) const
    {
        return data + y * rowStep + x * pixelStep + channel * channelStep;
    }

    template <typename Number> KERNELCAM_HOST_DEVICE Number valueAt(int x, int y, int channel = 0) const
    {
        const std::uint8_t* place = placeOf(x, y, channel);
        return withTypeOf(scalar, [place](auto zero) {
            return static_cast<Number>(*reinterpret_cast<const decltype(zero)*>(place));
        });
    }

    template <typename Number>
    KERNELCAM_HOST_DEVICE void setValue(int x, int y, int channel, Number value) const
    {
        std::uint8_t* place = placeOf(x, y, channel);
        withTypeOf(scalar, [place, value](auto zero) {
            *reinterpret_cast<decltype(zero)*>(place) = static_cast<decltype(zero)>(value);
        });
    }

    KERNELCAM_HOST_DEVICE void write(int x, int y, Colour colour) const
    {
        if (channels < 3) {
            setLevel(x, y, 0, greyOf({colour.b, colour.g, colour.r}));
        } else {
            setLevel(x, y, 0, isRedFirst ? colour.r : colour.b);
            setLevel(x, y, 1, colour.g);
            setLevel(x, y, 2, isRedFirst ? colour.b : colour.r);
        }
        if (channels % 2 == 0)
            setLevel(x, y, channels - 1, channels == 4 ? 255 : 0);
    }

    KERNELCAM_HOST_DEVICE Colour read(int x, int y) const
    {
        const std::uint8_t first = levelAt(x, y, 0);
        if (channels < 3)
            return {first, first, first};
        const std::uint8_t third = levelAt(x, y, 2);
        return {isRedFirst ? third : first, levelAt(x, y, 1), isRedFirst ? first : third};
    }

private:
    KERNELCAM_HOST_DEVICE void setLevel(int x, int y, int channel, int level) const
    {
        if (scalar == Scalar::U8)
            *placeOf(x, y, channel) = static_cast<std::uint8_t>(level);
        else
            setValue(x, y, channel, static_cast<float>(level) * white / 255);
    }

    // A value that is not a number is black.
    KERNELCAM_HOST_DEVICE std::uint8_t levelAt(int x, int y, int channel) const
    {
        return scalar == Scalar::U8 ? *placeOf(x, y, channel)
                                    : roundToByte(valueAt<float>(x, y, channel) * (255 / white));
    }
};

} // namespace kernelcam
