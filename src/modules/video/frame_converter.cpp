#include "modules/video/frame_converter.hpp"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "base/simd.hpp"
#include "media/orientation.hpp"

namespace facedir {
namespace {

bool is_full_range(const AVFrame& frame, const AVPixFmtDescriptor& format) {
  if (frame.color_range != AVCOL_RANGE_UNSPECIFIED) return frame.color_range == AVCOL_RANGE_JPEG;
  return format.nb_components < 3 || std::string_view(format.name).starts_with("yuvj");
}

// From 16-235 to 0-255, rounded, in 16-bit steps: several times as fast as OpenCV's floats.
void expand_range(const cv::Mat& luma, cv::Mat& grey) {
  grey.create(luma.size(), CV_8U);
  for (int row = 0; row < luma.rows; ++row) {
    vectorised_loop(luma.cols, [from = luma.ptr(row), to = grey.ptr(row)](auto x) {
      const uchar above = from[x] > 16 ? from[x] : 16;
      const auto level =
          static_cast<std::uint16_t>((above < 235 ? above : 235) - 13);  // 3 too high
      to[x] = static_cast<uchar>(level - 3 + (level * 10775U >> 16U));
    });
  }
}

// Most formats begin with a plane of luma, which is the grey picture but for its range.
bool luma_to_grey(const AVFrame& frame, cv::Mat& grey) {
  const AVPixFmtDescriptor& format = *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
  const AVComponentDescriptor& luma = format.comp[0];
  const int bytes = (luma.depth + 7) / 8;
  if ((format.flags & ~std::uint64_t{AV_PIX_FMT_FLAG_PLANAR | AV_PIX_FMT_FLAG_ALPHA}) != 0 ||
      bytes > 2 || luma.step != bytes || luma.shift != 0 || frame.linesize[0] < 0) {
    return false;
  }
  const cv::Mat plane(frame.height, frame.width, bytes == 1 ? CV_8U : CV_16U, frame.data[0],
                      frame.linesize[0]);
  const double unit = std::ldexp(1, luma.depth - 8);
  if (is_full_range(frame, format)) {
    plane.convertTo(grey, CV_8U, 255 / (256 * unit - 1));
  } else if (bytes == 1) {
    expand_range(plane, grey);
  } else {
    plane.convertTo(grey, CV_8U, 255 / (219 * unit), -16 * 255 / 219.0);
  }
  return true;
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

// `stored` is left holding memory to use again.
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
    cv::warpAffine(shown.clone(), shown,
                   cv::Matx23d(turn(0, 0), turn(0, 1), shift[0], turn(1, 0), turn(1, 1), shift[1]),
                   shown.size());
  }
}

}  // namespace

void FrameConverter::convert(AVFormatContext& file, AVStream& stream, AVFrame& decoded,
                             bool with_colour, Frame& frame) {
  const AVRational shape = av_guess_sample_aspect_ratio(&file, &stream, &decoded);
  const double pixel_width = shape.num > 0 ? std::clamp(av_q2d(shape), 1 / 8.0, 8.0) : 1;
  const cv::Matx22d turn = display_matrix(stream, decoded);
  const bool has_luma = luma_to_grey(decoded, grey_);
  if (with_colour || !has_luma) {
    to_bgr(decoded, colour_);
    if (!has_luma) cv::cvtColor(colour_, grey_, cv::COLOR_BGR2GRAY);
    if (with_colour) show(colour_, pixel_width, turn, frame.colour);
  }
  show(grey_, pixel_width, turn, frame.pixels);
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
