#pragma once

#include "common/files.h"
#include "source/source.h"
#include <opencv2/core.hpp>

namespace kernelcam {

// A page is one picture of a file, as its library gives it.
struct Page {
    cv::Mat pixels{}; // These are grey or BGR, perhaps followed by alpha, and of any depth.
    // `input.range=full` turns this value into 255. If it is 0, the type's largest value is used.
    double white = 0;
    bool isPremultiplied = false; // The colours have been multiplied by alpha already.
    int orientation = 1;          // This is numbered as in EXIF and TIFF.
    // If the page is shown in spite of damage, this says what is wrong, as in "is cut off".
    std::string damage{};
    std::string profile{}; // This is an ICC profile, if the file has one.
};

// Reads an image, a stack of images or an animation. Every call throws Error, which names the file.
class ImageFile {
public:
    explicit ImageFile(const Path& path);
    ImageFile(const ImageFile&) = delete;
    ImageFile& operator=(const ImageFile&) = delete;
    virtual ~ImageFile() = default;

    // Returns how long each page is shown, or 0 where the file does not say.
    const std::vector<double>& pageSeconds() const { return pageSeconds_; }

    // Returns a page upright, with anything transparent laid on white.
    Frame frame(std::size_t index, const SourceContext& context);

protected:
    // It checks the size before it decodes any pixels.
    virtual Page page(std::size_t index) = 0;

    void checkSize(std::uint32_t width, std::uint32_t height) const;
    [[noreturn]] void failAsDamaged() const;
    [[noreturn]] void failAsCutOff() const;

    std::vector<double> pageSeconds_{0};

private:
    std::string name_;
};

bool isImageName(const Path& path);

// A GIF or an AVIF sequence that is opened by itself plays as a video, and has a video's own times.
bool opensAsStill(const Path& path);

// The file's first bytes choose the library, whatever its name says.
std::unique_ptr<ImageFile> openImageFile(const Path& path);

} // namespace kernelcam
