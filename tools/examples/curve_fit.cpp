// Sigmoid hidden units and a linear output can follow any continuous curve. Writes curve_fit.svg.

#include <fmt/format.h>

#include "nn/descent.hpp"
#include "nn/forward.hpp"
#include "report/plot.hpp"
#include "system/files.hpp"

using namespace facedir;

int main() {
  const Matrix x = Eigen::VectorXf::LinSpaced(61, -3, 3);
  const Examples curve{x, (2 * x.array()).sin() + 0.5F * x.array()};
  Random random(1);
  Network network{{1, 1, 1}, {}};
  randomise(network.add(8, Activation::sigmoid).add(1, Activation::linear), 1, random);
  network = fit(network, curve, {}, {.step = {0.03F, 0.5F}}, {.epochs = 4000}).network;

  const Matrix fitted = ForwardPass(network).run(x);
  Plot plot{
      "A 1-8-1 network with a linear output", "x", "y", {{"sin 2x + x / 2", {}}, {"network", {}}}};
  for (int row = 0; row < x.rows(); ++row) {
    plot.series[0].points.emplace_back(x(row), curve.targets(row));
    plot.series[1].points.emplace_back(x(row), fitted(row));
  }
  write_file("curve_fit.svg", to_svg(plot));
  const float worst = (fitted - curve.targets).cwiseAbs().maxCoeff();
  fmt::print("the fit is within {:.3f} everywhere; wrote curve_fit.svg\n", worst);
  return worst < 0.15F ? 0 : 1;
}
