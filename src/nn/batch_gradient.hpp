#pragma once

#include <functional>
#include <vector>

#include "nn/layout.hpp"
#include "nn/training_network.hpp"

namespace facedir {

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

// Backpropagation over a batch of examples, through any graph of layers. It holds one thread's
// buffers for one network.
class BatchGradient {
 public:
  // Fills `gradients`, one per layer, and returns the summed E.
  double compute(const TrainingNetwork& model, const Batch& batch, const Objective& objective,
                 std::vector<LayerGradient>& gradients);

 private:
  struct PhaseOffsets {
    std::vector<int> windows;  // in the deltas
    std::vector<int> taps;
    std::vector<int> results;  // in the errors below
  };
  struct Buffers {
    Plane sums;    // before normalising and bias; only where those are steps of their own
    Plane errors;  // -∂E/∂o, laid out as the layer's values are
    Plane deltas;  // -∂E/∂sums, inside the border that the phases need
    bool has_errors = false;
    Matrix scale;  // 1 x padded units: net = sums * scale + shift
    Matrix shift;
    std::vector<int> sum_rows;
    std::vector<int> delta_rows;
    std::vector<int> weight_taps;  // these two address the input as `weight_gradient` lays it out
    std::vector<int> weight_windows;
    std::vector<int> gradient_rows;
    std::vector<PhaseOffsets> phases;
    WinogradGradient::Scratch winograd;
  };

  void prepare(const TrainingNetwork& model, int examples);
  void prepare_deltas(const Layer& layer, Node node, Number number);
  void propagate_forward(const TrainingNetwork& model, Node node, LayerGradient& gradient);
  void find_deltas(const TrainingNetwork& model, Node node, LayerGradient& gradient);
  void weight_gradient(const Layer& layer, Node node, Matrix& gradient);
  void propagate_back(const TrainingNetwork& model, Node node, Matrix& gradient);

  Layout layout_;
  std::vector<Buffers> buffers_;  // by node
  Row paired_inputs_;
  Row packed_deltas_;
  Matrix outputs_;
  Matrix output_deltas_;
};

}  // namespace facedir
