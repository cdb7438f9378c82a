#pragma once

#include <string_view>

// Threads: any. Passwords are removed from every line.
namespace kernelcam {

// Standard error gets warnings and errors. A rotating file, where one can be written, gets everything.
void startLogging();
void logVerbosely(); // Standard error gets everything too.

void logInfo(std::string_view message);
void logWarning(std::string_view message);
void logError(std::string_view message);

} // namespace kernelcam
