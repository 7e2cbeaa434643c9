#include <boost/endian/conversion.hpp>
#include <cstdlib>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "modules/modules.hpp"

namespace facedir {
namespace {

// OpenCV cannot read a header alone. Returns the file's stated length.
std::size_t check_bmp(std::string_view bytes) {
  using namespace boost::endian;
  if (bytes.size() < 26) throw Error("the file is cut off");
  const auto* header = reinterpret_cast<const uchar*>(bytes.data());
  if (load_little_u32(header + 14) == 12) {
    require_within_limit(load_little_u16(header + 18), load_little_u16(header + 20));
  } else {  // a negative height puts the top row first
    require_within_limit(load_little_u32(header + 18), std::llabs(load_little_s32(header + 22)));
  }
  return std::max<std::size_t>(load_little_u32(header + 2), 26);
}

StoredPicture decode(std::string_view bytes, const ReadOptions& options) {
  StoredPicture picture;
  const bool is_bmp = bytes.starts_with("BM") && bytes.find(std::string(2, '\0'), 16) == 16;
  if (is_bmp) picture.length = check_bmp(bytes);
  if (options.header_only) return picture;
  cv::Mat& pixels = picture.pixels;
  pixels =
      cv::imdecode({reinterpret_cast<const uchar*>(bytes.data()), static_cast<int>(bytes.size())},
                   cv::IMREAD_UNCHANGED);
  if (pixels.empty() && is_bmp) throw Error("the picture is damaged or cut off");
  if (pixels.empty()) {
    throw Error(
        "it is {}not a picture in a format that facedir reads (JPEG, PNG, WebP, TIFF, BMP, HEIC, "
        "PGM)",
        bytes.starts_with("GIF8") ? "a GIF, and " : "");
  }
  require_within_limit(pixels.cols, pixels.rows);
  // Many programs fill a BMP's fourth byte with zeros, and mean nothing by it.
  if (is_bmp && pixels.channels() == 4 && cv::sum(pixels)[3] == 0) {
    cv::cvtColor(pixels, pixels, cv::COLOR_BGRA2BGR);
  }
  return picture;
}

std::string encode(const cv::Mat& pixels, const std::string& extension, int quality) {
  std::vector<uchar> bytes;
  if (!cv::imencode(extension, pixels, bytes, {cv::IMWRITE_JPEG_QUALITY, quality}))
    throw Error("cannot encode a {} file", extension);
  return {bytes.begin(), bytes.end()};
}

}  // namespace

FACEDIR_MODULE PictureModule facedir_module{decode, encode};

}  // namespace facedir
