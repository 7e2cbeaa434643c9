#pragma once

#include <opencv2/core/mat.hpp>
#include <string>
#include <string_view>

#include "media/decoder.hpp"
#include "media/opencv_bridge.hpp"
#include "media/picture_formats.hpp"
#include "media/pixels.hpp"
#include "system/input_stream.hpp"

namespace facedir {

constexpr int kMaxPictureMegabytes = 1024;
constexpr int kMaxPipedMegabytes = 200;  // a pipe must be held in memory to be measured

// An upright 8-bit picture, with what is transparent as on white.
struct Picture {
  cv::Mat pixels;
  float reduction = 1;  // pixels of the file for each of `pixels`, along one side
};

// The bytes of a picture file; `-` is standard input.
std::string read_picture_file(InputStream& file);
std::string read_picture_file(const Path& path);

// The format comes from the bytes, and `name` is for messages. Throws if the picture is empty, cut
// off, damaged, too large or in a format that cannot be read rightly.
Picture decode_picture(std::string_view bytes, const Path& name, const ReadOptions& options = {});

// Likewise for the first of several pictures that follow each other, as from `cat`. Leaves `bytes`
// at the next one, or empty.
Picture take_picture(std::string_view& bytes, const Path& name, const ReadOptions& options = {});

Picture read_picture(const Path& path, const ReadOptions& options = {});

// The bytes of a file in the format that `extension` (".png") names. `quality` is a JPEG's.
std::string encode_picture(const cv::Mat& pixels, const std::string& extension, int quality = 95);

}  // namespace facedir
