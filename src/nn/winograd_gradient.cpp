#include "nn/winograd_gradient.hpp"

#include "nn/winograd_filters.hpp"

namespace facedir {
namespace {

constexpr int kSide = 4;

// The tiles that are worked on together. Each product has a spare row, or they would all compete
// for the same lines of the cache.
constexpr int kMostTiles = 48;
constexpr int kProductRows = kMostTiles + 1;

struct Tiles {
  std::vector<int> windows;  // in the plane below
  std::vector<int> corners;  // in the layer's own

  int count() const { return static_cast<int>(windows.size()); }
};

template <typename Visit>
void each_run_of_tiles(const Plane& plane, std::span<const int> windows, Visit visit) {
  const Shape shape = plane.shape();
  const int total = plane.examples() * tile_count(shape, kSide);
  const int runs = (total + kMostTiles - 1) / kMostTiles;
  for (int run = 0; run < runs; ++run) {
    Tiles tiles;
    for (int tile = run * total / runs; tile < (run + 1) * total / runs; ++tile) {
      const int corner = corner_of(tile, shape, kSide);
      tiles.windows.push_back(windows[corner]);
      tiles.corners.push_back(
          corner / shape.pixels() * plane.example_size() +
          plane.offset(corner / shape.width % shape.height, corner % shape.width));
    }
    visit(tiles);
  }
}

// Between each tile's window and its `terms`.
template <typename F, Transform kHow>
void transform_inputs(Plane& plane, const Tiles& tiles, Matrix& terms) {
  vectorised([&]<typename Isa>(Isa /*isa*/) {
    for (int tile = 0; tile < tiles.count(); ++tile) {
      transform_window<F, F::kBT, Isa, kHow>(plane.data() + tiles.windows[tile], plane.depth(),
                                             plane.line(), &terms(tile, 0),
                                             kProductRows * terms.cols());
    }
  });
}

// From each tile's `products` to its pixels, or transposed, back again.
template <typename F, Transform kHow>
void transform_outputs(Matrix& products, const Tiles& tiles, Plane& plane) {
  vectorised([&]<typename Isa>(Isa /*isa*/) {
    const std::ptrdiff_t pitch = kProductRows * products.cols();
    for (int tile = 0; tile < tiles.count(); ++tile) {
      Square<float> from{&products(tile, 0), kPoints<F> * pitch, pitch};
      Square<float> to{plane.data() + tiles.corners[tile], plane.line(), plane.depth()};
      if (kHow != Transform::plain) std::swap(from, to);
      transform_square<F::kAT, Isa, kHow>(from, to, plane.depth(),
                                          [](auto& sum) { sum *= 1.0F / F::kGain; });
    }
  });
}

void multiply_each(const Matrix& left, const Matrix& weights, int tiles, Matrix& result) {
  const std::vector<int> rows = ramp(tiles, left.cols());
  const std::vector<int> terms = ramp(left.cols());
  const std::vector<int> results = ramp(tiles, result.cols());
  for (Eigen::Index product = 0; product < left.rows() / kProductRows; ++product) {
    multiply({&left(product * kProductRows, 0), rows, terms},
             packed(weights, product * left.cols()), {&result(product * kProductRows, 0), results});
  }
}

}  // namespace

bool WinogradGradient::suits(const Layer& layer, Shape below) {
  const Shape shape = layer.output_shape(below);
  return layer.input > 0 && has_filter(layer.window, below.channels) && shape.height % kSide == 0 &&
         shape.width % kSide == 0;
}

void WinogradGradient::repack(Window window, const Words32& weights) {
  window_ = window;
  with_filter<kSide>(window, [&]<typename F>(F /*filter*/) {
    const auto channels = static_cast<int>(weights.rows()) / (window.size * window.size);
    const int terms = kStride<F> * kStride<F> * channels;
    const auto units = static_cast<int>(weights.cols());
    forward_.resize(kProducts<F> * terms, units);
    transform_weights<F>(reinterpret_cast<const float*>(weights.data()), channels, units,
                         forward_.data());
    backward_.resize(kProducts<F> * units, terms);
    for (int product = 0; product < kProducts<F>; ++product) {
      backward_.middleRows(product * units, units) =
          forward_.middleRows(product * terms, terms).transpose();
    }
  });
}

void WinogradGradient::propagate_forward(Plane& below, std::span<const int> windows, Plane& sums,
                                         Scratch& scratch) const {
  with_filter<kSide>(window_, [&]<typename F>(F /*filter*/) {
    scratch.inputs.resize(kProducts<F> * kProductRows, backward_.cols());
    scratch.products.resize(kProducts<F> * kProductRows, forward_.cols());
    each_run_of_tiles(sums, windows, [&](const Tiles& tiles) {
      transform_inputs<F, Transform::plain>(below, tiles, scratch.inputs);
      multiply_each(scratch.inputs, forward_, tiles.count(), scratch.products);
      transform_outputs<F, Transform::plain>(scratch.products, tiles, sums);
    });
  });
}

void WinogradGradient::propagate_back(Plane& below, std::span<const int> windows, Plane& deltas,
                                      Plane& errors, Matrix& gradient, Scratch& scratch) const {
  const auto terms = static_cast<int>(backward_.cols());
  const std::vector<int> each_term = ramp(terms);
  const std::vector<int> gradient_rows = ramp(terms, forward_.cols());
  scratch.gradient.resizeLike(forward_);
  with_filter<kSide>(window_, [&]<typename F>(F /*filter*/) {
    bool is_first = true;
    each_run_of_tiles(deltas, windows, [&](const Tiles& tiles) {
      transform_inputs<F, Transform::plain>(below, tiles, scratch.inputs);
      transform_outputs<F, Transform::transposed>(scratch.products, tiles, deltas);
      const std::vector<int> each_tile = ramp(tiles.count(), terms);
      for (int product = 0; product < kProducts<F>; ++product) {
        const Scattered total{&scratch.gradient(product * terms, 0), gradient_rows};
        multiply({&scratch.inputs(product * kProductRows, 0), each_term, each_tile},
                 packed(scratch.products, product * kProductRows), total,
                 {.addend = is_first ? Scattered{} : total});
      }
      is_first = false;
      multiply_each(scratch.products, backward_, tiles.count(), scratch.inputs);
      transform_inputs<F, Transform::transposed_and_added>(errors, tiles, scratch.inputs);
    });
    gradient.resize(window_.size * window_.size * below.depth(), forward_.cols());
    transform_weights<F, Transform::transposed>(gradient.data(), below.depth(), deltas.depth(),
                                                scratch.gradient.data());
  });
}

}  // namespace facedir
