#include "support/core.hpp"

#include "base/names.hpp"

#include <algorithm>

namespace facedir::test {

bool has(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

std::string error_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const std::exception& failure) {
    return failure.what();
  }
  return "no error";
}

Matrix random_matrix(int rows, int columns, Random& random, float low, float high) {
  Matrix matrix(rows, columns);
  std::generate_n(matrix.data(), matrix.size(), [&] { return random.uniform(low, high); });
  return matrix;
}

Examples random_examples(int count, int inputs, int outputs, Random& random) {
  return {random_matrix(count, inputs, random), random_matrix(count, outputs, random, 0.1F, 0.9F)};
}

float largest_gap(const Matrix& first, const Matrix& second) {
  return (first - second).cwiseAbs().maxCoeff<Eigen::PropagateNaN>();
}

Network small_graph(int channels, Activation hidden) {
  Network network{{8, 12, 1}, {}};
  const Node stem = network.add(channels, hidden, {4, 2, 1}).last();
  const Node fine = network.add(channels, hidden, {3, 1, 1}, {.shortcut = stem}).last();
  const Node coarse = network.add(channels, hidden, {4, 2, 1}).last();
  network.add(channels, hidden, {3, 1, 1}, {fine, coarse}).add_head({{"fine", 3}}, {1, 1, 0});
  return network.add_head({{"first", 1}, {"rest", 2}}, {}, {.input = coarse});
}

void each_instruction_set(const std::function<void()>& check) {
  const InstructionSet chosen = instruction_set();
  for (int set = 0; set <= static_cast<int>(widest_instruction_set()); ++set) {
    instruction_set() = static_cast<InstructionSet>(set);
    CAPTURE(name_of(instruction_set()));
    check();
  }
  instruction_set() = chosen;
}

float largest_difference(const Network& first, const Network& second) {
  float largest = 0;
  for (std::size_t index = 0; index < first.layers.size(); ++index) {
    const Layer& one = first.layers[index];
    const Layer& other = second.layers.at(index);
    largest = std::max({largest, (one.weights - other.weights).cwiseAbs().maxCoeff(),
                        (one.bias - other.bias).cwiseAbs().maxCoeff()});
  }
  return first.is_finite() && second.is_finite() ? largest : INFINITY;
}

}  // namespace facedir::test
