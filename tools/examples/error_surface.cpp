// A linear unit's error is a bowl over (w0, w1). Batch descent crosses its contours at right
// angles; incremental descent zigzags to the same bottom. Writes error_surface.svg.

#include <fmt/format.h>

#include <Eigen/Cholesky>

#include "nn/descent.hpp"
#include "report/plot.hpp"
#include "system/files.hpp"

using namespace facedir;

namespace {

// The weights after each update. An update sees `size` examples in a row.
Series descend(const char* name, const Examples& data, int size) {
  Network unit{{1, 1, 1}, {}};
  unit.add(1, Activation::linear).layers[0].bias << -2;
  Series path{name, {{-2, 0}}};
  for (int seen = 0; seen < 40 * data.size(); seen += size) {
    const int first = seen % data.size();
    const Examples some{data.inputs.middleRows(first, size), data.targets.middleRows(first, size)};
    unit =
        fit(unit, some, {}, {.batch_size = kWholeEpoch, .step = {0.05F, 0}}, {.epochs = 1}).network;
    path.points.emplace_back(unit.layers[0].bias(0), unit.layers[0].weights(0));
  }
  return path;
}

}  // namespace

int main() {
  const Examples data{Matrix{{-1, 2, 0, 1.5F, -0.5F, 1}}.transpose(),
                      Matrix{{2.4F, -1.2F, 0.6F, -0.1F, 1.7F, -0.4F}}.transpose()};
  Plot plot{"Gradient descent on a linear unit's error surface",
            "w0",
            "w1",
            {descend("batch", data, data.size()), descend("incremental", data, 1)}};

  // E(w) = E(best) + |U (w - best)|² / 2, where UᵀU = XᵀX: the contours are ellipses.
  Eigen::Matrix<float, 6, 2> x;
  x << Eigen::VectorXf::Ones(6), data.inputs;
  const Eigen::LLT<Eigen::Matrix2f> shape(x.transpose().lazyProduct(x));
  const Eigen::Vector2f best = shape.solve(x.transpose().lazyProduct(data.targets.col(0)).eval());
  for (int ring = 1; ring <= 12; ++ring) {
    Series& contour = plot.contours.emplace_back();
    for (int step = 0; step <= 126; ++step) {
      const float angle = static_cast<float>(step) / 20;
      const Eigen::Vector2f around(std::cos(angle), std::sin(angle));
      const Eigen::Vector2f w =
          best + 0.7F * static_cast<float>(ring) * shape.matrixU().solve(around);
      contour.points.emplace_back(w[0], w[1]);
    }
  }
  write_file("error_surface.svg", to_svg(plot));

  fmt::print("least squares: w0 = {:.3f}, w1 = {:.3f}\n", best[0], best[1]);
  for (const auto& [name, points, dotted] : plot.series) {
    fmt::print("{:>13}: w0 = {:.3f}, w1 = {:.3f}\n", name, points.back().x, points.back().y);
    if (std::hypot(points.back().x - best[0], points.back().y - best[1]) > 0.05) return 1;
  }
  fmt::print("wrote error_surface.svg\n");
}
