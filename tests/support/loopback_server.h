#pragma once

#include "common/files.h"

#include <functional>
#include <thread>

namespace kernelcam::test {

// Serves one TCP connection at a time, on 127.0.0.1 and a port of the system's choice.
class LoopbackServer {
public:
    struct Connection {
        int socket;
        std::stop_token stop;

        // Reads up to the request's blank line. The result is empty once the client has gone.
        std::string readRequest() const;
        bool send(std::string_view bytes) const;
        void fallSilent() const; // Says nothing until the client gives up.
    };

    explicit LoopbackServer(std::function<void(const Connection&)> serve);

    std::string address() const { return "127.0.0.1:" + std::to_string(port_); }

private:
    Descriptor listener_;
    int port_ = 0;
    std::jthread thread_;
};

} // namespace kernelcam::test
