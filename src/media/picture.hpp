#pragma once

#include <opencv2/core/mat.hpp>
#include <string>
#include <string_view>

#include "media/opencv_bridge.hpp"
#include "system/files.hpp"

namespace facedir {

constexpr int kMaxMegapixels = 250;
constexpr int kMaxPictureMegabytes = 1024;
constexpr int kMaxPipedMegabytes = 200;  // a pipe must be held in memory to be measured

struct ReadOptions {
  int enough_pixels = 0;  // if set, a JPEG may be decoded smaller, down to this long side
  bool colour = false;    // BGR instead of grey
};

// An upright 8-bit picture.
struct Picture {
  cv::Mat pixels;
  float reduction = 1;  // pixels of the file for each of `pixels`, along one side
};

// The bytes of a picture file; `-` is standard input.
std::string read_picture_file(const Path& path);

// The format comes from the bytes, and `name` is only for messages. Throws if the picture is
// empty, cut off, too large or in an unknown format.
Picture decode_picture(std::string_view bytes, const Path& name, const ReadOptions& options = {});

Picture read_picture(const Path& path, const ReadOptions& options = {});

// Grey, BGR or BGRA pixels of any depth as 8-bit grey. Floats are taken to run from 0 to 1.
cv::Mat to_grey(const cv::Mat& pixels);

// The bytes of a file in the format that `extension` (".png") names.
std::string encode_picture(const cv::Mat& pixels, const std::string& extension);

// By its extension or, failing that, its first bytes. Includes formats that cannot be decoded, so
// that they are reported and not passed over.
bool is_picture_file(const Path& path);

}  // namespace facedir
