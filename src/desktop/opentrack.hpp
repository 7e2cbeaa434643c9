#pragma once

#include <array>
#include <opencv2/core/types.hpp>
#include <string>

#include "face/detection.hpp"

namespace facedir {

// The fields of opentrack's "UDP over network" packet, in order.
enum class PoseAxis { x, y, z, yaw, pitch, roll };
constexpr auto names_of(PoseAxis /*tag*/) {
  return std::array{"x", "y", "z", "yaw", "pitch", "roll"};
}
using PosePacket = std::array<double, 6>;

// Centimetres from the camera (to the person's own right, up, and away), then degrees. Distances
// assume a 60° lens and a face 18 cm tall. `face` needs a box and angles.
PosePacket pose_packet(const Detection& face, cv::Size frame);

class OpentrackSender {
 public:
  // `address` is HOST:PORT. Each field is multiplied by its sign.
  OpentrackSender(const std::string& address, const PosePacket& signs);
  OpentrackSender(const OpentrackSender&) = delete;
  OpentrackSender& operator=(const OpentrackSender&) = delete;
  ~OpentrackSender();

  // Nobody need be listening.
  void send(const Detection& face, cv::Size frame) const;

 private:
  int socket_ = -1;
  PosePacket signs_;
};

}  // namespace facedir
