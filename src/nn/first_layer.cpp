#include "nn/first_layer.hpp"

#include <utility>

#include "nn/blocked_layer.hpp"
#include "nn/dual_layer.hpp"
#include "nn/product.hpp"

namespace facedir {
namespace {

class PlainLayer : public FirstLayer {
 public:
  explicit PlainLayer(FirstLayerSetup setup)
      : setup_(std::move(setup)),
        change_(Matrix::Zero(setup_.weights.rows(), setup_.weights.cols())),
        taps_(ramp(setup_.weights.rows())) {}

  void find_sums(std::span<const int> upcoming, float* net) override {
    x_ = setup_.inputs.row(upcoming.front()).data();
    multiply({x_, kOneRow, taps_}, strided(setup_.weights), {net, kOneRow});
  }

  void update(const Row& delta) override {
    const auto [eta, alpha, lambda] = setup_.step;
    const Eigen::Index rows = change_.rows();
    const Eigen::Index width = change_.cols();
    const float* deltas = delta.data();
    float* weights = setup_.weights.data();
    float* changes = change_.data();
    for (Eigen::Index i = 0; i < rows; ++i, weights += width, changes += width) {
      const float kept = i + 1 < rows ? 1 - eta * lambda : 1;  // the bias does not decay
      const float eta_x = eta * x_[i];
      for (Eigen::Index j = 0; j < width; j += kLanes) {
        const Lanes change = eta_x * load(deltas + j) + alpha * load(changes + j);
        store(changes + j, change);
        store(weights + j, kept * load(weights + j) + change);
      }
    }
  }

  Matrix validation_sums() const override {
    return product(setup_.validation_inputs, setup_.weights);
  }
  std::function<Matrix()> snapshot() const override {
    return [weights = setup_.weights] { return weights; };
  }

 private:
  FirstLayerSetup setup_;
  Matrix change_;
  std::vector<int> taps_;
  const float* x_ = nullptr;
};

Kernel fastest_kernel(const FirstLayerSetup& setup) {
  const Eigen::Index inputs = setup.weights.rows();
  const Eigen::Index examples = setup.inputs.rows();
  if (inputs < 64 || !DeferredLayer::can_follow(setup.step)) return Kernel::plain;
  const bool fits_dual = examples < inputs + inputs / 4 && setup.validation_inputs.rows() < 8192;
  if (fits_dual) return Kernel::dual;
  return setup.step.momentum <= 0.85F ? Kernel::blocked : Kernel::plain;
}

}  // namespace

std::unique_ptr<FirstLayer> make_first_layer(Kernel kernel, FirstLayerSetup setup) {
  if (kernel == Kernel::automatic) kernel = fastest_kernel(setup);
  if (kernel == Kernel::dual) return std::make_unique<DualLayer>(setup);
  if (kernel == Kernel::blocked) return std::make_unique<BlockedLayer>(setup);
  return std::make_unique<PlainLayer>(std::move(setup));
}

}  // namespace facedir
