#include <opencv2/imgproc.hpp>

#include "data/model_file.hpp"
#include "face/recogniser.hpp"
#include "face/verdict.hpp"
#include "image/encoder.hpp"
#include "support/support.hpp"

namespace facedir::test {
namespace {

TEST_SUITE_BEGIN("face");

const Recogniser& general_model() {
  static const Recogniser recogniser(load_model("general"));
  return recogniser;
}

std::vector<Detection> faces_in(const cv::Mat& grey,
                                const Recogniser& recogniser = general_model()) {
  Recogniser::Scratch scratch;
  return recognise(recogniser, {grey}, scratch);
}

std::string direction_in(const cv::Mat& grey) {
  const std::vector<Detection> faces = faces_in(grey);
  return faces.size() == 1 ? faces[0].direction : std::to_string(faces.size()) + " faces";
}

TEST_CASE("angles follow the documented convention") {
  CHECK(facing(to_rotation({-40, 0, 0}))[0] > 0.6);  // left: toward the picture's right edge
  CHECK(facing(to_rotation({0, 40, 0}))[1] < -0.6);  // up
  CHECK(to_rotation({0, 0, 30})(1, 0) == doctest::Approx(0.5));  // clockwise: x turns downward
  Random random(15);
  for (int trial = 0; trial < 200; ++trial) {
    const Angles angles{random.within(85), random.within(85), random.within(85)};
    const Angles back = to_angles(nearest_rotation(to_rotation(angles) * 0.7F));
    CHECK(cv::norm(cv::Vec3f(back.yaw - angles.yaw, back.pitch - angles.pitch,
                             back.roll - angles.roll)) < 0.01);
    CHECK(degrees_between(mirrored(to_rotation(angles)),
                          to_rotation({-angles.yaw, angles.pitch, -angles.roll})) < 0.01);
  }
}

TEST_CASE("directions change at 24 degrees sideways and 18 up or down") {
  const auto verdict = [](Angles angles) {
    const Detection face =
        judge(general_model().model(), direction_scores(bearing_of(to_rotation(angles))));
    return face.direction + (face.is_certain() ? "" : "?");
  };
  CHECK(verdict({20, 0, 40}) == "straight");
  CHECK(verdict({23.5F, 0, 0}) == "straight?");
  CHECK(verdict({24.5F, 0, 0}) == "right?");
  CHECK(verdict({-28, 0, 0}) == "left");
  CHECK(verdict({0, 22, 0}) == "up");
  CHECK(verdict({0, -14, 0}) == "straight");
  CHECK(verdict({0, -22, 0}) == "down");
  CHECK(verdict({85, 80, 0}) == "right");  // Euler pitch means little in profile
}

TEST_CASE("a lying or inverted head keeps its own left, and a tipped one is still up or down") {
  const auto direction = [](const Rotation& rotation) {
    return judge(general_model().model(), direction_scores(bearing_of(rotation))).direction;
  };
  Random random(33);
  for (int trial = 0; trial < 200; ++trial) {
    const Rotation head = to_rotation({random.within(70), random.within(20), random.within(12)});
    for (int quarters = 0; quarters < 4; ++quarters) {
      const Rotation seen = to_rotation({0, 0, 90.0F * static_cast<float>(quarters)}) * head;
      CHECK(degrees_between(seen, turned(head, quarters)) < 0.01);
      CHECK(quarter_turns(seen) == quarters);
      CHECK(direction(seen) == direction(head));
    }
  }
  for (const float pitch : {60.0F, 85.0F, 105.0F}) {
    CHECK(direction(to_rotation({5, pitch, 10})) == "up");
    CHECK(direction(to_rotation({-5, -pitch, 10})) == "down");
  }
  CHECK(quarter_turns(to_rotation({88, 70, 60})) == 0);  // a profile with a large Euler roll
  CHECK(quarter_turns(to_rotation({0, 0, 47})) == 0);
  const auto is_ambiguous = [](float yaw, float lean) {
    return may_be_lying_or_tipped(to_rotation({0, 0, lean}) * to_rotation({yaw}), {});
  };
  CHECK(is_ambiguous(80, 62));
  CHECK(is_ambiguous(-80, 72));
  for (const float lean : {0.0F, 40.0F, 90.0F, 180.0F}) CHECK(!is_ambiguous(80, lean));
  CHECK(!is_ambiguous(10, 50.2F));
}

TEST_CASE("every instruction set gives the baseline's answers with the shipped models") {
  for (const char* name : {"general", "classic"}) {
    for (const char* direction : {"left", "right", "up", "straight"}) {
      std::optional<Detection> baseline;
      each_instruction_set([&] {
        const Detection face = faces_in(sample(direction), Recogniser(load_model(name))).at(0);
        if (!baseline) baseline = face;
        CHECK(face.direction == direction);
        CHECK(std::abs(face.confidence - baseline->confidence) < (face.box ? 0.03 : 1e-5));
        if (!face.box) return;
        CHECK(overlap(*face.box, *baseline->box) > 0.98);
        CHECK(degrees_between(to_rotation(*face.angles), to_rotation(*baseline->angles)) < 1.5);
      });
    }
  }
}

TEST_CASE("confidence is the gap between the top two outputs") {
  const Detection face = judge(load_model("classic"), {0.1F, 0.7F, 0.9F, 0.2F});
  CHECK(face.direction == "up");
  CHECK(face.confidence == doctest::Approx(0.2));
}

TEST_CASE("the general model reads a face however it is lit, sized or turned") {
  for (const std::string direction : {"left", "right", "up", "straight"}) {
    CAPTURE(direction);
    const cv::Mat clean = sample(direction);
    const std::vector<Detection> faces = faces_in(clean);
    REQUIRE(faces.size() == 1);
    CHECK(faces[0].direction == direction);
    CHECK(direction_in(clean / 5) == direction);
    CHECK(direction_in(clean(cv::Rect(to_cv(*faces[0].box)))) == direction);
    cv::Mat noise(clean.size(), CV_16S);
    cv::Mat changed;
    cv::RNG(1).fill(noise, cv::RNG::NORMAL, 0, 8);
    cv::add(clean, noise, changed, {}, CV_8U);
    CHECK(direction_in(changed) == direction);
    changed = cv::Mat(300, 400, CV_8U, cv::Scalar(250));  // against the light
    paste_head(changed, clean / 3, {200, 150}, 2);
    CHECK(direction_in(changed) == direction);
    cv::resize(clean, changed, {32, 30}, 0, 0, cv::INTER_AREA);
    CHECK(direction_in(changed) == direction);
    cv::flip(clean, changed, 1);
    const std::vector<Detection> mirror = faces_in(changed);
    REQUIRE(mirror.size() == 1);
    CHECK(degrees_between(mirrored(to_rotation(*faces[0].angles)), to_rotation(*mirror[0].angles)) <
          4);
  }
  cv::Mat rolled;
  cv::warpAffine(sample("straight"), rolled, cv::getRotationMatrix2D({64, 60}, -38, 1), {128, 120});
  REQUIRE(direction_in(rolled) == "straight");
  CHECK(faces_in(rolled)[0].angles->roll == doctest::Approx(38).epsilon(0.15));
}

TEST_CASE("several faces come largest first, down to 1/24 of the picture or as asked") {
  cv::Mat room = empty_room({960, 540});
  paste_head(room, sample("straight"), {850, 100}, 0.8F);
  paste_head(room, sample("left"), {200, 300}, 2);
  paste_head(room, sample("right"), {550, 280}, 4);
  const std::vector<Detection> faces = faces_in(room);
  REQUIRE(faces.size() == 3);
  CHECK(Words{faces[0].direction, faces[1].direction, faces[2].direction} ==
        Words{"right", "left", "straight"});
  CHECK(faces[2].id == 2);
  CHECK(faces[2].box->contains({850, 100}));
  CHECK(faces_in(room, Recogniser(load_model("general"), {.min_face = 0.08F})).size() == 2);
}

TEST_CASE("absurd weights give finite answers") {
  Model model = general_model().model();
  for (auto& [name, trained] : model.networks) {
    Layer& last = trained.network.layers.back();
    last.weights *= 1e30F;
    last.bias.setConstant(3e38F);
  }
  const std::vector<Detection> faces =
      faces_in(sample("left")({40, 40, 24, 24}), Recogniser(model));
  REQUIRE(!faces.empty());
  CHECK(std::isfinite(faces[0].box->area() + faces[0].angles->yaw + faces[0].confidence));
}

TEST_CASE("pictures of nothing, of any shape, have no face and leave classic uncertain") {
  const Recogniser classic(load_model("classic"));
  CHECK(faces_in(sample("left"), classic).at(0).is_certain());
  cv::RNG generator(2);
  for (const cv::Size size :
       {cv::Size(1, 1), {3, 500}, {700, 2}, {15, 17}, {128, 120}, {333, 211}}) {
    cv::Mat noise(size, CV_8U);
    generator.fill(noise, cv::RNG::UNIFORM, 0, 256);
    for (const cv::Mat& picture : {noise, empty_room(size), cv::Mat(noise * 0)}) {
      CHECK(faces_in(picture).empty());
      CHECK_HAS(faces_in(picture, classic).at(0).doubt, "unlike the pictures");
    }
  }
}

TEST_SUITE_END();

}  // namespace
}  // namespace facedir::test
