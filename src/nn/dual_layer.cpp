#include "nn/dual_layer.hpp"

#include "nn/product.hpp"

namespace facedir {
namespace {

void add_to_rows(std::span<const int> rows, const Matrix& steps, Matrix& mixture) {
  vectorised([&](auto /*isa*/) {
    for (int index = 0; index < std::ssize(rows); ++index) {
      each_index(steps.cols(), [sum = &mixture(rows[index], 0), step = &steps(index, 0)](auto j) {
        sum[j] += step[j];
      });
    }
  });
}

}  // namespace

DualLayer::DualLayer(const FirstLayerSetup& setup)
    : DeferredLayer(setup),
      inputs_(setup.inputs),
      start_(setup.weights),
      mixture_(Matrix::Zero(inputs_.rows(), start_.cols())),
      start_sums_(product(inputs_, start_)),
      validation_start_sums_(product(setup.validation_inputs, start_)),
      examples_(ramp(inputs_.rows())),
      rows_(ramp(inputs_.rows(), start_.cols())) {
  Matrix transposed;
  copy_padded(inputs_.transpose(), transposed);
  gram_ = product(inputs_, transposed);
  validation_gram_ = product(setup.validation_inputs, transposed);
}

void DualLayer::settled_sums(std::span<const int> block, Matrix& sums) {
  const std::vector<int> starts = row_offsets(start_sums_, block);
  multiply({gram_.data(), row_offsets(gram_, block), examples_}, packed(mixture_),
           {sums.data(), rows_}, {.addend = {start_sums_.data(), starts}});
}

void DualLayer::find_dots(std::span<const int> block, std::span<const int> window, Matrix& dots) {
  const std::size_t memory = window.size() - block.size();
  for (int t = 0; t < std::ssize(block); ++t) {
    const float* gram = gram_.row(block[t]).data();
    float* row = dots.row(t).data();
    for (std::size_t j = 0; j < memory + t; ++j) row[j] = gram[window[j]];
  }
}

void DualLayer::settle(std::span<const int> block, const Matrix& steps) {
  add_to_rows(block, steps, mixture_);
}

Matrix DualLayer::true_mixture() const {
  Matrix mixture = mixture_;
  add_to_rows(recent_examples(), recent_corrections(), mixture);
  return mixture;
}

Matrix DualLayer::validation_sums() const {
  return validation_start_sums_ + product(validation_gram_, true_mixture());
}

std::function<Matrix()> DualLayer::snapshot() const {
  return [this, mixture = true_mixture()]() -> Matrix {
    return start_ + transposed_product(inputs_, mixture).topRows(start_.rows());
  };
}

}  // namespace facedir
