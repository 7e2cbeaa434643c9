#pragma once

#include <functional>
#include <vector>

#include "nn/layout.hpp"
#include "nn/network.hpp"

namespace facedir {

// Batch normalisation of one layer: each unit's sums are standardised over the batch and scaled by
// `gain` before the bias is added. It exists only in training, and is then folded into the weights.
struct Normaliser {
  Matrix gain;  // 1 x units, as are the running statistics; empty where there is no normaliser
  Matrix mean;
  Matrix variance;

  bool is_used() const { return gain.size() > 0; }
};

// A network in training, with the padded copies of its weights that the products need.
struct Trainee {
  Network network;
  std::vector<Normaliser> normalisers;  // one per layer
  bool frozen_statistics = false;       // normalise by the running statistics, as after training
  std::vector<Matrix> packed;
  std::vector<Matrix> transposed;

  // With `normalise`, every hidden layer gets a normaliser.
  Trainee(Network start, bool normalise);

  // Call after changing a layer's weights.
  void repack(std::size_t layer);

  // The plain network that computes the same as this one with frozen statistics.
  Network folded() const;
};

struct Batch {
  Matrix inputs;  // a row per example
  Matrix targets;
};

// Given a row of outputs per example, writes δ = -∂E/∂net of each and returns the summed E.
using Objective =
    std::function<double(const Matrix& outputs, const Matrix& targets, Matrix& deltas)>;

// -∂E/∂w for one layer, summed over a batch, and that batch's statistics. Columns are padded.
struct LayerGradient {
  Matrix weights;
  Matrix bias;
  Matrix gain;
  Matrix mean;
  Matrix variance;
};

// Backpropagation over a batch of examples, for every kind of layer. One per thread.
class BatchGradient {
 public:
  // Returns the summed E.
  double compute(const Trainee& trainee, const Batch& batch, const Objective& objective);

  std::vector<LayerGradient>& layers() { return gradients_; }

 private:
  struct Buffers {
    Matrix sums;    // output pixels x padded units, before normalising and bias
    Matrix deltas;  // likewise
    Matrix scale;   // 1 x padded units: net = sums * scale + shift
    Matrix shift;
    std::vector<int> sum_rows;
    std::vector<int> gradient_rows;
    std::vector<int> units;
  };

  void prepare(const Network& network, int examples);
  void propagate_forward(const Trainee& trainee, std::size_t index);
  void find_deltas(const Trainee& trainee, std::size_t index);
  void propagate_back(const Trainee& trainee, std::size_t index);

  Layout layout_;
  std::vector<Row> planes_;  // outputs, as `layout_` places them
  std::vector<Row> errors_;  // -∂E/∂o, likewise
  std::vector<Buffers> buffers_;
  std::vector<LayerGradient> gradients_;
  Matrix outputs_;
  Matrix output_deltas_;
};

}  // namespace facedir
