#include "image/resample.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "base/simd.hpp"
#include "image/luma.hpp"

namespace facedir {
namespace {

// Along one axis: which source pixels each result pixel covers, and by how much.
struct Coverage {
  int taps = 0;  // for each result pixel
  std::vector<int> first;
  std::vector<float> weights;

  const Coverage& plan(double start, double length, int source_size, int result_size, double gain) {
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
    return *this;
  }
};

// Columns of a picture from `left` on, a line at a time, as grey.
class GreyLines {
 public:
  GreyLines(const ImageView& picture, int left, int width)
      : picture_(picture),
        left_(left),
        // Whole vectors are quicker than a ragged end.
        width_(std::min((width + 63) / 64 * 64, picture.width - left)),
        grey_(picture.format == PixelFormat::grey ? 0 : 2 * width_) {}

  // Neighbouring result rows share lines, so the last two are kept.
  [[gnu::noinline]] const std::uint8_t* line(int y) {
    const PixelFormat format = picture_.format;
    const std::uint8_t* pixels = picture_.row(y) + std::ptrdiff_t{left_} * channels_of(format);
    if (format == PixelFormat::grey) return pixels;
    std::uint8_t* grey = grey_.data() + y % 2 * width_;
    if (std::exchange(kept_.at(y % 2), y) == y) return grey;
    make_grey(pixels, format, width_, grey);
    return grey;
  }
  int width() const { return width_; }

 private:
  ImageView picture_;
  int left_;
  int width_;
  std::vector<std::uint8_t> grey_;
  std::array<int, 2> kept_{-1, -1};
};

class FloatLines {
 public:
  FloatLines(const Matrix& picture, int left, int width)
      : picture_(picture), left_(left), width_(width) {}

  const float* line(int y) const { return &picture_(y, left_); }
  int width() const { return width_; }

 private:
  const Matrix& picture_;
  int left_;
  int width_;
};

// Interleaving the first half of a square's rows with the second, log2(side) times, transposes it.
template <typename Floats, std::size_t... kLane>
FACEDIR_INLINE void transpose(Floats* square, std::index_sequence<kLane...> /*lanes*/) {
  constexpr int kSide = sizeof...(kLane);
#pragma GCC unroll 4
  for (int round = 1; round < kSide; round *= 2) {
    Floats mixed[kSide];
#pragma GCC unroll 8
    for (int row = 0; row < kSide / 2; ++row) {
      const Floats upper = square[row];
      const Floats lower = square[row + kSide / 2];
      mixed[2 * row] = __builtin_shufflevector(upper, lower, kLane / 2 + kLane % 2 * kSide...);
      mixed[2 * row + 1] =
          __builtin_shufflevector(upper, lower, (kSide + kLane) / 2 + kLane % 2 * kSide...);
    }
#pragma GCC unroll 16
    for (int row = 0; row < kSide; ++row) square[row] = mixed[row];
  }
}

// Copies `count` squares, each transposed. Steps lead from row to row and from square to square.
struct Squares {
  float* data;
  std::ptrdiff_t row_step;
  std::ptrdiff_t square_step;
};
template <typename Isa>
FACEDIR_INLINE void transpose_squares(Squares from, Squares to, int count) {
  for (; count > 0; --count, from.data += from.square_step, to.data += to.square_step) {
    typename Isa::Floats square[Isa::kLanes];
#pragma GCC unroll 16
    for (int row = 0; row < Isa::kLanes; ++row) {
      square[row] = load<typename Isa::Floats>(from.data + row * from.row_step);
    }
    transpose(square, std::make_index_sequence<Isa::kLanes>());
#pragma GCC unroll 16
    for (int row = 0; row < Isa::kLanes; ++row) store(to.data + row * to.row_step, square[row]);
  }
}

template <typename Lines>
FACEDIR_INLINE void blend_lines(Lines& lines, const Coverage& down, int row, float* result) {
  const float* weights = &down.weights[row * down.taps];
  // Two lines to a pass. The last tap is often empty.
  const int taps = down.taps - static_cast<int>(down.taps > 1 && weights[down.taps - 1] == 0);
  for (int tap = 0; tap < taps; tap += 2) {
    const bool has_pair = tap + 1 < taps;
    const auto* upper = lines.line(down.first[row] + tap);
    const auto* lower = has_pair ? lines.line(down.first[row] + tap + 1) : upper;
    const float first = weights[tap];
    const float second = has_pair ? weights[tap + 1] : 0;
    const float kept = tap > 0 ? 1 : 0;
    each_index(lines.width(), [=](auto x) {
      result[x] = kept * result[x] + first * static_cast<float>(upper[x]) +
                  second * static_cast<float>(lower[x]);
    });
  }
}

// A vector's worth of result rows at a time: blend source lines, then turn the band on its side so
// that blending along the lines is vector work too.
template <typename Lines, typename Source>
void resample_from(const Source& picture, int source_width, int source_height, double gain,
                   Box region, Eigen::Ref<Matrix>& result) {
  thread_local Coverage planned_down;
  thread_local Coverage planned_across;
  thread_local Row storage;
  const int rows = static_cast<int>(result.rows());
  const int columns = static_cast<int>(result.cols());
  const Coverage& down = planned_down.plan(region.y, region.height, source_height, rows, gain);
  const Coverage& across = planned_across.plan(region.x, region.width, source_width, columns, 1);
  const int left = across.first.front();
  const int width = across.first.back() + across.taps - left;
  Lines lines(picture, left, width);

  vectorised([&]<typename Isa>(Isa /*isa*/) {
    using Floats = typename Isa::Floats;
    constexpr std::ptrdiff_t kLanes = Isa::kLanes;
    // An odd number of cache lines, or a band's rows would compete for a few places in the cache.
    const int stride = padded(std::max(lines.width(), columns)) | kRowPadding;
    if (storage.size() < 3 * kLanes * stride) storage.resize(3 * kLanes * stride);
    float* band = storage.data();
    float* turned = band + kLanes * stride;
    float* blended = turned + kLanes * stride;
    std::fill_n(band, 3 * kLanes * stride, 0.0F);
    for (int top = 0; top < rows; top += kLanes) {
      const int count = std::min<int>(kLanes, rows - top);
      for (int y = 0; y < count; ++y) blend_lines(lines, down, top + y, band + y * stride);
      transpose_squares<Isa>({band, stride, kLanes}, {turned, kLanes, kLanes * kLanes},
                             (width + kLanes - 1) / kLanes);
      const float* weight = across.weights.data();
      const int* first = across.first.data();
      for (int x = 0, taps = across.taps; x < columns; ++x) {
        const float* source = turned + (first[x] - left) * kLanes;
        Floats sum{};
        for (int tap = 0; tap < taps; ++tap) sum += *weight++ * load<Floats>(source + tap * kLanes);
        store(blended + x * kLanes, sum);
      }
      transpose_squares<Isa>({blended, kLanes, kLanes * kLanes}, {band, stride, kLanes},
                             (columns + kLanes - 1) / kLanes);
      for (int y = 0; y < count; ++y) std::copy_n(band + y * stride, columns, &result(top + y, 0));
    }
  });
}

}  // namespace

void resample(const ImageView& picture, Box region, Eigen::Ref<Matrix> result) {
  resample_from<GreyLines>(picture, picture.width, picture.height, 1 / 255.0, region, result);
}

void resample(const Matrix& picture, Box region, Eigen::Ref<Matrix> result) {
  resample_from<FloatLines>(picture, static_cast<int>(picture.cols()),
                            static_cast<int>(picture.rows()), 1, region, result);
}

}  // namespace facedir
