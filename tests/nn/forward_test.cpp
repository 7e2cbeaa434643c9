
#include "nn/forward.hpp"
#include "nn/product.hpp"
#include "support/core.hpp"

namespace facedir::test {
namespace {

TEST_SUITE_BEGIN("nn");

TEST_CASE("products of any shape equal Eigen's") {
  Random random(1);
  for (int trial = 0; trial < 150; ++trial) {
    const Matrix left = random_matrix(1 + random.below(60), 1 + random.below(220), random, -1);
    const int columns = kLanes * (1 + random.below(7));
    const Matrix right = random_matrix(static_cast<int>(left.cols()), columns, random, -1);
    const Matrix tall = random_matrix(static_cast<int>(left.rows()), columns, random, -1);
    CHECK((product(left, right) - left.lazyProduct(right)).cwiseAbs().maxCoeff() < 1e-4);
    CHECK((transposed_product(left, tall) - left.transpose().lazyProduct(tall))
              .cwiseAbs()
              .maxCoeff() < 1e-4);
  }
}

// By the definition. A fully connected layer is a window over everything.
Row plain_layer(const Layer& layer, Shape in, const Row& input) {
  const Shape out = layer.output_shape(in);
  const auto [size, stride, border] = layer.window;
  const int width = layer.is_convolution() ? size : in.width;
  Row output(out.size());
  for (int at = 0; at < out.size(); ++at) {
    const int pixel = at / out.channels;
    double net = layer.bias(0, at % out.channels);
    for (int tap = 0; tap < layer.inputs(); ++tap) {
      const int y = pixel / out.width * stride - border + tap / in.channels / width;
      const int x = pixel % out.width * stride - border + tap / in.channels % width;
      if (y < 0 || x < 0 || y >= in.height || x >= in.width) continue;
      net += layer.weights(tap, at % out.channels) *
             input[(y * in.width + x) * in.channels + tap % in.channels];
    }
    if (layer.activation == Activation::relu) net = std::max(net, 0.0);
    output[at] = static_cast<float>(
        layer.activation == Activation::sigmoid ? 1 / (1 + std::exp(-net)) : net);
  }
  return output;
}

TEST_CASE("random networks give what the definition does, in floats and in fixed point") {
  Random random(2);
  for (int trial = 0; trial < 40; ++trial) {
    const bool all_relu = trial % 2 == 0;
    Network network{{7 + random.below(8), 7 + random.below(8), all_relu ? 1 : 1 + random.below(3)},
                    {}};
    network.add(8 * (1 + random.below(3)), Activation::relu,
                {all_relu ? 4 : 3, 1 + random.below(2), 1});
    network.add(16, Activation::relu, {3, 1 + random.below(2), random.below(2)});
    if (trial % 4 < 2)
      network.add(2 + 2 * random.below(15), all_relu ? Activation::relu : Activation::sigmoid);
    network.add(1 + random.below(9), Activation::linear,
                trial % 4 < 2 ? Window{} : Window{1, 1, 0});
    randomise(network, 0.25F, random);
    validate(network);
    const Matrix inputs = random_matrix(3, network.input.size(), random, -2, 2);
    const Matrix full = ForwardPass(network).run(inputs);
    const Matrix fast = ForwardPass(network, Precision::fast).run(inputs);
    for (int row = 0; row < inputs.rows(); ++row) {
      Row expected = inputs.row(row);
      Shape shape = network.input;
      for (const Layer& layer : network.layers) {
        expected = plain_layer(layer, shape, expected);
        shape = layer.output_shape(shape);
      }
      CHECK((full.row(row) - expected).cwiseAbs().maxCoeff() < 1e-4);
      CHECK((fast.row(row) - expected).cwiseAbs().maxCoeff() < 0.04);
    }
  }
}

TEST_CASE("fixed point saturates, and never wraps around") {
  Network network{{1, 1, 4096}, {}};
  network.add(1, Activation::linear).layers[0].weights.setOnes();
  const float output =
      ForwardPass(network, Precision::fast).run(Matrix::Constant(1, 4096, 1000))(0, 0);
  CHECK(output >= 4096 * 31);
}

TEST_CASE("networks that the engine cannot run are refused") {
  Network network{{8, 8, 1}, {}};
  network.add(6, Activation::relu, {3, 1, 1}).add(2, Activation::sigmoid);
  CHECK_HAS(error_of([&] { validate(network); }), "multiple of 8");
  network.layers.erase(network.layers.begin());
  CHECK_HAS(error_of([&] { validate(network); }), "does not fit");
}

TEST_SUITE_END();

}  // namespace
}  // namespace facedir::test
