#include "studio/model_download.h"

#include "base/error.h"
#include "chain/dependencies.h"
#include "common/ffmpeg.h"
#include "common/files.h"
#include "filters/person/model_file.h"
#include "filters/person/person.h"

#include <QCryptographicHash>
#include <fmt/format.h>

namespace kernelcam {
namespace {

std::string fetch(const std::string& address, std::stop_token stop)
{
    const AVIOInterruptCB interrupt{
        [](void* token) { return static_cast<std::stop_token*>(token)->stop_requested() ? 1 : 0; }, &stop};
    av::Options options{{"rw_timeout", "20000000"}};
    AVIOContext* opened = nullptr;
    av::check(avio_open2(&opened, address.c_str(), AVIO_FLAG_READ, &interrupt, options.get()),
              "download " + address);
    const std::unique_ptr<AVIOContext, av::Free> connection(opened);
    std::string bytes(maxModelBytes, '\0');
    bytes.resize(av::check(avio_read(opened, reinterpret_cast<unsigned char*>(bytes.data()), maxModelBytes),
                           "download " + address));
    if (QCryptographicHash::hash(QByteArray::fromStdString(bytes), QCryptographicHash::Sha256)
            .toHex()
            .toStdString() != personModelSha256)
        throw Error(fmt::format(
            "What came from {} is not the model, or not all of it: its SHA-256 is wrong. Nothing was kept.",
            address));
    return bytes;
}

} // namespace

std::string ModelDownload::address()
{
    return qEnvironmentVariable("KERNELCAM_MODEL_URL", QString::fromUtf8(personModelAddress)).toStdString();
}

bool ModelDownload::isNeededFor(const Chain& chain, const Views& views)
{
    const auto usesCache = [](const StepPass& made) {
        return contains(made.pass->params, &personModel) && made.step->settings.text(personModel).empty();
    };
    std::error_code ignored;
    return std::ranges::any_of(passesBehind(chain, chain.existing(views)), usesCache) &&
           !std::filesystem::exists(cachedPersonModel(), ignored);
}

void ModelDownload::start()
{
    if (std::exchange(isRunning_, true))
        return;
    worker_ = std::jthread([this, from = address(), path = cachedPersonModel()](const std::stop_token& stop) {
        std::string problem;
        try {
            const std::string bytes = fetch(from, stop);
            prepareFolder(path.parent_path());
            writeFile(path, bytes, IfExists::Replace);
        } catch (const Error& error) {
            problem = error.what();
        }
        QMetaObject::invokeMethod(
            this,
            [this, problem] {
                isRunning_ = false;
                if (problem.empty())
                    Q_EMIT arrived();
                else
                    notices_.tell({problem, true});
                Q_EMIT changed();
            },
            Qt::QueuedConnection);
    });
    Q_EMIT changed();
}

} // namespace kernelcam
