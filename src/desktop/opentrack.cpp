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

PosePacket pose_packet(const Head& head, const Lens& lens) {
  const Eigen::Vector3f place = lens.position_of(head.box);
  const Rotation pose = lens.pose_of(head.pose, head.box);
  const Eigen::Vector3f toward = facing(pose);
  return {place.x(),
          -place.y(),
          place.z(),
          std::atan2(-toward.x(), -toward.z()) / kDegree,
          std::atan2(-toward.y(), std::hypot(toward.x(), toward.z())) / kDegree,
          std::atan2(pose(1, 0), pose(1, 1)) / kDegree};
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

void OpentrackSender::send(const Head& head, const Lens& lens) const {
  static_assert(std::endian::native == std::endian::little);
  PosePacket packet = pose_packet(head, lens);
  std::ranges::transform(packet, signs_, packet.begin(), std::multiplies{});
  ::send(socket_, packet.data(), sizeof packet, 0);
}

}  // namespace facedir
