#pragma once

#include <cmath>
#include <vector>

#include "nn/examples.hpp"
#include "nn/optimiser.hpp"

namespace facedir::test {

// The lecture's algorithm in plain loops and doubles, sharing no code with the engine.
class Textbook {
 public:
  using Vector = std::vector<double>;

  Textbook(const Network& start, StepSize step, Loss loss)
      : start_(start), step_(step), loss_(loss) {
    for (const Layer& layer : start.layers) {
      std::vector<Vector>& units = w_.emplace_back();
      for (int j = 0; j < layer.units(); ++j) {
        Vector& weights = units.emplace_back(1, layer.bias(0, j));
        for (int i = 0; i < layer.inputs(); ++i) weights.push_back(layer.weights(i, j));
      }
      change_.emplace_back(layer.units(), Vector(layer.inputs() + 1));
    }
  }

  // One update, from the examples `first` up to `end`.
  void update(const Examples& examples, int first, int end) {
    for (auto& layer : change_) {
      for (Vector& unit : layer) {
        for (double& change : unit) change *= step_.momentum;
      }
    }
    for (int row = first; row < end; ++row)
      add_changes(examples.inputs.row(row), examples.targets.row(row));
    for (std::size_t l = 0; l < w_.size(); ++l) {
      for (std::size_t j = 0; j < w_[l].size(); ++j) {
        for (std::size_t i = 0; i < w_[l][j].size(); ++i) {
          if (i > 0) w_[l][j][i] *= 1 - step_.rate * step_.weight_decay;
          w_[l][j][i] += change_[l][j][i];
        }
      }
    }
  }

  Network network() const {
    Network result = start_;
    for (std::size_t l = 0; l < w_.size(); ++l) {
      Layer& layer = result.layers[l];
      for (int j = 0; j < layer.units(); ++j) {
        layer.bias(0, j) = static_cast<float>(w_[l][j][0]);
        for (int i = 0; i < layer.inputs(); ++i)
          layer.weights(i, j) = static_cast<float>(w_[l][j][i + 1]);
      }
    }
    return result;
  }

 private:
  // Each layer's values start with x0 = 1.
  std::vector<Vector> forward(const Row& input) const {
    std::vector<Vector> o(w_.size() + 1, Vector{1});
    o[0].insert(o[0].end(), input.begin(), input.end());
    for (std::size_t l = 0; l < w_.size(); ++l) {
      for (const Vector& unit : w_[l]) {
        double net = 0;
        for (std::size_t i = 0; i < unit.size(); ++i) net += unit[i] * o[l][i];
        if (start_.layers[l].activation == Activation::sigmoid) net = 1 / (1 + std::exp(-net));
        if (start_.layers[l].activation == Activation::threshold) net = net > 0 ? 1 : -1;
        o[l + 1].push_back(net);
      }
    }
    return o;
  }

  void add_changes(const Row& input, const Row& target) {
    const std::vector<Vector> o = forward(input);
    Vector blame{0};
    for (int k = 0; k < target.size(); ++k) blame.push_back(target[k] - o.back()[k + 1]);
    for (std::size_t l = w_.size(); l-- > 0;) {
      const bool has_slope = start_.layers[l].activation == Activation::sigmoid &&
                             (l + 1 < w_.size() || loss_ == Loss::squared_error);
      Vector below(o[l].size());
      for (std::size_t j = 0; j < w_[l].size(); ++j) {
        const double out = o[l + 1][j + 1];
        const double delta = (has_slope ? out * (1 - out) : 1) * blame[j + 1];
        for (std::size_t i = 0; i < below.size(); ++i) {
          change_[l][j][i] += step_.rate * delta * o[l][i];
          below[i] += w_[l][j][i] * delta;
        }
      }
      blame = below;
    }
  }

  Network start_;
  StepSize step_;
  Loss loss_;
  std::vector<std::vector<Vector>> w_;  // layer, unit, input
  std::vector<std::vector<Vector>> change_;
};

}  // namespace facedir::test
