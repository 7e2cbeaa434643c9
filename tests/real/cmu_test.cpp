#include "media/picture.hpp"
#include "support/support.hpp"

namespace facedir::test {
namespace {

TEST_SUITE_BEGIN("real-cmu");

std::string course_list(const std::string& name) {
  return data_folder() / "cmu/trainset" / ("all_" + name + ".list");
}

nlohmann::json figures(const std::string& data, const Words& more) {
  Words words{"eval", data, "--format", "json"};
  words.insert(words.end(), more.begin(), more.end());
  return facedir(words).json();
}

double course_accuracy(const Words& options) {
  const TempFolder folder;
  Words words{"train",    course_list("train"), "--validation", course_list("test1"),
              "--output", folder / "m"};
  words.insert(words.end(), options.begin(), options.end());
  REQUIRE(facedir(words).status == 0);
  return figures(course_list("test2"), {"--model", folder / "m"})["accuracy"];
}

TEST_CASE("the book recipe reaches the book's accuracy, and the default recipe more") {
  double total = 0;
  for (const char* seed : {"1", "2", "3", "4", "5"})
    total += course_accuracy({"--recipe", "book", "--seed", seed});
  CHECK(total / 5 >= 0.92);
  total = 0;
  for (const char* seed : {"1", "2", "3"}) total += course_accuracy({"--seed", seed});
  CHECK(total / 3 >= 0.96);
}

TEST_CASE("the linear learners reach 80%") {
  CHECK(course_accuracy({"--learner", "perceptron"}) >= 0.8);
  CHECK(course_accuracy({"--learner", "delta"}) >= 0.8);
  CHECK(course_accuracy({"--learner", "delta", "--batch", "epoch"}) >= 0.8);
}

TEST_CASE("classic knows its own room, and says whom it has seen") {
  const nlohmann::json own = figures(course_list("test2"), {"--model", "classic"});
  CHECK(own["accuracy"] >= 0.96);
  CHECK(own["uncertain"] <= 10);
  CHECK(own["standing"] == "new pictures of people seen in training");
  const nlohmann::json folds =
      figures(data_folder() / "cmu", {"--model", "classic", "--folds", "5"});
  CHECK(folds["pictures"] == 624);
  CHECK(folds["standing"] == "people not seen in training");
  CHECK(folds["accuracy"] >= 0.88);
}

TEST_CASE("one picture gets the same scores at all three scales, and as a PNG") {
  const TempFolder folder;
  for (const char* name : {"an2i/an2i_left_angry_open", "steffi/steffi_up_sad_sunglasses",
                           "night/night_right_happy_open"}) {
    const std::string stem = data_folder() / "cmu/faces" / name;
    const auto rows =
        facedir({"classify", stem + ".pgm",
                 folder.write("a.png", read_picture(stem + ".pgm").pixels), stem + "_2.pgm",
                 stem + "_4.pgm", "--model", "classic", "--format", "jsonl"})
            .rows();
    CHECK(rows.at(1)["scores"] == rows[0]["scores"]);
    for (const auto& [direction, value] : rows[0]["scores"].items()) {
      CHECK(std::abs(rows.at(2)["scores"][direction].get<double>() - value.get<double>()) < 0.02);
      CHECK(std::abs(rows.at(3)["scores"][direction].get<double>() - value.get<double>()) < 0.02);
    }
  }
}

TEST_CASE("the course's other tasks are learned") {
  const TempFolder folder;
  for (const char* task : {"person", "sunglasses"}) {
    const std::string summary =
        facedir({"train", data_folder() / "cmu", "--task", task, "--output", folder / "m"}).out;
    CHECK(std::stod(summary.substr(summary.find("\ntest") + 5)) > 75);
    CHECK_HAS(summary, task == std::string("person") ? "people seen" : "people not seen");
  }
}

TEST_SUITE_END();

}  // namespace
}  // namespace facedir::test
