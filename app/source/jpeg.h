#pragma once

#include "source/source.h"
#include <span>

namespace kernelcam {

inline constexpr std::string_view jpegStart = "\xFF\xD8\xFF";

struct JpegExtent {
    enum class Kind : std::uint8_t {
        Whole,
        Unfinished, // More bytes may complete it.
        Broken,     // Something else begins before it has ended.
    };

    Kind kind;
    std::size_t bytes = 0; // This is the length of a whole JPEG.
};

// Finds the end of the JPEG with which `bytes` begin. A camera's JPEGs may come back to back, with no
// lengths.
JpegExtent extentOfJpeg(std::string_view bytes);

// Decodes one JPEG, and notices any damage in it. Each call throws CorruptFrame if it cannot go on.
class JpegDecoder {
public:
    explicit JpegDecoder(std::span<const std::uint8_t> jpeg); // Reads the header.
    ~JpegDecoder();

    Size size() const;
    int channels() const; // Returns 1 for grey, 3 for colour, and 4 for CMYK.

    std::string profile() const; // Returns the ICC profile, or nothing.

    // Gives grey, BGR or inverted CMYK, by the number of channels that is asked for.
    void decodeTo(const Plane& pixels, int channels);

    // Describes the first sign that a part of the picture is wrong. It is empty if there was none.
    const std::string& damage() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

// Returns a compressed image, of which only the header has been read. Throws CorruptFrame.
Image imageOfJpeg(JpegBytes jpeg);
Frame frameOfJpeg(std::vector<std::uint8_t> jpeg);

// Gives a compressed image its pixels. Throws CorruptFrame if any of it is missing.
Image decodeJpeg(const Image& compressed, const ImagePool& pool);

// Encodes as a webcam would, in 4:2:2 at quality 80.
Image encodeAsWebcam(const ImageView& bgr);

} // namespace kernelcam
