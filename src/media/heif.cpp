#include "media/heif.hpp"

#include <libheif/heif_cxx.h>

#include <opencv2/imgproc.hpp>

#include "base/error.hpp"
#include "media/file_checks.hpp"

namespace facedir {

bool is_heif(std::string_view bytes) {
  constexpr int kBrandEnd = 12;
  return bytes.size() >= kBrandEnd && bytes.substr(4, 4) == "ftyp" &&
         heif_check_filetype(reinterpret_cast<const uchar*>(bytes.data()), kBrandEnd) !=
             heif_filetype_no;
}

cv::Mat decode_heif(std::string_view bytes) try {
  heif::Context context;
  context.read_from_memory_without_copy(bytes.data(), bytes.size());
  heif::ImageHandle handle = context.get_primary_image_handle();
  require_within_limit(handle.get_width(), handle.get_height());
  heif::Image image = handle.decode_image(heif_colorspace_RGB, heif_chroma_interleaved_RGB);
  constexpr heif_channel kChannel = heif_channel_interleaved;
  int stride = 0;
  uchar* data = image.get_plane(kChannel, &stride);
  const cv::Mat rgb(image.get_height(kChannel), image.get_width(kChannel), CV_8UC3, data, stride);
  cv::Mat pixels;
  cv::cvtColor(rgb, pixels, cv::COLOR_RGB2BGR);
  return pixels;
} catch (const heif::Error& failure) {
  throw Error("the HEIC picture is damaged, cut off or of an unknown kind: {}",
              failure.get_message());
}

}  // namespace facedir
