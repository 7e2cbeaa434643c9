#include "nn/deferred_layer.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "nn/product.hpp"

namespace facedir {
namespace {

constexpr std::size_t kBlock = 24;

std::size_t fading_time(StepSize step) {
  if (!DeferredLayer::can_follow(step)) throw Error("these settings need the plain kernel");
  if (step.momentum <= 0) return 0;
  return static_cast<std::size_t>(std::log(1e-7F) / std::log(step.momentum));
}

}  // namespace

DeferredLayer::DeferredLayer(const FirstLayerSetup& setup)
    : step_(setup.step),
      memory_(fading_time(setup.step)),
      window_(memory_ + kBlock),
      columns_(ramp(std::ssize(window_))),
      steps_(Matrix::Zero(std::ssize(window_), setup.weights.cols())),
      shares_(Matrix::Zero(kBlock, std::ssize(window_))),
      dots_(shares_),
      sums_(kBlock, setup.weights.cols()) {
  const int memory = static_cast<int>(memory_);
  for (int t = 0; t < shares_.rows(); ++t) {
    for (int j = 0; j < memory + t; ++j) {
      const float missing = std::pow(step_.momentum, static_cast<float>(memory + t - j));
      shares_(t, j) = ((j < memory ? 0.0F : 1.0F) - missing) / (1 - step_.momentum);
    }
  }
}

void DeferredLayer::find_sums(std::span<const int> upcoming, float* net) {
  if (position_ == 0) {
    block_size_ = std::min(kBlock, upcoming.size());
    const auto block = upcoming.first(block_size_);
    std::ranges::copy(block, &window_[memory_]);
    settled_sums(block, sums_);
    find_dots(block, std::span(window_).first(memory_ + block_size_), dots_);
    vectorised_loop(dots_.size(), [dot = dots_.data(), share = shares_.data()](auto at) {
      dot[at] *= share[at];
    });
  }
  const auto t = static_cast<Eigen::Index>(position_);
  multiply({&dots_(t, 0), kOneRow, std::span(columns_).first(memory_ + position_)}, packed(steps_),
           {net, kOneRow}, {.bias = &sums_(t, 0)});
}

void DeferredLayer::update(const Row& delta) {
  const auto memory = static_cast<Eigen::Index>(memory_);
  float* step = &steps_(memory + static_cast<Eigen::Index>(position_), 0);
  vectorised_loop(delta.size(),
                  [=, rate = step_.rate, d = delta.data()](auto j) { step[j] = rate * d[j]; });
  if (++position_ < block_size_) return;
  const auto count = static_cast<Eigen::Index>(block_size_);
  whole_steps_ = steps_.middleRows(memory, count) * (1 / (1 - step_.momentum));
  settle(std::span(window_).subspan(memory_, block_size_), whole_steps_);
  std::shift_left(window_.begin(), window_.begin() + count + memory, count);
  std::shift_left(steps_.data(), steps_.data() + (count + memory) * steps_.cols(),
                  count * steps_.cols());
  position_ = 0;
}

Matrix DeferredLayer::recent_corrections() const {
  const auto memory = static_cast<Eigen::Index>(memory_);
  return shares_.row(0).head(memory).asDiagonal() * steps_.topRows(memory);
}

}  // namespace facedir
