#include "source/picture_files.h"
#include "base/text.h"
#include "chain/preset_store.h"
#include "common/mat.h"
#include "source/filter_once.h"
#include "source/scene/harbour.h"
#include "source/scene/poster.h"
#include "source/scene/scene_source.h"
#include "source/stills/image_file.h"
#include <fmt/format.h>
#include <opencv2/imgcodecs.hpp>

namespace kernelcam {

namespace {

Image decodePicture(const std::string& name)
{
    if (name == matchSceneName) {
        const cv::Mat face = Poster::face();
        Image copy = ImagePool().acquire(asImageView(face).layout);
        face.copyTo(asMat(copy));
        return copy;
    }
    if (name == demoSceneName) {
        Image drawn = ImagePool().acquire({1280, 720});
        Harbour(asMat(drawn).size()).draw(0, asMat(drawn));
        return drawn;
    }
    if (!namesPictureFile(name))
        throw Error(fmt::format("There is no picture {}. Give an image file, or {}.", inQuotes(name),
                                matchSceneName));
    checkReadable(name);
    return bgrOf(openImageFile(name)->frame(0, {}).image);
}

} // namespace

void PictureFiles::addTo(Pictures& pictures, const Chain& chain)
{
    for (const Step& step : chain.steps()) {
        for (const Param* param : step.filter->params) {
            if (param->type != ParamType::Picture)
                continue;
            if (const std::string name = step.settings.text(*param); !name.empty() && !pictures.find(name))
                pictures.byName[name] = pictureNamed(name);
        }
    }
}

SharedPicture PictureFiles::pictureNamed(const std::string& name)
{
    std::error_code ignored; // Decoding says what is wrong with the file.
    const auto written = std::filesystem::last_write_time(name, ignored);
    if (const auto known = decoded_.find(name); known != decoded_.end() && known->second.written == written)
        return known->second.picture;

    constexpr std::size_t mostIdle = 4;
    if (decoded_.size() > mostIdle)
        std::erase_if(decoded_, [](const auto& entry) { return entry.second.picture.use_count() == 1; });
    Picture picture;
    try {
        picture.bgr = decodePicture(name);
    } catch (const Error& error) {
        picture.problem = error.what();
    }
    return (decoded_[name] = {written, std::make_shared<Picture>(std::move(picture))}).picture;
}

std::filesystem::path saveReference(const ImageView& picture, Rect part)
{
    std::vector<std::uint8_t> png;
    cv::imencode(".png", asMat(picture)(cv::Rect(part.x, part.y, part.size.width, part.size.height)), png);
    prepareFolder(referenceFolder());
    // A snapshot holds only this name, so no other picture may have it, even on another computer.
    const std::string bytes(png.begin(), png.end());
    Path path = referenceFolder() / fmt::format("reference-{:016x}.png", std::hash<std::string>()(bytes));
    writeFile(path, bytes, IfExists::Replace);
    return path;
}

} // namespace kernelcam
