#include <csignal>
#include <sstream>

#include "support/support.hpp"

namespace facedir::test {
namespace {

TEST_SUITE_BEGIN("batch");

cv::Mat two_people(const std::string& first, const std::string& second, float second_scale = 1.3F) {
  cv::Mat room = empty_room({360, 180});
  if (!first.empty()) paste_head(room, sample(first), {100, 90}, 1.3F);
  if (!second.empty()) paste_head(room, sample(second, 2), {260, 90}, second_scale);
  return room;
}

// The one on the left comes late, turns to the other, and is away for 3 s.
std::string interview(const std::string& path) {
  std::vector<cv::Mat> frames;
  for (const auto& [first, second, seconds] : {std::tuple{"", "straight", 1},
                                               {"straight", "straight", 1},
                                               {"left", "straight", 1},
                                               {"", "up", 3},
                                               {"straight", "up", 1}}) {
    frames.insert(frames.end(), std::size_t{10} * seconds, two_people(first, second));
  }
  return write_clip(path, frames, 10);
}

// "0 absent 0-1; ...", to the nearest second, which each edge must be within 0.25 s of.
std::string episodes_in(const std::string& folder) {
  std::string text;
  for (const std::string& line : lines_of(
           shell(R"(tail -n +2 "$1/episodes.csv" | LC_ALL=C grep -aoE '(,[^,]*){4}$' | tr , ' ')",
                 {folder})
               .out)) {
    std::istringstream cells(line);
    std::string face;
    std::string kind;
    double start = 0;
    double end = 0;
    cells >> face >> kind >> start >> end;
    for (const double edge : {start, end}) CHECK(std::abs(std::remainder(edge, 1)) < 0.25);
    text += fmt::format("{} {} {:.0f}-{:.0f}; ", face, kind, start, end);
  }
  return text;
}

TEST_CASE("a report has seats, episodes and totals, and a file's name stays text in all of it") {
  const TempFolder folder;
  const std::string name = "=<b>&\"\xff,1.mp4";
  std::filesystem::rename(interview(folder / "a.mp4"), folder / name);
  const Finished run =
      shell(R"(cd "$1" && facedir classify "$2" --people 2 --report r --format csv)",
            {folder.path(), name});
  CHECK(run.status == 0);
  CHECK(contents(folder / "r/faces.csv") == run.out);
  CHECK(episodes_in(folder / "r") ==
        "0 absent 0-1; 0 straight 1-2; 0 left 2-3; 0 facing-1 2-3; 0 absent 3-6; 0 straight 6-7; 1 "
        "straight 0-3; 1 up 3-7; ");
  const Words summary = lines_of(contents(folder / "r/summary.csv"));
  REQUIRE(summary.size() == 3);
  CHECK(summary[0].starts_with("source,face,length,left_seconds,left_count,"));
  CHECK(summary[0].ends_with("facing-1_seconds,facing-1_count"));
  CHECK(summary[1].starts_with("\"./=<b>&\"\"\xff,1.mp4\",0,7.000,1.000,1,"));
  const std::string page = contents(folder / "r/index.html");
  CHECK(!has(page, "<b>"));
  CHECK_HAS(page, "=&lt;b&gt;&amp;&quot;\xef\xbf\xbd,1.mp4");
  CHECK_HAS(shell(R"(cat "$1"/r/*.eaf)", {folder.path()}).out, "%3D%3Cb%3E%26%22%FF%2C1.mp4");

  // ELAN's own saving drops the comment.
  const Finished again = shell(
      R"(cd "$1" && sed -i 2d r/*.eaf && facedir classify "$2" --report r)", {folder.path(), name});
  CHECK(again.status == 1);
  CHECK_HAS(again.err, "not an unedited ELAN file");
}

TEST_CASE(
    "a centre, stated or found, and limits move the directions, in events and annotations too") {
  const TempFolder folder;
  const std::string clip =
      write_clip(folder / "a.mp4", act_out({{"left", 20}, {"straight", 10}, {"left", 10}}), 10);
  const auto episodes = [&](Words words) {
    words.insert(words.end(), {"--report", folder / "r"});
    CHECK(classify_video(clip, words).status == 0);
    return episodes_in(folder / "r");
  };
  CHECK(episodes({}) == "0 left 0-2; 0 straight 2-3; 0 left 3-4; ");
  CHECK(episodes({"--limits", "85,40"}) == "0 straight 0-4; ");
  for (const char* centre : {"auto", "-65,0"}) {
    CHECK(episodes({"--centre", centre, "--annotate", folder / "m"}) ==
          "0 straight 0-2; 0 right 2-3; 0 straight 3-4; ");
    CHECK(classify_video(folder / "m").rows().size() == 40);
    const auto events = classify_video(clip, {"--centre", centre, "--events"}).rows();
    REQUIRE(events.size() == 2);
    CHECK(events[0]["direction"] == "right");
    CHECK(events[1]["source"] == clip);
  }
}

TEST_CASE("a run that fails or is killed keeps the finished videos, and says what is missing") {
  const TempFolder folder;
  const std::string clip = write_clip(folder / "a.mp4", act_out({{"up", 10}}), 10);
  CHECK(
      facedir({"classify", clip, folder.write("b.mp4", "none"), "--report", folder / "r"}).status ==
      1);
  CHECK_HAS(contents(folder / "r/index.html"), "<li>cannot read " + folder / "b.mp4");
  shell(R"(mkfifo "$1")", {folder / "pipe"});
  for (const auto& [signal, remark] :
       {std::pair{SIGTERM, "last.mp4 was not reached"}, {SIGKILL, "has not finished"}}) {
    const std::string report = folder / std::to_string(signal);
    Process run(facedir_command({"classify", clip, folder / "pipe", folder / "last.mp4", "--report",
                                 report, "--threads", "1"}));
    wait_until([&] { return exists(Path(report) / "index.html"); });
    run.signal(signal);
    CHECK(run.wait().status != 0);
    CHECK(episodes_in(report) == "0 up 0-1; ");
    CHECK(lines_of(contents(report + "/faces.csv")).size() >= 11);
    CHECK_HAS(contents(report + "/index.html"), remark);
  }
}

TEST_CASE("a photo is straight only if everybody is, but for distant bystanders") {
  const TempFolder folder;
  folder.write("in/all.png", two_people("straight", "straight"));
  folder.write("in/one.png", two_people("straight", "right", 1));
  folder.write("in/far.png", two_people("straight", "right", 0.45F));
  const auto sorted = [&](const char* who) {
    CHECK(facedir({"classify", folder / "in", "--sort-by", who, "--sort-into", folder / "s",
                   "--report", folder / "r"})
              .status == 0);
    return shell(R"(cd "$1" && echo */*)", {folder / "s"}).out;
  };
  CHECK(sorted("largest") == "straight/all.png straight/far.png straight/one.png\n");
  CHECK(sorted("everybody") == "right/one.png straight/all.png straight/far.png\n");
  const std::string page = contents(folder / "r/index.html");
  CHECK_HAS(page, "one.png<br><small>#1 right</small>");
  CHECK_HAS(page, "straight: 2");
}

TEST_CASE("copies move with their answer, unless they were edited or outlive their original") {
  const TempFolder folder;
  for (const char* name : {"a", "b", "c"})
    folder.write(fmt::format("in/{}.jpg", name), contents(sample_path("left")));
  const auto sorted = [&](const char* limits) {
    CHECK(facedir({"classify", folder / "in", "--sort-into", folder / "in/s", "--copy", "--limits",
                   limits})
              .status == 0);
    return shell(R"(cd "$1" && find . -type f -name '*.jpg' | sort | xargs)", {folder / "in/s"})
        .out;
  };
  CHECK(sorted("24,18") == "./left/a.jpg ./left/b.jpg ./left/c.jpg\n");
  CHECK(sorted("24,18") == "./left/a.jpg ./left/b.jpg ./left/c.jpg\n");
  folder.write("in/s/left/b.jpg", contents(sample_path("left", 2)));
  remove(Path(folder / "in/c.jpg"));
  for (int run = 0; run < 2; ++run)
    CHECK(sorted("85,40") == "./left/b.jpg ./left/c.jpg ./straight/a.jpg ./straight/b.jpg\n");
}

TEST_SUITE_END();

}  // namespace
}  // namespace facedir::test
