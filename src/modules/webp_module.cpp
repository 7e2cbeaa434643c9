#include <webp/demux.h>

#include <boost/endian/conversion.hpp>

#include "modules/modules.hpp"

namespace facedir {
namespace {

// A still picture is an animation of one frame.
StoredPicture decode(std::string_view bytes, const ReadOptions& options) {
  const WebPData data{reinterpret_cast<const uchar*>(bytes.data()), bytes.size()};
  const std::unique_ptr<WebPDemuxer, decltype(&WebPDemuxDelete)> file(WebPDemux(&data),
                                                                      WebPDemuxDelete);
  if (!file) throw Error("the WebP picture is damaged or cut off");
  const auto width = static_cast<int>(WebPDemuxGetI(file.get(), WEBP_FF_CANVAS_WIDTH));
  const auto height = static_cast<int>(WebPDemuxGetI(file.get(), WEBP_FF_CANVAS_HEIGHT));
  require_within_limit(width, height);
  StoredPicture picture;
  if (options.header_only) return picture;

  const WebPAnimDecoderOptions settings{.color_mode = MODE_BGRA};
  const std::unique_ptr<WebPAnimDecoder, decltype(&WebPAnimDecoderDelete)> frames(
      WebPAnimDecoderNew(&data, &settings), WebPAnimDecoderDelete);
  uchar* canvas = nullptr;
  int time = 0;
  if (!frames || WebPAnimDecoderGetNext(frames.get(), &canvas, &time) == 0) {
    throw Error("the WebP picture is damaged or cut off");
  }
  picture.pixels = cv::Mat(height, width, CV_8UC4, canvas).clone();
  if (WebPChunkIterator exif; WebPDemuxGetChunk(file.get(), "EXIF", 1, &exif) != 0) {
    picture.exif.assign(exif.chunk.bytes, exif.chunk.bytes + exif.chunk.size);
    WebPDemuxReleaseChunkIterator(&exif);
  }
  picture.length = std::size_t{8} + boost::endian::load_little_u32(data.bytes + 4);
  return picture;
}

}  // namespace

FACEDIR_MODULE PictureModule facedir_module{decode};

}  // namespace facedir
