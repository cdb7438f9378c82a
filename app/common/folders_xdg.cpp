#include "common/folders.h"

#include <QStandardPaths>

#include <cstdlib>

namespace kernelcam {
namespace {

std::filesystem::path standard(QStandardPaths::StandardLocation location)
{
    return QStandardPaths::writableLocation(location).toStdString();
}

} // namespace

std::filesystem::path logFile()
{
    const char* chosen = std::getenv("XDG_STATE_HOME"); // Qt knows this one only from 6.7.
    const bool valid = chosen != nullptr && chosen[0] == '/';
    return (valid ? chosen : standard(QStandardPaths::HomeLocation) / ".local/state") /
           "kernelcam/kernelcam.log";
}

std::filesystem::path videosFolder()
{
    return standard(QStandardPaths::MoviesLocation);
}

std::filesystem::path picturesFolder()
{
    return standard(QStandardPaths::PicturesLocation);
}

} // namespace kernelcam
