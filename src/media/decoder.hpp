#pragma once

#include <cstdint>
#include <opencv2/core/mat.hpp>
#include <string>
#include <string_view>

#include "base/error.hpp"
#include "image/image_view.hpp"

// What the decoders of all picture formats have in common. They throw an Error with the cause.

namespace facedir {

struct ReadOptions {
  int enough_pixels = 0;     // if set, a JPEG may be decoded smaller, down to this long side
  bool colour = false;       // BGR instead of grey
  bool header_only = false;  // check the size, and give no pixels
};

// A picture as its file has it.
struct StoredPicture {
  cv::Mat pixels;  // of any depth: grey or BGR, with or without alpha
  bool is_premultiplied = false;
  std::string exif;     // if any, for the orientation
  int orientation = 1;  // the tag's value, from a format that has it outside EXIF
  int reduction = 1;
  std::size_t length = std::string_view::npos;  // bytes, where the format tells
  int companions = 0;  // pictures that follow and belong to it, such as a gain map
};

using PictureDecoder = StoredPicture (*)(std::string_view bytes, const ReadOptions& options);

[[noreturn]] inline void refuse_raw() {
  throw Error("it is a camera RAW file; develop it to a JPEG or TIFF first");
}

StoredPicture decode_jpeg(std::string_view bytes, const ReadOptions& options);
StoredPicture decode_png(std::string_view bytes, const ReadOptions& options);

// PGM and its colour twin PPM, ASCII or binary, with each sample scaled by 255 / maxval. OpenCV
// ignores the maxval of binary files, which would load one CMU face twice as bright at one scale as
// at another.
StoredPicture decode_netpbm(std::string_view bytes, const ReadOptions& options);

}  // namespace facedir
