#include <numeric>
#include <opencv2/imgproc.hpp>

#include "image/encoder.hpp"
#include "image/luma.hpp"
#include "image/resample.hpp"
#include "support/support.hpp"
#include "training/augment.hpp"

namespace facedir::test {
namespace {

TEST_SUITE_BEGIN("image");

TEST_CASE("the classic encoding is the area mean in [0,1], at any size") {
  Random random(12);
  for (int trial = 0; trial < 30; ++trial) {
    Matrix values = random_matrix(30 + random.below(200), 32 + random.below(200), random, 0, 255);
    cv::Mat grey;
    cv::Mat expected;
    as_mat(values).convertTo(grey, CV_8U);
    grey.convertTo(expected, CV_32F, 1 / 255.0);
    cv::resize(expected, expected, {32, 30}, 0, 0, cv::INTER_AREA);
    Matrix encoded = encode_frame(view_of(grey));
    CHECK(cv::norm(as_mat(encoded), expected, cv::NORM_INF) < 1e-3);
  }
  CHECK(encode_frame(view_of(cv::Mat(1, 1, CV_8U, cv::Scalar(51)))).isConstant(0.2F, 1e-5F));
}

TEST_CASE("every pixel format gives the grey that OpenCV does") {
  for (const auto& [format, code] : {std::pair{PixelFormat::rgb, cv::COLOR_RGB2GRAY},
                                     {PixelFormat::bgr, cv::COLOR_BGR2GRAY},
                                     {PixelFormat::rgba, cv::COLOR_RGBA2GRAY},
                                     {PixelFormat::bgra, cv::COLOR_BGRA2GRAY}}) {
    cv::Mat wider(50, 70, CV_8UC(channels_of(format)));
    cv::RNG(5).fill(wider, cv::RNG::UNIFORM, 0, 256);
    const cv::Mat colour = wider.colRange(3, 64);
    cv::Mat grey;
    cv::cvtColor(colour, grey, code);
    ImageView view = view_of(colour);
    view.format = format;
    CHECK(encode_crop(view, {20, 9, 25, 30}) == encode_crop(view_of(grey), {20, 9, 25, 30}));
    each_instruction_set([&] {
      for (int width = 1; width <= view.width; ++width) {
        const std::vector line(view.data, view.data + width * channels_of(view.format));
        std::vector<uchar> made(width);
        make_grey(line.data(), view.format, width, made.data());
        CHECK(std::equal(made.begin(), made.end(), grey.data));
      }
    });
  }
}

TEST_CASE("video's luma is stretched from 16-235 to the whole range") {
  std::vector<uchar> luma(256);
  std::iota(luma.begin(), luma.end(), 0);
  each_instruction_set([&] {
    std::vector<uchar> grey(luma.size());
    make_grey(luma.data(), PixelFormat::luma, 256, grey.data());
    for (const int level : luma)
      CHECK(grey[level] == std::clamp(std::lround((level - 16) * 255 / 219.0), 0L, 255L));
  });
}

TEST_CASE("a region that reaches outside the picture is black there") {
  Matrix result(1, 4);
  resample(view_of(cv::Mat(4, 4, CV_8U, cv::Scalar(255))), {-3, 0, 8, 4}, result);
  CHECK(result.isApprox(Eigen::RowVector4f(0, 0.5F, 1, 0.5F)));
}

TEST_CASE("local normalisation follows its definition") {
  Random random(13);
  Matrix picture = random_matrix(21, 37, random);
  Matrix result(21, 37);
  normalise(picture, Normalisation::local, result);
  cv::Mat mean;
  cv::Mat spread;
  cv::blur(as_mat(picture), mean, {15, 15}, {-1, -1}, cv::BORDER_REPLICATE);
  cv::blur(cv::abs(as_mat(picture) - mean), spread, {15, 15}, {-1, -1}, cv::BORDER_REPLICATE);
  CHECK(cv::norm(as_mat(result), (as_mat(picture) - mean) / (spread + 0.04 * mean + 0.003),
                 cv::NORM_INF) < 1e-3);
}

TEST_CASE("every instruction set resamples and normalises as the baseline does") {
  Random random(27);
  for (int trial = 0; trial < 30; ++trial) {
    const int channels = std::array{1, 3, 4}.at(trial % 3);
    cv::Mat picture(1 + random.below(150), 1 + random.below(150), CV_8UC(channels));
    cv::RNG(trial).fill(picture, cv::RNG::UNIFORM, 0, 256);
    const Box box{random.within(40), random.within(40), random.uniform(5, 200),
                  random.uniform(5, 200)};
    const Encoding encoding{1.2F, static_cast<Normalisation>(trial % 5)};
    Matrix input(1 + random.below(70), 1 + random.below(70));
    Matrix baseline;
    each_instruction_set([&] {
      encode(view_of(picture), box, encoding, input);
      if (baseline.size() == 0) baseline = input;
      CHECK(largest_gap(input, baseline) < 2e-3);
    });
  }
}

TEST_CASE("normalising by the centre is blind to a bright ground") {
  Random random(28);
  const Matrix dark = random_matrix(16, 16, random, 0.05F, 0.15F);
  Matrix backlit = Matrix::Ones(16, 16);
  backlit.block(3, 3, 10, 10) = dark.block(3, 3, 10, 10);
  Matrix expected(16, 16);
  normalise(dark, Normalisation::centre, expected);
  normalise(backlit, Normalisation::centre, backlit);
  CHECK(largest_gap(backlit.block(3, 3, 10, 10), expected.block(3, 3, 10, 10)) < 1e-6);
  CHECK(backlit(0, 0) == 4);
}

TEST_CASE("a placement mirrors first, and then turns clockwise") {
  cv::Mat picture = cv::Mat::zeros(40, 40, CV_8U);
  picture({28, 18, 4, 4}) = 255;  // to the right of the centre
  for (const bool mirror : {false, true}) {
    Matrix drawn = Mipmap(picture).draw({{20, 20}, {10, 10}, 0.5F, 1.5707963F, mirror}, 20);
    const cv::Moments spot = cv::moments(as_mat(drawn));
    CHECK(spot.m10 / spot.m00 + 0.5 == doctest::Approx(10).epsilon(0.01));
    CHECK(spot.m01 / spot.m00 + 0.5 == doctest::Approx(mirror ? 5 : 15).epsilon(0.01));
  }
}

TEST_SUITE_END();

}  // namespace
}  // namespace facedir::test
