#include "support/loopback.hpp"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>

#include "base/error.hpp"
#include "media/picture.hpp"

namespace facedir::test {

LoopbackSocket::LoopbackSocket(int type) : descriptor_(socket(AF_INET, type | SOCK_CLOEXEC, 0)) {
  sockaddr_in place{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof place;
  auto* general = reinterpret_cast<sockaddr*>(&place);
  if (bind(descriptor_, general, size) != 0) throw Error("cannot bind to the loopback address");
  getsockname(descriptor_, general, &size);
  address_ = fmt::format("127.0.0.1:{}", ntohs(place.sin_port));
}

LoopbackSocket::~LoopbackSocket() { close(descriptor_); }

WebServer::WebServer(std::function<void(const Send&)> respond, int requests)
    : socket_(SOCK_STREAM) {
  listen(socket_.descriptor(), 1);
  thread_ = std::thread([this, respond = std::move(respond), requests] {
    for (int count = 0; count < requests; ++count) {
      const int client = accept4(socket_.descriptor(), nullptr, nullptr, SOCK_CLOEXEC);
      if (client < 0) return;
      std::array<char, 4096> request{};
      recv(client, request.data(), request.size(), 0);
      respond([&](const std::string& bytes) {
        return !is_closing_ &&
               send(client, bytes.data(), bytes.size(), MSG_NOSIGNAL) == std::ssize(bytes);
      });
      close(client);
    }
  });
}

WebServer::~WebServer() {
  is_closing_ = true;
  shutdown(socket_.descriptor(), SHUT_RDWR);
  thread_.join();
}

CameraServer::CameraServer(std::vector<cv::Mat> frames)
    : server_(
          [this, frames = std::move(frames)](const WebServer::Send& send) {
            constexpr int kMostTicks = 25 * 120;
            std::string next =
                "HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace; "
                "boundary=frame\r\n\r\n";
            for (int tick = 0; tick < kMostTicks && state_ != State::closed && send(next); ++tick) {
              std::this_thread::sleep_for(std::chrono::milliseconds(40));
              next.clear();
              if (state_ != State::streaming) continue;
              const std::string jpeg = encode_picture(frames.at(shown_), ".jpg");
              next = fmt::format(
                  "--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {}\r\n\r\n{}\r\n",
                  jpeg.size(), jpeg);
              ++sent_;
            }
          },
          1000) {}

}  // namespace facedir::test
