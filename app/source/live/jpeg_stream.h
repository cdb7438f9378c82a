#pragma once

#include "source/video/connection.h"

namespace kernelcam {

// These read a network camera's JPEGs over HTTP. They may come in parts of any style, back to back, or one
// for each request.

// A single picture counts only if something will end the run, since it is then fetched again and again.
bool carriesJpegs(Connection& connection, const SourceUse& use);

// Its frames are neither decoded nor stamped: see keptLive().
std::unique_ptr<Source> openJpegStream(const std::string& location, std::unique_ptr<Connection> connection,
                                       const SourceContext& context);

} // namespace kernelcam
