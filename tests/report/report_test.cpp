
#include "data/model_file.hpp"
#include "report/html_report.hpp"
#include "report/label_places.hpp"
#include "report/rows.hpp"
#include "report/time_log.hpp"
#include "support/support.hpp"

namespace facedir::test {
namespace {

TEST_SUITE_BEGIN("report");

Detection answer_of(const std::string& direction, int id = 0) {
  return {id, direction, 0.5F, {0.75F, 0.25F}, Box{1, 2, 30, 40}, Angles{-30, 5, 0}};
}

TEST_CASE("CSV rows have every field, and names stay text") {
  const RowWriter writer(Format::csv, "m", {"=a", "b"});
  CHECK(writer.header() ==
        "source,frame,time,face,status,direction,confidence,score_=a,score_b,x,y,width,height,yaw,"
        "pitch,roll,message\n");
  CHECK(writer.rows({"=1+1.png", Moment{3, 0.12}, {answer_of("=a")}}) ==
        "./"
        "=1+1.png,3,0.1200,0,ok,'=a,0.500000,0.750000,0.250000,1.0,2.0,30.0,40.0,-30.00,5.00,0.00,"
        "\n");
  CHECK(writer.rows({"a \"b\", c", {}, {}, "why"}) ==
        "\"a \"\"b\"\", c\",,,,error,,,,,,,,,,,,why\n");
}

TEST_CASE("any file name gives valid JSON and one line of text") {
  const Result result{"bad\xff\n\033[2J.png"};
  const auto row = nlohmann::json::parse(RowWriter(Format::jsonl, "m", {"a", "b"}).rows(result));
  CHECK(row.size() == 13);
  CHECK(row["source"] == "bad\xef\xbf\xbd\n\033[2J.png");
  CHECK(row["status"] == "no_face");
  CHECK(row["direction"].is_null());
  CHECK(RowWriter(Format::text, "m", {}).rows(result) == "bad\xff??[2J.png: no face\n");
}

TEST_CASE("totals follow uneven frame times, and a close call goes to the nearer direction") {
  EpisodeLog log;
  Detection close = answer_of("a");
  close.doubt = "close";
  Detection obscure = close;
  obscure.is_obscure = true;
  log.add({close}, 0);
  log.add({answer_of("b"), answer_of("a", 1)}, 0.5);
  log.add({obscure}, 2.5);
  log.finish(2.75);
  const Words lines = time_table("v", log, {"a", "b"});
  CHECK(lines.at(2) == "     0      0.50      2.00      0.25      0.00");
  CHECK(lines.at(3) == "     1      2.00      0.00      0.00      0.75");
}

TEST_CASE("in any crowd, a label's place is clear of faces and of other labels") {
  Random random(8);
  for (int round = 0; round < 50; ++round) {
    std::vector<cv::Rect> taken(1 + random.below(25));
    for (cv::Rect& face : taken)
      face = {random.below(600), random.below(440), 20 + random.below(20), 40};
    for (const cv::Rect face : std::vector(taken)) {
      const cv::Rect place = free_place({50, 14}, face, 640, {640, 480}, taken).value();
      CHECK((place & cv::Rect(0, 0, 640, 480)) == place);
      CHECK(std::ranges::all_of(taken, [&](cv::Rect other) { return (place & other).empty(); }));
      taken.push_back(place);
    }
  }
}

TEST_CASE("the interval is Wilson's") {
  const auto [low, high] = wilson_interval(81, 263);  // Newcombe's example
  CHECK(low == doctest::Approx(0.2553).epsilon(1e-4));
  CHECK(high == doctest::Approx(0.3662).epsilon(1e-4));
}

TEST_CASE("no picture leaves the denominator, and names stay text in the report") {
  const Model model = load_model("classic");
  const std::string markup = "<script>\"&";
  Metrics metrics{markup, markup};
  measure(metrics,
          {{{{"a", "left", "", "", {}, {}, cv::Vec3f(-20, 5, 359)}, answer_of("left")},
            {{"b", "left"}, answer_of("up")},
            {{"c", "left"}},
            {{markup, "up"}, {}, "unreadable"},
            {{sample_path("up"), markup}, answer_of("up")}}},
          model);
  const auto figures = metrics_json(metrics);
  CHECK(figures["accuracy"] == 0.2);
  CHECK(figures["found"] == 3);
  CHECK(figures["angle_error"]["yaw"] == 10);
  CHECK(figures["angle_error"]["roll"] == 1);
  CHECK(figures["confusion"]["counts"][0].get<std::vector<int>>() == std::vector{1, 0, 1, 0, 1, 0});
  CHECK(figures["misread"].size() == 4);
  CHECK_HAS(metrics_text(metrics), "the model has no class '<script>");
  const std::string page = html_report({metrics, metrics}, {model, model});
  CHECK(!has(page, "<script"));
  CHECK_HAS(page, "&lt;script&gt;&quot;&amp;");
  CHECK_HAS(page, "stopped: ");
}

TEST_SUITE_END();

}  // namespace
}  // namespace facedir::test
