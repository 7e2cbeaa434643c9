#include "image/resample.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "nn/lanes.hpp"

namespace facedir {
namespace {

// Along one axis: which source pixels each result pixel covers, and by how much.
struct Coverage {
  int taps = 0;  // for each result pixel
  std::vector<int> first;
  std::vector<float> weights;

  void plan(double start, double length, int source_size, int result_size, double gain) {
    const double step = length / result_size;
    const double width = std::max(step, 1.0);
    taps = std::min(static_cast<int>(std::ceil(width)) + 1, source_size);
    first.resize(result_size);
    weights.resize(static_cast<std::size_t>(result_size) * taps);
    float* weight = weights.data();
    for (int index = 0; index < result_size; ++index) {
      const double centre = start + (index + 0.5) * step;
      double low = centre - width / 2;
      if (step < 1 && centre > 0 && centre < source_size) {  // enlarging must not darken the rim
        low = std::clamp(low, 0.0, source_size - 1.0);
      }
      first[index] = static_cast<int>(std::clamp<double>(low, 0, source_size - taps));
      for (int pixel = first[index]; pixel < first[index] + taps; ++pixel) {
        const double overlap = std::min(low + width, pixel + 1.0) - std::max<double>(low, pixel);
        *weight++ = static_cast<float>(std::max(overlap, 0.0) * (gain / width));
      }
    }
  }
};

using Square = Eigen::Matrix<float, kLanes, kLanes, Eigen::RowMajor>;

// BT.601 luma in 15-bit fixed point, exactly as OpenCV computes it.
template <int kChannels, int kRed>
void make_grey(const std::uint8_t* pixels, int width, std::uint8_t* __restrict grey) {
  for (int x = 0; x < width; ++x, pixels += kChannels) {
    grey[x] = (9798 * pixels[kRed] + 19235 * pixels[1] + 3735 * pixels[2 - kRed] + (1 << 14)) >> 15;
  }
}

// A part of one row as grey. It lasts until the next call.
const std::uint8_t* grey_line(const ImageView& picture, int y, int left, int width) {
  const std::uint8_t* pixels = picture.row(y) + std::ptrdiff_t{left} * channels_of(picture.format);
  if (picture.format == PixelFormat::grey) return pixels;
  thread_local std::vector<std::uint8_t> grey;
  grey.resize(width);
  if (picture.format == PixelFormat::rgb) make_grey<3, 0>(pixels, width, grey.data());
  if (picture.format == PixelFormat::bgr) make_grey<3, 2>(pixels, width, grey.data());
  if (picture.format == PixelFormat::rgba) make_grey<4, 0>(pixels, width, grey.data());
  if (picture.format == PixelFormat::bgra) make_grey<4, 2>(pixels, width, grey.data());
  return grey.data();
}

const float* grey_line(const Matrix& picture, int y, int left, int /*width*/) {
  return &picture(y, left);
}

template <typename Source>
void blend_lines(const Source& picture, const Coverage& down, int row, int left, int width,
                 float* __restrict line) {
  std::fill_n(line, width, 0.0F);
  for (int tap = 0; tap < down.taps; ++tap) {
    const float weight = down.weights[row * down.taps + tap];
    if (weight == 0) continue;
    const auto* source = grey_line(picture, down.first[row] + tap, left, width);
    for (int x = 0; x < width; ++x) line[x] += weight * static_cast<float>(source[x]);
  }
}

// Eight result rows at a time: blend source lines, then turn the band on its side so that blending
// along the lines is vector work too.
template <typename Source>
void resample_from(const Source& picture, int source_width, int source_height, double gain,
                   Box region, Eigen::Ref<Matrix>& result) {
  thread_local Coverage down;
  thread_local Coverage across;
  thread_local std::vector<float> band;
  thread_local std::vector<Square> turned;
  const int rows = static_cast<int>(result.rows());
  const int columns = static_cast<int>(result.cols());
  down.plan(region.y, region.height, source_height, rows, gain);
  across.plan(region.x, region.width, source_width, columns, 1);
  const int left = across.first.front();
  const int width = across.first.back() + across.taps - left;
  const int stride = padded(width);
  band.resize(static_cast<std::size_t>(kLanes) * stride);
  turned.resize(stride / kLanes);

  for (int top = 0; top < rows; top += kLanes) {
    const int lines = std::min(kLanes, rows - top);
    for (int y = 0; y < lines; ++y) {
      blend_lines(picture, down, top + y, left, width, &band[y * stride]);
    }
    for (int x = 0; x < stride; x += kLanes) {
      Square& square = turned[x / kLanes];
      for (int y = 0; y < kLanes; ++y) store(&square(y, 0), load(&band[y * stride + x]));
      square.transposeInPlace();
    }
    for (int start = 0; start < columns; start += kLanes) {
      const int count = std::min(kLanes, columns - start);
      Square square = Square::Zero();
      for (int x = 0; x < count; ++x) {
        const float* source = turned[0].data() + (across.first[start + x] - left) * kLanes;
        const float* weights = &across.weights[(start + x) * across.taps];
        Lanes sum{};
        for (int tap = 0; tap < across.taps; ++tap) {
          sum += weights[tap] * load(source + tap * kLanes);
        }
        store(&square(x, 0), sum);
      }
      square.transposeInPlace();
      if (count == kLanes) {
        for (int y = 0; y < lines; ++y) store(&result(top + y, start), load(&square(y, 0)));
      } else {
        result.block(top, start, lines, count) = square.topLeftCorner(lines, count);
      }
    }
  }
}

}  // namespace

void resample(const ImageView& picture, Box region, Eigen::Ref<Matrix> result) {
  resample_from(picture, picture.width, picture.height, 1 / 255.0, region, result);
}

void resample(const Matrix& picture, Box region, Eigen::Ref<Matrix> result) {
  resample_from(picture, static_cast<int>(picture.cols()), static_cast<int>(picture.rows()), 1,
                region, result);
}

}  // namespace facedir
