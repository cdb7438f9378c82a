#include "support/loopback_server.h"

#include <arpa/inet.h>
#include <poll.h>
#include <sys/socket.h>

namespace kernelcam::test {
namespace {

bool becomesReadable(int socket, const std::stop_token& stop)
{
    pollfd watched{socket, POLLIN, 0};
    while (!stop.stop_requested() && poll(&watched, 1, 20) <= 0) {
    }
    return !stop.stop_requested();
}

} // namespace

std::string LoopbackServer::Connection::readRequest() const
{
    std::string request;
    for (char letter = 0; !request.ends_with("\r\n\r\n"); request += letter) {
        if (!becomesReadable(socket, stop) || recv(socket, &letter, 1, 0) != 1)
            return {};
    }
    return request;
}

bool LoopbackServer::Connection::send(std::string_view bytes) const
{
    return !stop.stop_requested() &&
           ::send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL) == std::ssize(bytes);
}

void LoopbackServer::Connection::fallSilent() const
{
    while (!readRequest().empty()) {
    }
}

LoopbackServer::LoopbackServer(std::function<void(const Connection&)> serve)
    : listener_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0))
{
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    socklen_t size = sizeof address;
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    if (bind(listener_.get(), generic, size) != 0 || listen(listener_.get(), 8) != 0 ||
        getsockname(listener_.get(), generic, &size) != 0)
        throw std::system_error(errno, std::generic_category());
    port_ = ntohs(address.sin_port);
    thread_ = std::jthread([this, serve = std::move(serve)](const std::stop_token& stop) {
        while (becomesReadable(listener_.get(), stop)) {
            const Descriptor client(accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC));
            serve({client.get(), stop});
        }
    });
}

} // namespace kernelcam::test
