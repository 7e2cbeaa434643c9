#include <chrono>
#include <opencv2/videoio.hpp>
#include <thread>

#include "modules/modules.hpp"

namespace facedir {
namespace {

class Camera : public Capture {
 public:
  Camera(const std::string& device, CameraMode mode) : device_(device) {
    if (!capture_.open(device, cv::CAP_V4L2)) throw Error("it is busy, or not a camera");
    if (mode.mjpg) capture_.set(cv::CAP_PROP_FOURCC, cv::VideoWriter::fourcc('M', 'J', 'P', 'G'));
    if (!mode.size.empty()) {
      capture_.set(cv::CAP_PROP_FRAME_WIDTH, mode.size.width);
      capture_.set(cv::CAP_PROP_FRAME_HEIGHT, mode.size.height);
    }
    if (mode.rate > 0) capture_.set(cv::CAP_PROP_FPS, mode.rate);
  }

  Info info() override {
    const double rate = capture_.get(cv::CAP_PROP_FPS);
    const auto code =
        static_cast<std::uint32_t>(static_cast<std::int64_t>(capture_.get(cv::CAP_PROP_FOURCC)));
    return {true,
            fmt::format("{}x{}, {:g} frames/s, {}", capture_.get(cv::CAP_PROP_FRAME_WIDTH),
                        capture_.get(cv::CAP_PROP_FRAME_HEIGHT), rate,
                        std::string_view(reinterpret_cast<const char*>(&code), sizeof code)),
            rate > 0.01 && rate <= 1000 ? rate : 25};
  }

  // OpenCV fails alike for one bad frame and for a camera that is gone, whose device goes with it.
  Step advance() override {
    if (capture_.grab()) return {Step::Kind::frame};
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    return {exists(device_) ? Step::Kind::damage : Step::Kind::end};
  }

  void retrieve(Frame& frame, bool /*with_colour*/) override {
    capture_.retrieve(frame.pixels);
    frame.colour = frame.pixels;
  }

 private:
  Path device_;
  cv::VideoCapture capture_;
};

}  // namespace

FACEDIR_MODULE CameraModule facedir_module{
    [](const std::string& device, CameraMode mode) -> std::unique_ptr<Capture> {
      return std::make_unique<Camera>(device, mode);
    }};

}  // namespace facedir
