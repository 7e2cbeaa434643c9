#include "nn/incremental_learner.hpp"

#include <limits>

#include "base/error.hpp"
#include "nn/product.hpp"

namespace facedir {
namespace {

Matrix with_constant_input(const Matrix& inputs, int width) {
  if (inputs.rows() * padded(width + 1) > std::numeric_limits<int>::max()) {
    throw Error("{} examples are too many to hold at once", inputs.rows());
  }
  Matrix result = Matrix::Zero(inputs.rows(), padded(width + 1));
  if (inputs.rows() > 0) result.leftCols(width) = inputs;
  result.col(width).setOnes();
  return result;
}

// net_j = w0_j + Σ_i w_ji x_i
void find_nets(const Matrix& w, const Row& w0, const Row& x, Row& net) {
  vectorised([&]<typename Isa>(Isa /*isa*/) {
    using Floats = typename Isa::Floats;
    for (int j = 0; j < w.rows(); ++j) {
      Floats sums{};
      for (int i = 0; i < x.size(); i += Isa::kLanes) {
        sums += load<Floats>(&w(j, i)) * load<Floats>(&x[i]);
      }
      net[j] = w0[j] + sum_of_lanes(sums);
    }
  });
}

// result_h = Σ_k w_kh δ_k
void sum_weighted_rows(const Matrix& w, const Row& delta, Row& result) {
  vectorised([&]<typename Isa>(Isa /*isa*/) {
    using Floats = typename Isa::Floats;
    for (int h = 0; h < result.size(); h += Isa::kLanes) {
      Floats sums{};
      for (int k = 0; k < w.rows(); ++k) sums += load<Floats>(&w(k, h)) * delta[k];
      store(&result[h], sums);
    }
  });
}

}  // namespace

double IncrementalLearner::run_epoch() {
  if (options_.shuffle_seed) random_.shuffle(order_);
  double error = 0;
  right_ = 0;
  for (std::span<const int> upcoming = order_; !upcoming.empty(); upcoming = upcoming.subspan(1)) {
    propagate_forward(upcoming);
    const ConstValues targets(targets_.row(upcoming.front()).data(), targets_.cols());
    right_ += static_cast<int>(is_right({layers_.back().o.data(), targets.size()}, targets));
    error += propagate_back(targets);
    update_weights();
  }
  return error / static_cast<double>(order_.size());
}

// 1. o_j = σ(net_j), where net_j = Σ_i w_ji x_ji
void IncrementalLearner::propagate_forward(std::span<const int> upcoming) {
  first_->find_sums(upcoming, layers_.front().o.data());
  for (std::size_t index = 0; index < layers_.size(); ++index) {
    Units& layer = layers_[index];
    if (index > 0) find_nets(layer.w, layer.w0, layers_[index - 1].o, layer.o);
    activate(layer.activation, {layer.o.data(), layer.o.size()});
    vectorised_loop(layer.o.size(), [o = layer.o.data(), is_real = layer.is_real.data()](auto j) {
      o[j] *= is_real[j];
    });
  }
}

// 2. δ_k = o_k (1 - o_k) (t_k - o_k) for each output unit k
// 3. δ_h = o_h (1 - o_h) Σ_k w_kh δ_k for each hidden unit h
float IncrementalLearner::propagate_back(const ConstValues& t) {
  Units& output = layers_.back();
  const ConstValues o(output.o.data(), output.count);
  output_error_terms(options_.loss, output.activation, o, t, {output.delta.data(), output.count});
  for (std::size_t index = layers_.size() - 1; index > 0; --index) {
    const Units& above = layers_[index];
    Units& hidden = layers_[index - 1];
    sum_weighted_rows(above.w, above.delta, hidden.delta);
    scale_by_slope(hidden.activation, {hidden.o.data(), hidden.o.size()},
                   {hidden.delta.data(), hidden.delta.size()});
  }
  return output_error(options_.loss, o, t);
}

// 4. w_ji += Δw_ji, where Δw_ji(n) = η δ_j x_ji + α Δw_ji(n - 1)
void IncrementalLearner::update_weights() {
  first_->update(layers_.front().delta);
  for (std::size_t index = 1; index < layers_.size(); ++index) {
    Units& layer = layers_[index];
    const Row& x = layers_[index - 1].o;
    vectorised([&, step = options_.step]<typename Isa>(Isa /*isa*/) {
      using Floats = typename Isa::Floats;
      const auto move = [&](float* w, float* change, const Floats& gradient, float kept) {
        const Floats now = step.rate * gradient + step.momentum * load<Floats>(change);
        store(change, now);
        store(w, kept * load<Floats>(w) + now);
      };
      for (int j = 0; j < layer.count; ++j) {
        for (int i = 0; i < x.size(); i += Isa::kLanes) {
          move(&layer.w(j, i), &layer.w_change(j, i), layer.delta[j] * load<Floats>(&x[i]),
               1 - step.rate * step.weight_decay);
        }
      }
      for (int j = 0; j < layer.count; j += Isa::kLanes) {
        move(&layer.w0[j], &layer.w0_change[j], load<Floats>(&layer.delta[j]), 1);
      }
    });
  }
}

IncrementalLearner::IncrementalLearner(const Network& start, const Examples& training,
                                       const Examples& validation,
                                       const IncrementalOptions& options)
    : options_(options),
      input_(start.input),
      inputs_(with_constant_input(training.inputs, input_.size())),
      targets_(training.targets),
      validation_inputs_(with_constant_input(validation.inputs, input_.size())),
      validation_targets_(validation.targets),
      order_(ramp(training.size())),
      random_(options.shuffle_seed.value_or(0), 1) {
  for (const Layer& layer : start.layers) {
    const Row zeros = Row::Zero(padded(layer.units()));
    Units units{layer.units(), layer.activation, zeros, zeros, zeros, {}, {}, zeros, zeros};
    units.is_real.head(layer.units()).setOnes();
    if (!layers_.empty()) {
      copy_padded(layer.weights.transpose(), units.w);
      units.w_change = 0 * units.w;
      units.w0.head(layer.units()) = layer.bias;
    }
    layers_.push_back(std::move(units));
  }
  const Layer& first = start.layers.front();
  Matrix weights = Matrix::Zero(first.inputs() + 1, padded(first.units()));
  weights.leftCols(first.units()) << first.weights, first.bias;
  first_ = make_first_layer(options.kernel, {weights, inputs_, validation_inputs_, options.step});
}

std::vector<Layer> IncrementalLearner::upper_layers() const {
  std::vector<Layer> result;
  for (std::size_t index = 1; index < layers_.size(); ++index) {
    const Units& layer = layers_[index];
    result.push_back({{},
                      layer.activation,
                      layer.w.leftCols(layers_[index - 1].count).transpose(),
                      layer.w0.head(layer.count),
                      static_cast<Node>(result.size())});
  }
  return result;
}

std::optional<Score> IncrementalLearner::validate() {
  if (validation_inputs_.rows() == 0) return std::nullopt;
  const Units& first = layers_.front();
  Matrix sums = first_->validation_sums().leftCols(first.count);
  if (layers_.size() == 1) {
    return score_sums(std::move(sums), first.activation, options_.loss, validation_targets_);
  }
  activate(first.activation, {sums.data(), sums.size()});
  return score({{1, 1, first.count}, upper_layers()}, options_.loss,
               {std::move(sums), validation_targets_});
}

std::function<Network()> IncrementalLearner::snapshot() {
  return [this, first_weights = first_->snapshot(), upper = upper_layers()] {
    const Units& first = layers_.front();
    const Matrix weights = first_weights().leftCols(first.count);
    Network network{
        input_, {{{}, first.activation, weights.topRows(input_.size()), weights.bottomRows(1)}}};
    for (const Layer& layer : upper) ++network.layers.emplace_back(layer).input;
    return network;
  };
}

}  // namespace facedir
