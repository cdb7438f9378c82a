#include "record/snapshot.h"

#include "chain/preset_store.h"
#include "chain/sharing.h"
#include "display/stage_state.h"
#include "record/output_names.h"
#include "writers/composer.h"

#include <QBuffer>
#include <QImageWriter>
#include <opencv2/imgproc.hpp>

namespace kernelcam {

QImage imageWithPreset(const cv::Mat& picture, const Result& result, const Views& views)
{
    QImage image = QImage(picture.data, picture.cols, picture.rows, static_cast<qsizetype>(picture.step[0]),
                          picture.channels() == 1 ? QImage::Format_Grayscale8 : QImage::Format_BGR888)
                       .copy();
    const Chain shared =
        chainToShare(result.chain, views, [](const Step&, const Param&, const std::string& path) {
            return Path(path).filename().string();
        });
    image.setText(QString::fromStdString(std::string(snapshotPresetKey)),
                  QString::fromStdString(formatPreset(shared, views)).replace('\n', snapshotLineBreak));
    return image;
}

QImage snapshotOf(const Result& result)
{
    if (result.stage) {
        cv::Mat bgr;
        cv::cvtColor(Composer(result, {}, {}, {}, largeStageSize).compose(result).clone(), bgr,
                     cv::COLOR_BGRA2BGR);
        return imageWithPreset(bgr, result, result.visible);
    }
    return imageWithPreset(composeStill(result, result.visible), result, result.visible);
}

QImage bgrAsQImage(const ImageView& bgr)
{
    return {bgr.planes[0].data, bgr.layout.width, bgr.layout.height, bgr.planes[0].pitch,
            QImage::Format_BGR888};
}

std::string encodeImage(const QImage& image, const char* format)
{
    QBuffer buffer;
    QImageWriter writer(&buffer, format);
    // For PNG this is zlib's quickest level, which is several times faster for a tenth more bytes.
    writer.setQuality(std::string_view(format) == "png" ? 85 : 95);
    if (!writer.write(image))
        throw Error("Cannot encode the picture: " + writer.errorString().toStdString() + ".");
    return buffer.data().toStdString();
}

Path saveSnapshot(const Result& result, const Path& folder)
{
    prepareFolder(folder);
    const std::string png = encodeImage(snapshotOf(result), "png");
    Path path = datedPath(folder, ".png");
    writeFile(path, png, IfExists::Refuse);
    return path;
}

} // namespace kernelcam
