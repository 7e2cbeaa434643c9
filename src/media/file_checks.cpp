#include "media/file_checks.hpp"

#include <algorithm>
#include <cstdlib>
#include <opencv2/core.hpp>

#include "base/error.hpp"
#include "media/picture.hpp"

namespace facedir {
namespace {

[[noreturn]] void cut_off() { throw Error("the file is cut off"); }

struct Fields {
  std::string_view bytes;
  bool big_endian;

  std::int64_t at(std::size_t offset, std::size_t length) const {
    if (offset + length > bytes.size()) cut_off();
    std::int64_t value = 0;
    for (std::size_t i = 0; i < length; ++i) {
      value = value * 256 + static_cast<uchar>(bytes[offset + (big_endian ? i : length - 1 - i)]);
    }
    return value;
  }
};

// Walks the markers to the end-of-image one. Looking for that at the file's end would not do:
// phones append videos there, and a thumbnail has its own.
cv::Size2l jpeg_size(std::string_view bytes) {
  const Fields fields{bytes, true};
  cv::Size2l size;
  for (std::size_t at = 2; (at = bytes.find('\xff', at)) != std::string_view::npos;) {
    const auto marker = fields.at(at + 1, 1);
    if (marker == 0xd9) return size;
    const bool has_length = marker >= 0xc0 && marker != 0xff && (marker < 0xd0 || marker > 0xd8);
    if (size.empty() && marker >= 0xc0 && marker <= 0xcb && marker != 0xc4 && marker != 0xc8) {
      size = {fields.at(at + 7, 2), fields.at(at + 5, 2)};
      require_within_limit(size.width, size.height);
    }
    at += has_length ? 2 + fields.at(at + 2, 2) : 1;
  }
  cut_off();
}

cv::Size2l png_size(std::string_view bytes) {
  const Fields fields{bytes, true};
  require_within_limit(fields.at(16, 4), fields.at(20, 4));
  if (bytes.rfind("IEND") == std::string_view::npos) cut_off();
  return {fields.at(16, 4), fields.at(20, 4)};
}

cv::Size2l bmp_size(const Fields& fields) {
  if (fields.at(14, 4) == 12) return {fields.at(18, 2), fields.at(20, 2)};
  const std::int64_t height = static_cast<std::int32_t>(fields.at(22, 4));  // < 0: top row first
  return {fields.at(18, 4), std::abs(height)};
}

cv::Size2l webp_size(const Fields& fields) {
  constexpr int kSide = 1 << 14;
  fields.at(fields.at(4, 4) + 7, 1);  // the last byte that the header promises
  switch (fields.at(15, 1)) {
    case 'X':
      return {fields.at(24, 3) + 1, fields.at(27, 3) + 1};
    case 'L':
      return {fields.at(21, 4) % kSide + 1, fields.at(21, 4) / kSide % kSide + 1};
    default:
      return {fields.at(26, 2) % kSide, fields.at(28, 2) % kSide};
  }
}

cv::Size2l tiff_size(const Fields& fields) {
  cv::Size2l size;
  const auto table = fields.at(4, 4);
  for (std::int64_t index = 0; index < fields.at(table, 2); ++index) {
    const auto entry = table + 2 + 12 * index;
    const auto value = fields.at(entry + 8, fields.at(entry + 2, 2) == 3 ? 2 : 4);
    if (fields.at(entry, 2) == 256) size.width = value;
    if (fields.at(entry, 2) == 257) size.height = value;
  }
  return size;
}

}  // namespace

void require_within_limit(std::int64_t width, std::int64_t height) {
  if (static_cast<double>(width) * static_cast<double>(height) > kMaxMegapixels * 1e6) {
    throw Error("{}x{} pixels is more than the limit of {} megapixels", width, height,
                kMaxMegapixels);
  }
}

cv::Size check_picture_file(std::string_view bytes) {
  using namespace std::string_view_literals;
  cv::Size2l size;
  if (is_jpeg(bytes)) size = jpeg_size(bytes);
  if (bytes.starts_with("\x89PNG")) size = png_size(bytes);
  if (bytes.starts_with("BM") && bytes.find("\0\0"sv, 16) == 16) size = bmp_size({bytes, false});
  if (bytes.starts_with("RIFF") && bytes.find("WEBP", 8) == 8) size = webp_size({bytes, false});
  if (bytes.starts_with("II*\0"sv)) size = tiff_size({bytes, false});
  if (bytes.starts_with("MM\0*"sv)) size = tiff_size({bytes, true});
  require_within_limit(size.width, size.height);
  return size;
}

cv::Mat to_eight_bits(const cv::Mat& pixels) {
  if (pixels.empty() || pixels.dims != 2 || pixels.channels() == 2 || pixels.channels() > 4) {
    throw Error("a picture must have pixels, in 1, 3 or 4 channels");
  }
  if (pixels.depth() == CV_8U) return pixels;
  double white = 1;
  if (pixels.depth() == CV_16F || pixels.depth() == CV_32F || pixels.depth() == CV_64F) {
    const double mean =
        cv::norm(pixels, cv::NORM_L1) / static_cast<double>(pixels.total()) / pixels.channels();
    if (mean > 1.001) throw Error("floats must run from 0 to 1, and their mean is {:.3g}", mean);
  } else {
    const double brightest = cv::norm(pixels, cv::NORM_INF);
    for (white = 255; white < brightest;) white = white * 4 + 3;
  }
  cv::Mat result;
  pixels.convertTo(result, CV_8U, 255 / white);
  return result;
}

}  // namespace facedir
