#pragma once

#include <cstdint>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <string>

namespace facedir {

struct CameraMode {
  cv::Size size;  // empty and 0 leave the choice to the camera
  double rate = 0;
  bool mjpg = false;
};

struct Moment {
  std::int64_t frame = 0;
  double time = 0;  // seconds
};

// As a player would show it: upright, with square pixels.
struct Frame {
  cv::Mat pixels;  // to find faces in: grey where that is cheaper, or BGR
  cv::Mat colour;  // BGR, if it was asked for
  Moment moment;
  // Set if `pixels` are video's luma: keeps the decoder's buffer, which they may be a view of.
  std::shared_ptr<const void> luma_owner;
};

// Frames from a file, a pipe, a camera or a stream.
class Capture {
 public:
  struct Info {
    bool is_live = false;     // frames come whether they are read or not
    std::string mode;         // "640x480, 30 frames/s, MJPG"
    double rate = 25;         // frames a second, nominal
    std::int64_t frames = 0;  // an estimate; 0 if unknown
  };

  struct Step {
    enum class Kind { frame, damage, end };

    Kind kind = Kind::end;
    double time = 0;      // a frame's, in seconds from the start; it always rises
    double duration = 0;  // as far as it is known before the next frame
  };

  virtual ~Capture() = default;
  virtual Info info() = 0;

  // Moves to the next frame, or past something that could not be decoded. Throws if reading fails.
  virtual Step advance() = 0;

  // That frame's pixels, into the memory that `frame` holds if it fits.
  virtual void retrieve(Frame& frame, bool with_colour) = 0;
};

// Every file that facedir draws into carries this comment, by which it knows its own.
constexpr const char* kAnnotationMark = "annotated by facedir";

// Its calls throw an Error with the cause.
class Recorder {
 public:
  virtual ~Recorder() = default;

  // BGR, of the recorder's size. Times are in seconds, and rise.
  virtual void add(const cv::Mat& frame, double time) = 0;

  // The last frame lasts until `end`. Sound after that is kept only if `is_complete`.
  virtual void finish(double end, bool is_complete) = 0;
};

}  // namespace facedir
