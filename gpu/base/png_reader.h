#pragma once

#include <functional>
#include <png.h>
#include <string_view>

namespace kernelcam {

// Lets libpng read from memory.
class PngReader {
public:
    static bool recognises(std::string_view bytes) { return bytes.starts_with("\x89PNG"); }

    explicit PngReader(std::string_view bytes);
    PngReader(const PngReader&) = delete;
    PngReader& operator=(const PngReader&) = delete;
    ~PngReader();

    // Returns false if libpng gives up. It leaves `calls` by a jump, so they must hold nothing that has a
    // destructor.
    bool attempt(const std::function<void(png_structp, png_infop)>& calls);
    bool ranOutOfBytes() const { return ranOut_; }

private:
    std::string_view rest_;
    bool ranOut_ = false;
    png_structp png_;
    png_infop info_;
};

} // namespace kernelcam
