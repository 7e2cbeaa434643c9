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
    multiply({x_, kOneRow, taps_}, packed(setup_.weights), {net, kOneRow});
  }

  void update(const Row& delta) override {
    vectorised([&, step = setup_.step, deltas = delta.data()](auto /*isa*/) {
      for (Eigen::Index i = 0; i < change_.rows(); ++i) {
        const bool is_bias = i + 1 == change_.rows();
        const float kept = is_bias ? 1 : 1 - step.rate * step.weight_decay;
        const float eta_x = step.rate * x_[i];
        float* w = &setup_.weights(i, 0);
        float* change = &change_(i, 0);
        each_index(padded(change_.cols()), [=](auto j) {
          change[j] = eta_x * deltas[j] + step.momentum * change[j];
          w[j] = kept * w[j] + change[j];
        });
      }
    });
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
