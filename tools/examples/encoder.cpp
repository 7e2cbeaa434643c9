// The 8-3-8 encoder must pass eight patterns through three units, and invents a code for them.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "nn/descent.hpp"
#include "nn/forward.hpp"

using namespace facedir;

int main() {
  const Matrix patterns = Matrix::Identity(8, 8);
  const Examples identity{patterns, 0.1F + 0.8F * patterns.array()};
  Random random(1);
  Network network{{1, 1, 8}, {}};
  randomise(network.add(3, Activation::sigmoid).add(8, Activation::sigmoid), 0.1F, random);
  network = fit(network, identity, {}, {.step = {0.3F, 0.3F}}, {.epochs = 5000}).network;
  const double accuracy = score(network, Loss::squared_error, identity).accuracy;

  network.layers.pop_back();
  const Matrix hidden = ForwardPass(network).run(patterns);
  std::set<std::string> codes;
  fmt::print("input      hidden values    rounded\n");
  for (int row = 0; row < 8; ++row) {
    const Row values = hidden.row(row);
    const Row bits = values.array().round();
    const Row input = patterns.row(row);
    const std::string code = fmt::format("{}", fmt::join(bits, ""));
    fmt::print("{}   {:.2f}   {}\n", fmt::join(input, ""), fmt::join(values, " "), code);
    codes.insert(code);
  }
  fmt::print("{} of 8 reproduced, with {} different rounded codes\n", 8 * accuracy, codes.size());
  return accuracy == 1 ? 0 : 1;
}
