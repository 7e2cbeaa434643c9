#include "desktop/opentrack.hpp"

#include <netdb.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>

#include "base/error.hpp"
#include "face/angles.hpp"

namespace facedir {

PosePacket pose_packet(const Detection& face, cv::Size frame) {
  constexpr double kFaceHeight = 18;  // cm
  const double focal_length = std::max(frame.width, frame.height) / 2.0 / std::tan(30 * kDegree);
  const double centimetres = kFaceHeight / face.box.value().size();  // for each pixel
  const Point centre = face.box->centre();
  const auto [yaw, pitch, roll] = face.angles.value();
  return {(frame.width / 2.0 - centre.x) * centimetres,
          (frame.height / 2.0 - centre.y) * centimetres,
          focal_length * centimetres,
          yaw,
          pitch,
          roll};
}

OpentrackSender::OpentrackSender(const std::string& address, const PosePacket& signs)
    : signs_(signs) {
  const std::size_t colon = address.rfind(':');
  const std::string port = address.substr(colon + 1);
  std::uint16_t number = 0;
  const char* port_end = port.data() + port.size();
  if (colon == std::string::npos || colon == 0 ||
      std::from_chars(port.data(), port_end, number).ptr != port_end || number == 0) {
    throw UsageError("'{}' is not HOST:PORT, such as 127.0.0.1:4242", address);
  }
  std::string host = address.substr(0, colon);
  const bool is_version_6 = host.starts_with('[') && host.ends_with(']');
  if (is_version_6) host = host.substr(1, host.size() - 2);
  // A name means IPv4, which opentrack always listens on.
  const addrinfo wanted{.ai_family = is_version_6 ? AF_INET6 : AF_INET, .ai_socktype = SOCK_DGRAM};
  addrinfo* found = nullptr;
  if (const int fault = getaddrinfo(host.c_str(), port.c_str(), &wanted, &found); fault != 0) {
    throw Error("cannot find the host {}: {}", host, gai_strerror(fault));
  }
  socket_ = socket(found->ai_family, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  const bool is_connected = connect(socket_, found->ai_addr, found->ai_addrlen) == 0;
  freeaddrinfo(found);
  if (!is_connected) {
    close(socket_);
    throw Error("cannot reach {}", address);
  }
}

OpentrackSender::~OpentrackSender() { close(socket_); }

void OpentrackSender::send(const Detection& face, cv::Size frame) const {
  static_assert(std::endian::native == std::endian::little);
  PosePacket packet = pose_packet(face, frame);
  std::ranges::transform(packet, signs_, packet.begin(), std::multiplies{});
  ::send(socket_, packet.data(), sizeof packet, 0);
}

}  // namespace facedir
