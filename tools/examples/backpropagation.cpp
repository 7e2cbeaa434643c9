// backpropagation [DATA]: the whole algorithm in plain loops, on a 960-3-n network. It learns from
// two thirds of the pictures and is tested on the rest. facedir's own learner takes the same steps.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "training/encoded_set.hpp"

using Vector = std::vector<double>;

constexpr double kRate = 0.3;      // η
constexpr double kMomentum = 0.3;  // α

struct Unit {
  Vector w;       // one weight for each input, and last w0, whose input is always 1
  Vector change;  // Δw of the update before
  double o = 0;
  double delta = 0;
};
using Units = std::vector<Unit>;

Units make_layer(std::size_t units, std::size_t inputs, facedir::Random& random) {
  Units layer(units, {Vector(inputs + 1), Vector(inputs + 1)});
  for (Unit& unit : layer) {
    for (double& w : unit.w) w = random.within(0.05F);  // small random numbers
  }
  return layer;
}

// o = σ(w·x) for each unit
Vector forward(Units& layer, const Vector& x) {
  Vector outputs;
  for (Unit& unit : layer) {
    double net = unit.w.back();
    for (std::size_t i = 0; i < x.size(); ++i) net += unit.w[i] * x[i];
    unit.o = 1 / (1 + std::exp(-net));
    outputs.push_back(unit.o);
  }
  return outputs;
}

// Δw = η δ x + α Δw for each weight
void update(Units& layer, Vector x) {
  x.push_back(1);
  for (Unit& unit : layer) {
    for (std::size_t i = 0; i < x.size(); ++i) {
      unit.change[i] = kRate * unit.delta * x[i] + kMomentum * unit.change[i];
      unit.w[i] += unit.change[i];
    }
  }
}

void learn(Units& hidden, Units& output, const Vector& x, std::size_t label) {
  // 1. Propagate the input forward.
  const Vector h = forward(hidden, x);
  forward(output, h);
  // 2. Each output unit's error term: δ = o (1 - o) (t - o)
  for (std::size_t k = 0; k < output.size(); ++k) {
    const double t = k == label ? 0.9 : 0.1;
    output[k].delta = output[k].o * (1 - output[k].o) * (t - output[k].o);
  }
  // 3. Each hidden unit's share of the blame: δ = o (1 - o) Σ w δ over the units that it feeds
  for (std::size_t j = 0; j < hidden.size(); ++j) {
    double blame = 0;
    for (const Unit& above : output) blame += above.w[j] * above.delta;
    hidden[j].delta = hidden[j].o * (1 - hidden[j].o) * blame;
  }
  // 4. Update every weight, in both layers alike.
  update(output, h);
  update(hidden, x);
}

int main(int count, char** words) {
  using namespace facedir;
  const EncodedSet set =
      encode_set(load_dataset(count > 1 ? words[1] : FACEDIR_SAMPLES), kFrameEncoding, 1);
  const std::vector<std::string> classes = set.data.classes();
  const auto pixels = [&](int row) {
    return Vector(set.inputs.row(row).begin(), set.inputs.row(row).end());
  };
  const auto label = [&](int row) {
    return std::ranges::find(classes, set.data.samples[row].label) - classes.begin();
  };

  Random random(1);
  std::vector<int> training = ramp(set.inputs.rows());
  random.shuffle(training);
  const std::vector<int> test(training.begin() + std::ssize(training) * 2 / 3, training.end());
  training.resize(training.size() - test.size());
  Units hidden = make_layer(3, set.inputs.cols(), random);
  Units output = make_layer(classes.size(), hidden.size(), random);

  std::ptrdiff_t right = 0;
  for (int epoch = 1; epoch <= 200; ++epoch) {
    for (const int row : training) learn(hidden, output, pixels(row), label(row));
    if (epoch % 20 != 0) continue;
    right = std::ranges::count_if(test, [&](int row) {
      const Vector o = forward(output, forward(hidden, pixels(row)));
      return std::ranges::max_element(o) - o.begin() == label(row);
    });
    fmt::print("epoch {:3}: {} of {} new pictures right\n", epoch, right, test.size());
  }
  return 4 * right >= 3 * std::ssize(test) ? 0 : 1;
}
