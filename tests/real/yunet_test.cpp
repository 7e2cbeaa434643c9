
#include "support/support.hpp"

namespace facedir::test {
namespace {

TEST_SUITE_BEGIN("real-yunet");

TEST_CASE("YuNet can stand in for the finder, at any picture size") {
  const TempFolder folder;
  const std::string yunet = std::getenv("FACEDIR_YUNET");
  const Finished run = facedir({"classify", sample_path("left"), sample_path("straight"),
                                folder.write("tiny.png", empty_room({5, 40})), "--finder", yunet,
                                "--format", "jsonl"});
  CHECK(run.status == 0);
  CHECK(run.rows().at(0)["direction"] == "left");
  CHECK(run.rows().at(1)["direction"] == "straight");
  CHECK(run.rows().at(2)["status"] == "no_face");
  CHECK_HAS(facedir({"classify", sample_path("left"), "--finder", sample_path("up")}).err,
            "not a YuNet file");
}

TEST_SUITE_END();

}  // namespace
}  // namespace facedir::test
