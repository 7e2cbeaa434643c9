#include <opencv2/imgproc.hpp>
#include <set>

#include "data/dataset.hpp"
#include "data/folder_walk.hpp"
#include "data/model_file.hpp"
#include "face/verdict.hpp"
#include "image/encoder.hpp"
#include "live/events.hpp"
#include "live/tracker.hpp"
#include "support/support.hpp"

namespace facedir::test {
namespace {

TEST_SUITE_BEGIN("real-general");

const Dataset& test_rows() {
  static const Dataset rows = load_dataset(data_folder() / "faces.csv").only(Part::test);
  return rows;
}

// The floors in this file guard what the shipped model reaches; models/README.md has the figures.
const Recogniser& shipped() {
  static const Recogniser recogniser(load_model("general"));
  return recogniser;
}

TEST_CASE("general finds and reads the test people") {
  const auto sets =
      facedir({"eval", data_folder() / "faces.csv", "--format", "json"}).json()["per_set"];
  REQUIRE(sets.size() == 5);
  for (const auto& set : sets.items()) {
    const double found = set.value()["found"].get<double>() / set.value()["pictures"].get<double>();
    CHECK(found >= (set.key() == "cmu" ? 0.97 : 0.99));  // CMU has faces that point at the ceiling
  }
  CHECK(sets["cmu"]["accuracy"] >= 0.97);
  CHECK(sets["pointing04"]["accuracy"] >= 0.97);
  CHECK(sets["genki4k"]["angle_error"]["mean"] < 1.8);
  CHECK(sets["mtfl"]["angle_error"]["mean"] < 2.2);
}

TEST_CASE("general reads CMU's 32x30 files") {
  Recogniser::Scratch scratch;
  int right = 0;
  int total = 0;
  for (const Sample& row : test_rows().samples) {
    if (row.set != "cmu") continue;
    const Path small = row.path.parent_path() / (row.path.stem().string() + "_4.pgm");
    const std::vector<Detection> faces = recognise(shipped(), read_picture(small), scratch);
    right += static_cast<int>(!faces.empty() && faces[0].direction == row.label);
    ++total;
  }
  MESSAGE("32x30 files right: ", right, " of ", total);
  CHECK(right >= 0.85 * total);
}

TEST_CASE("empty rooms have no face, and profiles pasted into them are found") {
  const std::vector<Path> rooms = pictures_below(data_folder() / "rooms/test");
  Recogniser::Scratch scratch;
  const auto alarms = std::ranges::count_if(rooms, [&](const Path& room) {
    return !recognise(shipped(), read_picture(room), scratch).empty();
  });
  Random random(19);
  int found = 0;
  int total = 0;
  for (const Sample& row : test_rows().samples) {
    if (row.set != "cfp") continue;
    const cv::Mat room = read_picture(random.pick(rooms)).pixels;
    cv::Mat head = read_picture(row.path).pixels;
    const float scale = random.uniform(0.2F, 0.7F) *
                        static_cast<float>(std::min(room.rows, room.cols)) /
                        static_cast<float>(std::max(head.rows, head.cols));
    cv::resize(head, head, {}, scale, scale, cv::INTER_AREA);
    const cv::Point corner{random.below(room.cols - head.cols),
                           random.below(room.rows - head.rows)};
    head.copyTo(room({corner, head.size()}));
    const Box box = row.box->scaled(scale).moved(from_cv(corner));
    found += static_cast<int>(
        std::ranges::any_of(recognise(shipped(), {room}, scratch),
                            [&](const Detection& face) { return overlap(*face.box, box) > 0.3F; }));
    ++total;
  }
  MESSAGE("rooms with a face: ", alarms, " of ", rooms.size(), "; profiles found: ", found, " of ",
          total);
  CHECK(alarms * 100 <= std::ssize(rooms));
  CHECK(found >= 0.98 * total);
}

TEST_CASE("a thumbnail of an empty room gets at most one guess, which is uncertain") {
  const std::vector<Path> rooms = pictures_below(data_folder() / "rooms/test");
  Recogniser::Scratch scratch;
  int guessed = 0;
  int sure = 0;
  for (const Path& room : rooms) {
    Picture thumbnail;
    cv::resize(read_picture(room).pixels, thumbnail.pixels, {40, 30}, 0, 0, cv::INTER_AREA);
    const std::vector<Detection> faces = recognise(shipped(), thumbnail, scratch);
    CHECK(faces.size() <= 1);
    guessed += static_cast<int>(!faces.empty());
    sure += static_cast<int>(!faces.empty() && faces[0].is_certain());
  }
  MESSAGE("thumbnails with a face: ", guessed, " of ", rooms.size(), "; as ok: ", sure);
  CHECK(sure * 100 <= std::ssize(rooms));
}

TEST_CASE("a mirror swaps left and right, within a few degrees") {
  Recogniser::Scratch scratch;
  std::vector<float> gaps;
  for (std::size_t index = 0; index < test_rows().samples.size(); index += 4) {
    const Picture picture = read_picture(test_rows().samples[index].path);
    Picture flipped;
    cv::flip(picture.pixels, flipped.pixels, 1);
    const std::vector<Detection> one = recognise(shipped(), picture, scratch);
    const std::vector<Detection> other = recognise(shipped(), flipped, scratch);
    if (one.size() != 1 || other.size() != 1) continue;
    gaps.push_back(
        degrees_between(mirrored(to_rotation(*one[0].angles)), to_rotation(*other[0].angles)));
  }
  std::ranges::sort(gaps);
  REQUIRE(gaps.size() > 300);
  MESSAGE("mirror gap: median ", gaps[gaps.size() / 2], ", 95% within ",
          gaps[gaps.size() * 95 / 100]);
  CHECK(gaps[gaps.size() * 95 / 100] < 4);
}

TEST_CASE("classic is never sure of a picture from elsewhere") {
  const Recogniser classic(load_model("classic"));
  Recogniser::Scratch scratch;
  std::map<std::string, std::pair<int, int>> sure;
  for (const Sample& row : test_rows().samples) {
    sure[row.set].first +=
        static_cast<int>(recognise(classic, read_picture(row.path), scratch).at(0).is_certain());
    ++sure[row.set].second;
  }
  sure.erase("cmu");
  for (const auto& entry : sure) {
    MESSAGE("classic is ok on ", entry.first, ": ", entry.second.first, " of ",
            entry.second.second);
    CHECK(entry.second.first * 20 <= entry.second.second);
  }
}

TEST_CASE("classic-face reads the test people") {
  const auto sets =
      facedir({"eval", data_folder() / "faces.csv", "--model", "classic-face", "--format", "json"})
          .json()["per_set"];
  CHECK(sets["cmu"]["accuracy"] >= 0.9);
  CHECK(sets["pointing04"]["accuracy"] >= 0.92);
}

TEST_CASE("the 960-30-4 network on face crops reads new CMU people") {
  const TempFolder folder;
  std::string table;
  for (const std::string& line : lines_of(contents(data_folder() / "faces.csv"))) {
    if (table.empty() || line.starts_with("cmu/"))
      table += (table.empty() ? "" : data_folder().string() + '/') + line + '\n';
  }
  const std::string summary = facedir({"train", folder.write("cmu.csv", table), "--input", "face",
                                       "--output", folder / "m"})
                                  .out;
  MESSAGE(summary);
  CHECK(std::stod(summary.substr(summary.find("\ntest") + 5)) >= 90);
}

// Pointing'04 names hold a tilt and a pan.
cv::Mat pointing(const std::string& person, int tilt, int pan) {
  const std::string ending = fmt::format("{:+}{:+}.jpg", tilt, pan);
  const auto& rows = test_rows().samples;
  const auto found = std::ranges::find_if(rows, [&](const Sample& row) {
    return row.person == person && row.path.string().ends_with(ending);
  });
  REQUIRE(found != rows.end());
  return read_picture(found->path).pixels;
}

TEST_CASE("each test person's sweep gives one event for each change of direction, promptly") {
  constexpr double kRate = 30;
  int late = 0;
  for (const char* person : {"pointing-03", "pointing-07", "pointing-11"}) {
    CAPTURE(std::string(person));
    Tracker tracker(shipped());
    EventDetector detector(shipped().model(), {});
    Recogniser::Scratch scratch;
    std::vector<Event> events;
    std::vector<double> changes;  // when the stills themselves change direction
    std::string shown = "straight";
    int frame = 0;
    const auto hold = [&](const cv::Mat& picture, int frames) {
      const std::vector<Detection> stills = recognise(shipped(), {picture}, scratch);
      if (stills.empty()) return;  // only the crown shows
      const Detection& still = stills[0];
      if (still.confidence > 0.5F && std::exchange(shown, still.direction) != still.direction)
        changes.push_back(frame / kRate);
      for (int step = 0; step < frames; ++step, ++frame) {
        tracker.update(view_of(picture), frame / kRate);
        std::ranges::copy(detector.update(tracker.steady_faces(), frame / kRate),
                          std::back_inserter(events));
      }
    };
    for (const cv::Point turn : {cv::Point(1, 0), {-1, 0}, {0, 1}, {0, -1}}) {
      for (const int degrees : {0, 15, 30, 60, 90, 60, 30, 15, 0}) {
        hold(pointing(person, turn.y * degrees, turn.x * degrees), degrees % 30 == 0 ? 10 : 2);
      }
    }
    MESSAGE(std::string(person), ": ", events.size(), " events for four turns");
    REQUIRE(events.size() == changes.size());
    std::set<std::string> directions;
    for (std::size_t index = 0; index < events.size(); ++index) {
      directions.insert(events[index].direction);
      late += static_cast<int>(events[index].time - changes[index] > 0.15 + EventOptions().dwell);
    }
    CHECK(directions.size() == 4);
  }
  MESSAGE("events later than the dwell and 150 ms: ", late);
  CHECK(late <= 1);
}

TEST_CASE(
    "a still head on a boundary, with sensor noise, changes direction at most once a minute") {
  const cv::Mat picture = pointing("pointing-07", 0, 30);
  Recogniser::Scratch scratch;
  Tracker tracker(shipped());
  EventDetector detector(shipped().model(), {});
  cv::RNG generator(3);
  std::vector<cv::Mat> noisy(97);
  for (cv::Mat& frame : noisy) {
    cv::Mat noise(picture.size(), CV_16S);
    generator.fill(noise, cv::RNG::NORMAL, 0, 5);
    cv::add(picture, noise, frame, {}, CV_8U);
  }
  Random random(20);
  std::string direction;
  int changes = -1;
  std::size_t events = 0;
  for (int frame = -30; frame < 1800; ++frame) {
    tracker.update(view_of(random.pick(noisy)), frame / 30.0);
    const std::vector<Detection>& faces = tracker.steady_faces();
    REQUIRE(faces.size() == 1);
    if (frame == -1) {  // move the boundary to where the head is
      const Rotation centre =
          tracker.heads()[0].pose * to_rotation({kSidewaysBoundary}).transpose();
      tracker.options().calibration = {to_angles(centre)};
    }
    if (frame < 0) continue;
    changes += static_cast<int>(std::exchange(direction, faces[0].direction) != faces[0].direction);
    events += detector.update(faces, frame / 30.0).size();
  }
  CHECK(changes <= 1);
  CHECK(events == 0);
}

TEST_CASE("calibration by prompts is saved, and lets small turns count the next time") {
  const TempFolder folder;
  std::vector<cv::Mat> frames;
  const bool pans_left = facedir({"classify", folder.write("a.png", pointing("pointing-03", 0, 60)),
                                  "--format", "jsonl"})
                             .json()["direction"] == "left";
  const int left = pans_left ? 15 : -15;
  for (const cv::Point pose : {cv::Point(0, 0), {left, 0}, {-left, 0}, {0, 30}, {0, -30}}) {
    frames.insert(frames.end(), pose.y < 0 ? 17 : 15, pointing("pointing-03", pose.y, pose.x));
  }
  const std::string clip = write_clip(folder / "clip.mp4", frames, 5);
  const Words settings{"XDG_CONFIG_HOME=" + folder.path().string()};
  CHECK(facedir({"webcam", clip, "--calibrate"}, settings).status == 0);
  const auto rows = facedir({"webcam", clip, "--format", "jsonl"}, settings).rows();
  Words directions;
  for (int pose = 0; pose < 5; ++pose) directions.push_back(rows.at(15 * pose + 10)["direction"]);
  CHECK(fmt::format("{}", fmt::join(directions, " ")) == "straight left right up down");
}

TEST_SUITE_END();

}  // namespace
}  // namespace facedir::test
