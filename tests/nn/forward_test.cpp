
#include "nn/forward.hpp"
#include "nn/product.hpp"
#include "nn/quantise.hpp"
#include "nn/symmetry.hpp"
#include "support/core.hpp"

namespace facedir::test {
namespace {

TEST_SUITE_BEGIN("nn");

TEST_CASE("products of any shape equal Eigen's, with every instruction set") {
  each_instruction_set([] {
    Random random(1);
    for (int trial = 0; trial < 80; ++trial) {
      const Matrix left = random_matrix(1 + random.below(60), 1 + random.below(220), random, -1);
      const int columns = kRowPadding * (1 + random.below(7));
      const Matrix right = random_matrix(static_cast<int>(left.cols()), columns, random, -1);
      const Matrix tall = random_matrix(static_cast<int>(left.rows()), columns, random, -1);
      CHECK(largest_gap(product(left, right), left.lazyProduct(right)) < 1e-4);
      CHECK(largest_gap(transposed_product(left, tall), left.transpose().lazyProduct(tall)) < 1e-4);
    }
  });
}

// Whole numbers this small are exact in every type, and so are their sums.
TEST_CASE("bytes and bfloat16s multiply exactly, from windows and from transposed matrices") {
  Random random(26);
  for (int trial = 0; trial < 120; ++trial) {
    CAPTURE(trial);
    const Number number = trial % 2 == 0 ? Number::uint8 : Number::bfloat16;
    const int group = per_word(number);
    const bool is_transposed = trial % 3 == 0;
    const int run = is_transposed ? 1 : 1 + random.below(40);  // words that lie side by side
    std::vector<int> rows =
        ramp(is_transposed ? 16 * (1 + random.below(5)) : 1 + random.below(80), group);
    if (!is_transposed) std::ranges::generate(rows, [&] { return random.below(500); });
    std::vector<int> columns(static_cast<std::size_t>(run) * (is_transposed ? 8 : 1) *
                             (1 + random.below(9)));
    for (std::size_t at = 0; at < columns.size(); ++at) {
      columns[at] = at % run == 0 ? random.below(500) : columns[at - 1] + group;
    }
    const Matrix values = random_matrix(1, 1200, random, 0, 255).array().rint();
    const Matrix weights = random_matrix(group * static_cast<int>(columns.size()),
                                         kRowPadding * (1 + random.below(7)), random, -40, 40)
                               .array()
                               .rint();
    const Matrix left =
        Matrix::NullaryExpr(std::ssize(rows), weights.rows(), [&](auto row, auto term) {
          return values(rows[row] + columns[term / group] + term % group);
        });
    Plane plane;
    plane.reset({1, 1200, 1}, 0, 1, 1, number);
    plane.fill(values.data(), {8, 1});
    Words32 words;
    pack(weights, group, number, words);
    each_instruction_set([&] {
      if (instruction_set() < (group == 4 ? InstructionSet::avx512 : InstructionSet::avx512_bf16))
        return;
      Matrix result(left.rows(), weights.cols());
      multiply({plane.data(), rows, columns, number}, packed(words),
               {result.data(), ramp(result.rows(), result.cols())});
      CHECK(largest_gap(result, left.lazyProduct(weights)) == 0);
    });
  }
}

TEST_CASE("the vectorised exponential and logarithm are as close as they say") {
  Random random(21);
  for (int trial = 0; trial < 2000; ++trial) {
    const float x = random.within(30);
    CHECK(std::abs(vector_exp(x) / std::exp(double{x}) - 1) < 3e-7);
    CHECK(std::abs(vector_log(std::exp(x)) - x) < 2e-5);
  }
}

// By the definition. A fully connected layer is a window over everything.
Row plain_outputs(const Network& network, const Row& input) {
  const std::vector<Shape> shapes = network.shapes();
  std::vector<Row> values{input};
  Row heads;
  for (const Layer& layer : network.layers) {
    const Shape in = shapes[layer.input];
    const Shape out = shapes[values.size()];
    const auto [size, stride, border] = layer.window;
    const int width = layer.is_convolution() ? size : in.width;
    Row output(out.size());
    for (int at = 0; at < out.size(); ++at) {
      const int row = at / out.channels / out.width;
      const int column = at / out.channels % out.width;
      const int unit = at % out.channels;
      double net = layer.bias(0, unit);
      for (int tap = 0; tap < layer.inputs(); ++tap) {
        const int y = row * stride - border + tap / in.channels / width;
        const int x = column * stride - border + tap / in.channels % width;
        if (y < 0 || x < 0 || y >= in.height || x >= in.width) continue;
        net += layer.weights(tap, unit) *
               values[layer.input][(y * in.width + x) * in.channels + tap % in.channels];
      }
      if (layer.shortcut) {
        const Shape from = shapes[*layer.shortcut];
        const int factor = out.height / from.height;
        net += values[*layer.shortcut]
                     [(row / factor * from.width + column / factor) * out.channels + unit];
      }
      if (layer.activation == Activation::relu) net = std::max(net, 0.0);
      output[at] = static_cast<float>(
          layer.activation == Activation::sigmoid ? 1 / (1 + std::exp(-net)) : net);
    }
    if (network.is_head(static_cast<Node>(values.size()))) {
      heads.conservativeResize(heads.size() + output.size());
      heads.tail(output.size()) = output;
    }
    values.push_back(output);
  }
  return heads;
}

Network random_chain(Random& random) {
  Network network{{7 + random.below(8), 7 + random.below(8), 1 + random.below(3)}, {}};
  network.add(1 + random.below(24), Activation::relu,
              {3 + random.below(2), 1 + random.below(2), 1});
  network.add(16, Activation::relu, {3, 1 + random.below(2), random.below(2)});
  const bool is_dense = random.chance(0.5F);
  if (is_dense) network.add(1 + random.below(30), Activation::relu);
  return network.add(1 + random.below(9), Activation::linear,
                     is_dense ? Window{} : Window{1, 1, 0});
}

TEST_CASE("random graphs give what the definition does, in floats and in whole numbers") {
  Random random(2);
  for (int trial = 0; trial < 24; ++trial) {
    CAPTURE(trial);
    Network network = trial % 2 == 0 ? random_chain(random) : small_graph(2 + random.below(20));
    randomise(network, 0.25F, random);
    const Matrix inputs = random_matrix(3, network.input.size(), random, -2, 2);
    const int bits = trial % 4 < 2 ? 12 : 8;
    quantise(network, inputs, bits);
    validate(network);
    Matrix expected(3, network.output_size());
    for (int row = 0; row < 3; ++row) expected.row(row) = plain_outputs(network, inputs.row(row));
    const float range = expected.cwiseAbs().maxCoeff();
    Matrix baseline;
    each_instruction_set([&] {
      CHECK(largest_gap(ForwardPass(network).run(inputs), expected) < 1e-4);
      const Matrix whole = ForwardPass(network, Precision::fast).run(inputs);
      CHECK(largest_gap(whole, expected) < (bits == 8 ? 0.05 : 0.004) * range);
      if (baseline.size() == 0) baseline = whole;
      CHECK(largest_gap(whole, baseline) < 0.01 * range);  // a tie may round the other way
    });
  }
}

// Whole inputs and weights leave nothing to round, so floats give the true sums.
TEST_CASE("Winograd's convolutions are exact, at any size and at the ends of the range") {
  Random random(24);
  for (int trial = 0; trial < 40; ++trial) {
    CAPTURE(trial);
    const Window window{3 + trial % 2, 1 + trial % 2, random.below(3)};
    Network network{{4 + random.below(24), 4 + random.below(24), 16 * (1 + random.below(2))}, {}};
    network.input_quantisation = {8, 1};
    network.add(1 + random.below(100), Activation::linear, window);
    const auto whole_up_to = [&](float most) {
      return [&, most] { return std::rint(std::clamp(random.within(2 * most), -most, most)); };
    };
    Matrix& weights = network.layers[0].weights;
    weights = Matrix::NullaryExpr(weights.rows(), weights.cols(), whole_up_to(127));
    const Matrix inputs = Matrix::NullaryExpr(2, network.input.size(), whole_up_to(255));
    REQUIRE(WinogradLayer::suits(window, network.input.channels, 4));
    each_instruction_set([&] {
      ForwardPass::Scratch fast;
      ForwardPass::Scratch plain;
      CHECK(largest_gap(
                ForwardPass(network, Precision::fast).run(inputs.data(), network.input, 2, fast),
                ForwardPass(network).run(inputs.data(), network.input, 2, plain)) == 0);
    });
  }
}

TEST_CASE("the largest sums are right in layers as wide as each size of tile allows, and wider") {
  for (const int channels : {112, 128, 1024, 2048}) {
    for (const Window window : {Window{3, 1, 0}, Window{4, 2, 0}}) {
      CAPTURE(channels);
      Network network{{18, 18, channels}, {}};
      network.input_quantisation = {8, 1};
      network.add(2, Activation::linear, window);
      network.layers[0].weights.rowwise() = Eigen::RowVector2f(127, -127);
      const Matrix inputs = Matrix::Constant(1, network.input.size(), 255);
      const auto sum = static_cast<float>(255 * 127 * network.layers[0].inputs());
      each_instruction_set([&] {
        const Matrix outputs = ForwardPass(network, Precision::fast).run(inputs);
        CHECK((outputs.array().abs() == sum).all());
        CHECK(outputs(0, 1) < 0);
      });
    }
  }
}

TEST_CASE("a lone example through a large sigmoid network is within 2e-5 of floats") {
  Random random(22);
  for (const int hidden : {10, 30, 70}) {
    Network network{{30, 32, 1}, {}};
    randomise(network.add(hidden, Activation::sigmoid).add(4, Activation::sigmoid), 0.2F, random);
    const Matrix input = random_matrix(1, 960, random);
    each_instruction_set([&] {
      CHECK(largest_gap(ForwardPass(network, Precision::fast).run(input),
                        plain_outputs(network, input)) < 2e-5);
    });
  }
}

TEST_CASE("whole numbers saturate, and never wrap around") {
  Network network{{1, 1, 4096}, {}, {12, 1.0F / 128}};
  network.add(1, Activation::relu).add(1, Activation::linear);
  network.layers[0].weights.setOnes();
  network.layers[0].quantisation = {8, 100};
  network.layers[1].weights.setOnes();
  each_instruction_set([&] {
    CHECK(ForwardPass(network, Precision::fast).run(Matrix::Constant(1, 4096, 1000))(0, 0) ==
          doctest::Approx(25500));
  });
}

TEST_CASE("a tied network gives a mirror image the mirrored answer") {
  Random random(23);
  Network network{{8, 12, 1}, {}};
  const Node first = network.add(6, Activation::relu, {4, 2, 1}).last();
  network.add(6, Activation::relu, {3, 1, 1}, {.shortcut = first});
  randomise(network.add(10, Activation::relu).add(2, Activation::linear), 0.5F, random);
  MirrorSymmetry(network, {1, -1}).tie(network);
  const Matrix picture = random_matrix(8, 12, random);
  const Matrix flipped = picture.rowwise().reverse();
  const Row plain = plain_outputs(network, Eigen::Map<const Row>(picture.data(), 96));
  const Row mirror = plain_outputs(network, Eigen::Map<const Row>(flipped.data(), 96));
  REQUIRE(std::abs(plain[1]) > 1e-3);
  CHECK(mirror[0] == doctest::Approx(plain[0]));
  CHECK(mirror[1] == doctest::Approx(-plain[1]));
  Network lopsided{{8, 8, 1}, {}};
  lopsided.add(2, Activation::linear, {3, 2, 1});
  CHECK_HAS(error_of([&] { MirrorSymmetry(lopsided, {1, 1}); }), "no mirror image");
}

TEST_CASE("networks that the engine cannot run are refused") {
  const auto fault = [](const std::function<void(Network&)>& damage) {
    Network network = small_graph(6);
    damage(network);
    return error_of([&] { validate(network); });
  };
  CHECK_HAS(fault([](Network& net) { net.layers[1].input = 2; }), "does not come before it");
  CHECK_HAS(fault([](Network& net) { net.layers[1].input = 0; }), "does not fit its input");
  CHECK_HAS(fault([](Network& net) { net.layers[1].shortcut = 5; }), "not from an earlier layer");
  CHECK_HAS(fault([](Network& net) { net.layers[2].shortcut = 1; }), "does not fit its shortcut");
  CHECK_HAS(fault([](Network& net) { net.layers.back().quantisation.bits = 8; }),
            "cannot be quantised");
  CHECK_HAS(fault([](Network& net) { net.layers.back().outputs = {{"x", 9}}; }), "named outputs");
}

TEST_SUITE_END();

}  // namespace
}  // namespace facedir::test
