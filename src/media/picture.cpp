#include "media/picture.hpp"

#include <algorithm>
#include <boost/interprocess/file_mapping.hpp>
#include <boost/interprocess/mapped_region.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <set>
#include <vector>

#include "base/error.hpp"
#include "media/file_checks.hpp"
#include "media/heif.hpp"
#include "media/netpbm.hpp"

namespace facedir {
namespace {

Picture decode_with_opencv(std::string_view bytes, const ReadOptions& options) {
  const cv::Size size = check_picture_file(bytes);
  int flags = cv::IMREAD_ANYCOLOR | cv::IMREAD_ANYDEPTH;
  int reduction = 1;
  if (is_jpeg(bytes)) {  // its decoder skips the colour planes and fine detail if told to
    const int long_side = std::max(size.width, size.height);
    while (options.enough_pixels > 0 && reduction < 8 &&
           long_side / (2 * reduction) >= options.enough_pixels) {
      reduction *= 2;
    }
    flags = (options.colour ? cv::IMREAD_COLOR : cv::IMREAD_GRAYSCALE) |
            (reduction > 1 ? cv::IMREAD_REDUCED_GRAYSCALE_2 * reduction / 2 : 0);
  }
  const cv::Mat pixels = cv::imdecode(
      {reinterpret_cast<const uchar*>(bytes.data()), static_cast<int>(bytes.size())}, flags);
  if (pixels.empty()) {
    throw Error("{}", size.empty() ? "it is not a picture in a format that facedir reads (JPEG, "
                                     "PNG, WebP, TIFF, BMP, HEIC, PGM)"
                                   : "the picture is damaged or cut off");
  }
  require_within_limit(pixels.cols, pixels.rows);
  return {pixels, static_cast<float>(reduction)};
}

// Through a mapping, so that a picture past the limit is refused without being read.
void check_in_place(const Path& path) try {
  namespace mapping = boost::interprocess;
  const mapping::file_mapping file(path.c_str(), mapping::read_only);
  const mapping::mapped_region region(file, mapping::read_only);
  const std::string_view bytes(static_cast<const char*>(region.get_address()), region.get_size());
  if (is_netpbm(bytes)) return check_netpbm_size(bytes);
  check_picture_file(bytes);
} catch (const std::exception& failure) {
  throw Error("cannot read {}: {}", path.string(), failure.what());
}

}  // namespace

std::string read_picture_file(const Path& path) {
  std::error_code missing;
  const bool has_size = is_regular_file(path, missing);
  constexpr std::uintmax_t kLargeFile = 64U << 20U;
  const std::uintmax_t size = has_size ? file_size(path) : 0;
  if (size > kLargeFile && size >> 20U <= kMaxPictureMegabytes) check_in_place(path);
  return read_file(path, has_size ? kMaxPictureMegabytes : kMaxPipedMegabytes);
}

Picture decode_picture(std::string_view bytes, const Path& name, const ReadOptions& options) {
  Picture picture;
  try {
    if (bytes.empty()) throw Error("the file is empty");
    if (is_netpbm(bytes)) {
      picture.pixels = decode_netpbm(bytes);
    } else if (is_heif(bytes)) {
      picture.pixels = decode_heif(bytes);
    } else {
      picture = decode_with_opencv(bytes, options);
    }
    cv::Mat& pixels = picture.pixels;
    pixels = options.colour ? to_eight_bits(pixels) : to_grey(pixels);
    if (options.colour && pixels.channels() == 1) cv::cvtColor(pixels, pixels, cv::COLOR_GRAY2BGR);
  } catch (const cv::Exception& failure) {
    throw Error("cannot read {}: decoding failed: {}", name.string(), failure.err);
  } catch (const std::exception& failure) {
    throw Error("cannot read {}: {}", name.string(), failure.what());
  }
  return picture;
}

Picture read_picture(const Path& path, const ReadOptions& options) {
  return decode_picture(read_picture_file(path), path, options);
}

cv::Mat to_grey(const cv::Mat& pixels) {
  cv::Mat result = to_eight_bits(pixels);
  if (result.channels() > 1) cv::cvtColor(result, result, cv::COLOR_BGR2GRAY);
  return result;
}

std::string encode_picture(const cv::Mat& pixels, const std::string& extension) {
  std::vector<uchar> bytes;
  if (!cv::imencode(extension, pixels, bytes)) throw Error("cannot encode a {} file", extension);
  return {bytes.begin(), bytes.end()};
}

bool is_picture_file(const Path& path) {
  static const std::set<std::string> kExtensions{
      ".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".webp", ".tif", ".tiff", ".bmp", ".heic", ".heif",
      ".hif", ".pgm",  ".ppm", ".pnm",  ".pbm", ".jp2",  ".gif", ".avif", ".jxl", ".psd",  ".svg",
      ".ico", ".tga",  ".xcf", ".dng",  ".cr2", ".cr3",  ".nef", ".arw",  ".orf", ".raf",  ".rw2"};
  return kExtensions.contains(lower_extension(path)) || cv::haveImageReader(path.string());
}

}  // namespace facedir
