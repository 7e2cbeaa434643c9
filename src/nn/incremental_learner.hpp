#pragma once

#include <memory>
#include <vector>

#include "nn/examples.hpp"
#include "nn/first_layer.hpp"

namespace facedir {

struct IncrementalOptions {
  StepSize step;
  Loss loss = Loss::squared_error;
  std::optional<std::uint64_t> shuffle_seed;  // if set, every epoch has a new order
  Kernel kernel = Kernel::automatic;
};

// The lecture's BACKPROPAGATION, with one update per example, for fully connected networks.
// On a single layer it is the lecture's other two rules, which differ only in their units: the
// delta rule has linear ones, and the perceptron rule thresholded ones. For both, δ = t - o.
class IncrementalLearner : public Learner {
 public:
  // `validation` may be empty.
  IncrementalLearner(const Network& start, const Examples& training, const Examples& validation,
                     const IncrementalOptions& options);

  double run_epoch() override;
  std::optional<double> training_accuracy() const override {
    return right_ / static_cast<double>(order_.size());
  }
  std::optional<Score> validate() override;
  std::function<Network()> snapshot() override;

  // o and δ of a layer's units for the last example.
  Row outputs(std::size_t layer) const { return layers_[layer].o.head(layers_[layer].count); }
  Row error_terms(std::size_t layer) const {
    return layers_[layer].delta.head(layers_[layer].count);
  }

 private:
  // One layer. Rows are padded with zeros. The first layer's weights are in `first_` instead.
  struct Units {
    int count;
    Activation activation;
    Row is_real;  // 1, or 0 in the padding
    Row o;
    Row delta;
    Matrix w;  // w(j, i) leads from unit i below to unit j
    Matrix w_change;
    Row w0;
    Row w0_change;
  };

  void propagate_forward(std::span<const int> upcoming);
  float propagate_back(const ConstValues& t);
  void update_weights();
  std::vector<Layer> upper_layers() const;

  IncrementalOptions options_;
  Shape input_;
  Matrix inputs_;
  Matrix targets_;
  Matrix validation_inputs_;
  Matrix validation_targets_;
  std::unique_ptr<FirstLayer> first_;
  std::vector<Units> layers_;
  std::vector<int> order_;
  Random random_;
  int right_ = 0;  // in this epoch
};

}  // namespace facedir
