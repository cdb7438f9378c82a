#include "common/log.h"

#include "base/text.h"
#include "common/ffmpeg.h"
#include "common/folders.h"
#include "common/secrets.h"

#include <opencv2/core/utils/logger.hpp>
#include <spdlog/logger.h>
#include <spdlog/sinks/rotating_file_sink.h>
#include <spdlog/sinks/stdout_sinks.h>

namespace kernelcam {
namespace {

spdlog::logger& logger()
{
    static spdlog::logger instance("kernelcam");
    return instance;
}

void logAt(spdlog::level::level_enum level, std::string_view message)
{
    logger().log(level, withoutSecrets(message));
}

} // namespace

void startLogging()
{
    av::captureLog();
    // OpenCV's log would print passwords.
    cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);

    const auto terminal = std::make_shared<spdlog::sinks::stderr_sink_mt>();
    terminal->set_level(spdlog::level::warn);
    terminal->set_pattern("kernelcam: %l: %v");
    logger().sinks() = {terminal};
    logger().flush_on(spdlog::level::info);
    logger().set_error_handler([](const std::string&) {}); // A full disk must not fill the terminal too.
    try {
        constexpr std::size_t fileBytes = 1 << 20;
        const auto file =
            std::make_shared<spdlog::sinks::rotating_file_sink_mt>(logFile().string(), fileBytes, 2);
        file->set_pattern("%Y-%m-%d %T.%e [%P] %l: %v");
        logger().sinks().push_back(file);
    } catch (const spdlog::spdlog_ex& error) {
        logInfo(error.what());
    }
}

void logVerbosely()
{
    logger().sinks().front()->set_level(spdlog::level::info);
}

void logInfo(std::string_view message)
{
    logAt(spdlog::level::info, message);
}

void logWarning(std::string_view message)
{
    logAt(spdlog::level::warn, message);
}

void logError(std::string_view message)
{
    logAt(spdlog::level::err, message);
}

} // namespace kernelcam
