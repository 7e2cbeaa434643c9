
#include "learn/recipe.hpp"
#include "learn/jitter.hpp"
#include "support/core.hpp"

namespace facedir::test {
namespace {

TEST_SUITE_BEGIN("learn");

TEST_CASE("the book recipe is the lecture's") {
  const Recipe book = make_recipe({.name = RecipeName::book}, Matrix::Zero(277, 960));
  CHECK(book.hidden == std::vector{30});
  CHECK(book.descent.loss == Loss::squared_error);
  CHECK(book.descent.batch_size == 1);
  CHECK(std::vector{book.low_target, book.high_target, book.descent.step.rate,
                    book.descent.step.momentum,
                    book.descent.step.weight_decay} == std::vector{0.1F, 0.9F, 0.3F, 0.3F, 0.0F});
  CHECK(!book.descent.augmentation);
}

TEST_CASE("a model's settings give its recipe back") {
  const Matrix inputs = Matrix::Ones(50, 960);
  for (const RecipeChoices& choices : {RecipeChoices{},
                                       {.rule = Rule::perceptron},
                                       {.rule = Rule::delta, .batch_size = kWholeEpoch},
                                       {.hidden = {{7, 3}},
                                       .outputs = Activation::linear,
                                       .validation_error = 0.1,
                                       .prune = true,
                                       .seed = 9}}) {
    const std::string settings = recipe_settings(make_recipe(choices, inputs));
    CHECK(recipe_settings(make_recipe(choices_from_settings(settings), inputs)) == settings);
  }
}

TEST_CASE("only classes whose mirror image is known are mirrored") {
  CHECK(mirror_classes({"left", "right", "up"}, Task::direction) == std::vector{1, 0, 2});
  CHECK(mirror_classes({"open", "sunglasses"}, Task::sunglasses) == std::vector{0, 1});
  CHECK(mirror_classes({"left", "straight"}, Task::direction).empty());
  CHECK(mirror_classes({"left-screen", "right-screen"}, Task::direction).empty());
  CHECK(mirror_classes({"an2i", "bpm"}, Task::person).empty());
}

TEST_CASE("a mirrored picture gets the mirrored label") {
  const Augmentation jitter = make_jitter(Input::frame, {1, 0});
  int mirrors = 0;
  for (int seed = 0; seed < 100; ++seed) {
    Random random(seed);
    Matrix picture = Matrix::Zero(30, 32);
    picture.rightCols(12).setOnes();
    std::array target{1.0F, 0.0F};
    jitter(random, picture.data(), target.data());
    const bool is_mirrored = picture.leftCols(16).sum() > picture.rightCols(16).sum();
    CHECK(target[1] == (is_mirrored ? 1 : 0));
    mirrors += static_cast<int>(is_mirrored);
  }
  CHECK(mirrors > 10);
  CHECK(mirrors < 40);
}

TEST_SUITE_END();

}  // namespace
}  // namespace facedir::test
