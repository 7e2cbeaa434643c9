#include "modules/video/frame_converter.hpp"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <utility>

#include "image/image_view.hpp"
#include "media/orientation.hpp"

namespace facedir {
namespace {

bool is_full_range(const AVFrame& frame, const AVPixFmtDescriptor& format) {
  if (frame.color_range != AVCOL_RANGE_UNSPECIFIED) return frame.color_range == AVCOL_RANGE_JPEG;
  return format.nb_components < 3 || std::string_view(format.name).starts_with("yuvj");
}

// Most formats begin with a plane of luma, which is the grey picture but for its range. Empty if
// this one does not.
cv::Mat luma_plane(const AVFrame& frame, const AVPixFmtDescriptor& format) {
  const AVComponentDescriptor& luma = format.comp[0];
  const int bytes = (luma.depth + 7) / 8;
  if ((format.flags & ~std::uint64_t{AV_PIX_FMT_FLAG_PLANAR | AV_PIX_FMT_FLAG_ALPHA}) != 0 ||
      bytes > 2 || luma.step != bytes || luma.shift != 0 || frame.linesize[0] < 0) {
    return {};
  }
  return {frame.height, frame.width, bytes == 1 ? CV_8U : CV_16U, frame.data[0],
          static_cast<std::size_t>(frame.linesize[0])};
}

void luma_to_grey(const cv::Mat& plane, int depth, bool is_full, cv::Mat& grey) {
  const double unit = std::ldexp(1, depth - 8);
  const double black = is_full ? 0 : kLumaBlack * unit;
  const double gain = 255 / ((is_full ? 256 * unit - 1 : kLumaWhite * unit) - black);
  plane.convertTo(grey, CV_8U, gain, -black * gain);
}

// From stored to shown coordinates, without any scale: that counts as the pixels' shape.
cv::Matx22d display_matrix(const AVStream& stream, const AVFrame& frame) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 30, 100)
  const AVPacketSideData* side =
      av_packet_side_data_get(stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data,
                              AV_PKT_DATA_DISPLAYMATRIX);
  const std::uint8_t* data = side != nullptr ? side->data : nullptr;
#else
  const std::uint8_t* data = av_stream_get_side_data(&stream, AV_PKT_DATA_DISPLAYMATRIX, nullptr);
#endif
  if (const auto* own = av_frame_get_side_data(&frame, AV_FRAME_DATA_DISPLAYMATRIX))
    data = own->data;
  if (data == nullptr) return cv::Matx22d::eye();
  const auto* values = reinterpret_cast<const std::int32_t*>(data);
  const cv::Vec2d x = cv::normalize(cv::Vec2d(values[0], values[3]));
  const cv::Vec2d y = cv::normalize(cv::Vec2d(values[1], values[4]));
  const cv::Matx22d matrix(x[0], x[1], y[0], y[1]);
  return std::abs(cv::determinant(matrix)) > 0.1 ? matrix : cv::Matx22d::eye();
}

// `stored` is left holding memory to use again. Its pixels are never written to.
void show(cv::Mat& stored, double pixel_width, const cv::Matx22d& turn, cv::Mat& shown) {
  const int width = std::max(cvRound(stored.cols * pixel_width), 1);
  if (width == stored.cols) {
    std::swap(stored, shown);
  } else {
    cv::resize(stored, shown, {width, stored.rows});
  }
  constexpr double kSquare = 0.9998;  // the cosine of one degree
  if (std::abs(turn(0, 0)) > kSquare) {
    shown = Orientation{false, turn(0, 0) < 0, turn(1, 1) < 0}.apply(shown);
  } else if (std::abs(turn(0, 1)) > kSquare) {
    shown = Orientation{true, turn(0, 1) < 0, turn(1, 0) < 0}.apply(shown);
  } else {
    const cv::Vec2d centre((shown.cols - 1) / 2.0, (shown.rows - 1) / 2.0);
    const cv::Vec2d shift = centre - turn * centre;
    const cv::Mat slanted = std::exchange(shown, {});
    cv::warpAffine(slanted, shown,
                   cv::Matx23d(turn(0, 0), turn(0, 1), shift[0], turn(1, 0), turn(1, 1), shift[1]),
                   slanted.size());
  }
}

}  // namespace

void FrameConverter::convert(AVFormatContext& file, AVStream& stream, AVFrame& decoded,
                             bool with_colour, Frame& frame) {
  const AVRational shape = av_guess_sample_aspect_ratio(&file, &stream, &decoded);
  const double pixel_width = shape.num > 0 ? std::clamp(av_q2d(shape), 1 / 8.0, 8.0) : 1;
  const cv::Matx22d turn = display_matrix(stream, decoded);
  const AVPixFmtDescriptor& format =
      *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(decoded.format));
  const bool is_full = is_full_range(decoded, format);
  cv::Mat luma = luma_plane(decoded, format);
  if (std::exchange(frame.luma_owner, nullptr)) frame.pixels.release();  // not ours to write to
  if (with_colour || luma.empty()) to_bgr(decoded, colour_);
  if (luma.empty()) {
    cv::cvtColor(colour_, grey_, cv::COLOR_BGR2GRAY);
  } else if (luma.depth() != CV_8U || is_full) {
    luma_to_grey(luma, format.comp[0].depth, is_full, grey_);
  } else {  // the usual kind is not copied, since tracking reads little of a frame
    frame.luma_owner = own(av_frame_clone(&decoded));
  }
  show(frame.luma_owner ? luma : grey_, pixel_width, turn, frame.pixels);
  if (with_colour) show(colour_, pixel_width, turn, frame.colour);
}

void FrameConverter::to_bgr(const AVFrame& decoded, cv::Mat& colour) {
  const auto format = static_cast<AVPixelFormat>(decoded.format);
  const int width = decoded.width;
  const int height = decoded.height;
  scaler_.reset(sws_getCachedContext(scaler_.release(), width, height, format, width, height,
                                     AV_PIX_FMT_BGR24, SWS_BILINEAR, nullptr, nullptr, nullptr));
  if (!scaler_)
    throw Error("FFmpeg cannot convert its pixel format, {}", av_get_pix_fmt_name(format));
  constexpr int kOne = 1 << 16;
  const int* weights = sws_getCoefficients(decoded.colorspace);
  sws_setColorspaceDetails(scaler_.get(), weights,
                           static_cast<int>(is_full_range(decoded, *av_pix_fmt_desc_get(format))),
                           weights, 1, 0, kOne, kOne);
  // Its vector code writes whole blocks of pixels, so the rows need room at their ends.
  if (colour.size() != cv::Size(width, height) || !colour.isSubmatrix()) {
    colour = cv::Mat(height, FFALIGN(width + 1, 64), CV_8UC3).colRange(0, width);
  }
  const std::array<std::uint8_t*, 4> planes{colour.data};
  const std::array<int, 4> strides{static_cast<int>(colour.step[0])};
  checked(sws_scale(scaler_.get(), decoded.data, decoded.linesize, 0, height, planes.data(),
                    strides.data()));
}

}  // namespace facedir
