// make_samples TABLE FOLDER computes datasets/samples: for each direction, ten averages of ten
// of CMU's training people, aligned by their boxes. No picture of a test person goes into one.

#include <fmt/format.h>

#include <map>
#include <opencv2/imgproc.hpp>

#include "base/random.hpp"
#include "data/dataset.hpp"
#include "image/encoder.hpp"
#include "media/picture.hpp"

using namespace facedir;

namespace {

constexpr int kPeople = 10;
using Pictures = std::vector<Sample>;

cv::Mat average(std::vector<Pictures> people, Random& random) {
  random.shuffle(people);
  Pictures chosen;
  Point centre;
  float size = 0;
  for (int person = 0; person < kPeople; ++person) {
    const Box box = chosen.emplace_back(random.pick(people.at(person))).box.value();
    centre += box.centre() / kPeople;
    size += box.size() / kPeople;
  }
  // Boxes are only roughly alike, so each face is then slid to where it best matches the average.
  const cv::Rect face = to_cv(Box::around(centre, 0.7F * size, 0.8F * size));
  const cv::Point radius(4, 4);
  cv::Mat mean;
  for (int round = 0; round < 3; ++round) {
    cv::Mat sum = cv::Mat::zeros(120, 128, CV_32F);
    for (const Sample& sample : chosen) {
      const float scale = size / sample.box->size();
      const auto placed = [&](Point at) {
        const Point shift = at - sample.box->centre() * scale;
        cv::Mat result;
        cv::warpAffine(read_picture(sample.path).pixels, result,
                       cv::Matx23f(scale, 0, shift.x, 0, scale, shift.y), sum.size(),
                       cv::INTER_CUBIC, cv::BORDER_REFLECT);
        return result;
      };
      cv::Point best = radius;
      if (round > 0) {
        cv::Mat match;
        cv::matchTemplate(placed(centre)({face.tl() - radius, face.br() + radius}), mean(face),
                          match, cv::TM_CCOEFF_NORMED);
        cv::minMaxLoc(match, nullptr, nullptr, nullptr, &best);
      }
      cv::accumulate(placed(centre - from_cv(best - radius)), sum);
    }
    mean = to_grey(sum / (255.0 * kPeople));
  }
  // Averaging blurs the features, so some of their contrast is given back.
  cv::Mat soft;
  cv::GaussianBlur(mean, soft, {}, 2.5);
  return 1.8 * mean - 0.8 * soft;
}

}  // namespace

int main(int count, char** words) {
  if (count != 3) return 2;
  std::map<std::string, std::map<std::string, Pictures>> groups;  // direction, person
  const Dataset training = load_dataset(words[1]).only(Part::train);
  for (const Sample& sample : training.samples) {
    if (sample.set == "cmu" && sample.angles && sample.path.stem().string().ends_with("_open")) {
      groups[sample.label][sample.person].push_back(sample);
    }
  }
  Random random(1);
  for (const auto& [direction, by_person] : groups) {
    std::vector<Pictures> people;
    for (const auto& [person, pictures] : by_person) people.push_back(pictures);
    const Path folder = Path(words[2]) / direction;
    make_folder(folder);
    for (int number = 1; number <= 10; ++number) {
      write_file(folder / fmt::format("{}{:02}.jpg", direction, number),
                 encode_picture(average(people, random), ".jpg"));
    }
  }
}
