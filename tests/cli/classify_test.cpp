#include <opencv2/imgproc.hpp>

#include "support/support.hpp"

namespace facedir::test {
namespace {

TEST_SUITE_BEGIN("classify");

TEST_CASE("both shipped models read every sample, in order, on any number of threads") {
  for (const char* model : {"classic", "general"}) {
    const Finished one = facedir(
        {"classify", samples_folder(), "--model", model, "--format", "jsonl", "--threads", "1"});
    CHECK(one.status == 0);
    CHECK_HAS(one.err, "40 files: 10 left, 10 right, 10 straight, 10 up");
    Words sources;
    for (const auto& row : one.rows()) {
      sources.push_back(row["source"]);
      CHECK(row["direction"] == Path(sources.back()).parent_path().filename().string());
      CHECK(row["yaw"].is_null() == (model == std::string("classic")));
    }
    CHECK(std::ranges::is_sorted(sources));
    CHECK(facedir({"classify", samples_folder(), "--model", model, "--format", "jsonl", "--threads",
                   "3"})
              .out == one.out);
  }
}

TEST_CASE("bad files get error rows, the batch goes on, and clutter is counted") {
  const TempFolder folder;
  const std::string good = contents(sample_path("left"));
  folder.write("1 empty.jpg", "");
  folder.write("2 half.jpg", good.substr(0, good.size() / 2));
  folder.write("3 \"wrong\", ü.PNG", good);
  folder.write("4.gif", "GIF89a....");
  folder.write("5 room.png", empty_room({64, 64}));
  folder.write("6.mp4", "not a video");
  folder.write("notes.txt", "hello");
  folder.write(".DS_Store", "x");
  create_directory_symlink(folder.path(), folder / "loop");
  const Finished run = facedir(
      {"classify", folder.path(), folder / "gone.jpg", folder / "gone.list", "--format", "jsonl"},
      {"LC_ALL=de_DE.UTF-8"});
  CHECK(run.status == 1);
  Words statuses;
  for (const auto& row : run.rows()) statuses.push_back(row["status"]);
  REQUIRE(statuses == Words{"error", "error", "ok", "error", "no_face", "error", "error", "error"});
  CHECK_HAS(run.rows()[1]["message"], "cut off");
  CHECK_HAS(run.rows()[3]["message"], "not a picture in a format");
  CHECK_HAS(run.err, "skipped 2 other files");
}

TEST_CASE("a picture can come from stdin or a list, and text output names the model") {
  const Finished piped =
      shell(R"(cat "$1" | facedir classify - --model classic)", {sample_path("up")});
  CHECK_HAS(piped.out, "model: classic\n-: up  confidence");
  const TempFolder folder;
  const Finished listed =
      facedir({"classify", folder.write("a.list", sample_path("right").string() + "\r\n")});
  CHECK_HAS(listed.out, "model: general\n");
  CHECK_HAS(listed.out, "right01.jpg: right");
}

TEST_CASE("boxes are in the pixels of a large photo, though it is decoded small") {
  const TempFolder folder;
  cv::Mat photo;
  cv::resize(sample("left"), photo, {}, 30, 30);
  const auto rows = facedir({"classify", sample_path("left"), folder.write("big.jpg", photo),
                             "--format", "jsonl"})
                        .rows();
  REQUIRE(rows.size() == 2);
  for (int part = 0; part < 4; ++part) {
    CHECK(std::abs(rows[1]["box"][part].get<double>() / 30 - rows[0]["box"][part].get<double>()) <
          2);
  }
}

TEST_CASE("annotating and sorting keep namesakes apart, and touch no input") {
  const TempFolder folder;
  const std::string first = folder.write("in/one/a.jpg", contents(sample_path("left", 1)));
  folder.write("in/two/a.jpg", contents(sample_path("left", 2)));
  folder.write("in/room.png", empty_room({64, 64}));
  const auto count = [&](const char* name) {
    return std::ranges::distance(std::filesystem::directory_iterator(folder / name));
  };
  const Words command{"classify",           folder / "in", "--annotate",
                      folder / "in/marked", "--sort-into", folder / "in/sorted"};
  for (int round = 0; round < 2; ++round) {
    CHECK(facedir(command).status == 0);
    CHECK(count("in/marked") == 3);
    CHECK(count("in/sorted/left") == 2);
    CHECK(count("in/sorted/no_face") == 1);
  }
  CHECK(same_file(folder / "in/sorted/left/a.jpg", first));
  CHECK(facedir({"classify", folder / "in", "--annotate", folder / "in"}).status == 2);
  CHECK(facedir({"classify", first, "--annotate", folder / "in/one"}).status == 1);
  CHECK(count("in/one") == 1);
  CHECK(contents(first) == contents(sample_path("left", 1)));
  folder.write("in/one/a.jpg", contents(sample_path("up")));
  facedir(command);
  CHECK(count("in/sorted/left") == 1);
  CHECK(count("in/sorted/up") == 1);
}

TEST_CASE("results that cannot be written are a failure") {
  const Finished run =
      shell(R"(facedir classify "$1" --model classic > /dev/full)", {sample_path("up")});
  CHECK(run.status == 1);
  CHECK_HAS(run.err, "No space left");
}

TEST_CASE("reading a JPEG loads no other codec, and no video, window or DNN library") {
  const Finished run = facedir({"classify", sample_path("up")}, {"LD_DEBUG=files"});
  CHECK(has(run.err, "libjpeg"));
  for (const char* library : {"libopencv_imgcodecs", "libavcodec", "libtiff", "libheif",
                              "libopencv_videoio", "libopencv_highgui", "libopencv_dnn"})
    CHECK(!has(run.err, library));
}

TEST_CASE("text output points to --min-face where smaller faces are likely") {
  const TempFolder folder;
  const auto is_noted = [&](float scale, const Words& more) {
    cv::Mat room = empty_room({1800, 400});
    paste_head(room, sample("straight"), {900, 200}, scale);
    Words words{"classify", folder.write("a.png", room)};
    words.insert(words.end(), more.begin(), more.end());
    return has(facedir(words).out, "try --min-face");
  };
  CHECK(is_noted(0.8F, {}));
  CHECK(!is_noted(3, {}));
  CHECK(!is_noted(0.8F, {"--format", "csv"}));
  CHECK(!is_noted(0.8F, {"--min-face", "1/100"}));
}

TEST_CASE("eval counts every face of a table that has them all, and what is none of them") {
  const TempFolder folder;
  cv::Mat room = empty_room({600, 200});
  for (const float x : {100.0F, 300.0F, 500.0F})
    paste_head(room, sample("straight"), {x, 100}, 1.3F);
  folder.write("a.png", room);
  const std::string table = folder.write(
      "t.csv",
      "path,x,y,width,height,ignore,group\na.png,75,68,50,64,0,one\na.png,275,68,50,64,1,\n"
      "a.png,170,10,40,40,0,two\na.png,400,10,5,5,0,\n");
  const auto figures = facedir({"eval", table, "--format", "json"}).json();
  CHECK(figures["faces"] == 2);
  CHECK(figures["per_group"]["one"]["found"] == 1);
  CHECK(figures["per_group"]["two"]["found"] == 0);
  CHECK(figures["false_faces"]["count"] == 1);
  CHECK(figures["misread"][0]["box"].get<std::vector<int>>() == std::vector{170, 10, 40, 40});
  CHECK_HAS(facedir({"eval", table}).out, "a.png at 170,10: no face");
  const auto faceless =
      facedir({"eval", folder.write("none.csv", "path\na.png\n"), "--format", "json"}).json();
  CHECK(faceless["false_faces"]["count"] == 3);
}

TEST_CASE("classic-face reads a face in any room, and inspect draws what it did") {
  const TempFolder folder;
  std::vector<cv::Mat> drawings;
  for (const std::string direction : {"left", "right", "up", "straight"}) {
    const std::string picture = folder.write("a.png", act_out({{direction, 1}})[0]);
    CHECK(classify_video(picture, {"--model", "classic-face"}).json()["direction"] == direction);
    CHECK(facedir({"inspect", "classic-face", "--picture", picture, "--activity", folder / "b.png"})
              .status == 0);
    drawings.push_back(read_picture(folder / "b.png").pixels(cv::Rect(246, 48, 390, 180)));
  }
  CHECK(cv::norm(drawings[0], drawings[1], cv::NORM_INF) > 60);  // other hidden units are lit
  CHECK(facedir({"inspect", "classic-face", "--format", "json"}).json()["layers"] ==
        std::vector{960, 30, 5});
}

TEST_SUITE_END();

}  // namespace
}  // namespace facedir::test
