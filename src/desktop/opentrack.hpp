#pragma once

#include <array>
#include <string>

#include "live/head.hpp"
#include "live/lens.hpp"

namespace facedir {

// The fields of opentrack's "UDP over network" packet, in order.
enum class PoseAxis { x, y, z, yaw, pitch, roll };
constexpr auto names_of(PoseAxis /*tag*/) {
  return std::array{"x", "y", "z", "yaw", "pitch", "roll"};
}
using PosePacket = std::array<double, 6>;

// In the conventions of opentrack's own camera tracker: centimetres from the camera (to the
// person's own left, up, and away), then degrees about the camera's axes (right, up, and to the
// left shoulder), turned in that order.
PosePacket pose_packet(const Head& head, const Lens& lens);

class OpentrackSender {
 public:
  // `address` is HOST:PORT. Each field is multiplied by its sign.
  OpentrackSender(const std::string& address, const PosePacket& signs);
  OpentrackSender(const OpentrackSender&) = delete;
  OpentrackSender& operator=(const OpentrackSender&) = delete;
  ~OpentrackSender();

  // Nobody need be listening.
  void send(const Head& head, const Lens& lens) const;

 private:
  int socket_ = -1;
  PosePacket signs_;
};

}  // namespace facedir
