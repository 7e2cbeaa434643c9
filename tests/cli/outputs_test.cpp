#include "support/support.hpp"

namespace facedir::test {
namespace {

TEST_SUITE_BEGIN("classify");

TEST_CASE("sorting moves and prunes only the links that it made") {
  const TempFolder folder;
  const Path photo = folder.write("in/a.jpg", contents(sample_path("left")));
  const Path other = folder.write("in/b.jpg", contents(sample_path("left", 2)));
  const Words command{"classify", folder / "in", "--sort-into", folder / "sorted"};
  make_folder(folder / "sorted/straight");
  create_symlink(photo, folder / "sorted/straight/a.jpg");
  create_symlink(other, folder / "sorted/straight/b.jpg");
  CHECK(facedir(command).status == 0);
  folder.write("in/a.jpg", contents(sample_path("up")));
  remove(other);
  CHECK(facedir(command).status == 0);
  create_symlink(photo, folder / "sorted/left/a.jpg");  // the user disagrees
  CHECK(facedir(command).status == 0);
  CHECK(shell(R"(cd "$1" && echo */*)", {folder / "sorted"}).out ==
        "left/a.jpg straight/a.jpg straight/b.jpg up/a.jpg\n");
}

TEST_CASE("an output folder may not hide inputs, and its own results are none") {
  const TempFolder folder;
  const Path photo = folder.write("ph/a.jpg", contents(sample_path("left")));
  const Path clip = write_clip(folder / "ph/b.mp4", act_out({{"up", 2}}));
  folder.write("ph/2021/IMG-20210304.jpg", contents(sample_path("up")));
  for (const char* option : {"--annotate", "--sort-into"}) {
    const Finished refused = facedir({"classify", folder / "ph", option, folder / "ph/2021"});
    CHECK(refused.status == 2);
    CHECK_HAS(refused.err, "IMG-20210304.jpg is among the inputs");
  }
  const Words command{"classify",        folder / "ph", "--annotate",
                      folder / "ph/out", "--sort-into", folder / "ph/out"};
  CHECK(facedir(command).status == 0);
  remove(photo);
  remove(clip);
  const Finished again = facedir(command);
  CHECK(again.status == 0);
  CHECK(lines_of(again.out).size() == 2);
  CHECK(shell(R"(for copy in "$1"/IMG*; do cp "$2" "$copy"; done)",
              {folder / "ph/out", sample_path("up")})
            .status == 0);
  CHECK(facedir(command).status == 0);  // unmarked, as version 1.0 left it
}

TEST_CASE("no output replaces a file of another kind, and each replaces its own") {
  const TempFolder folder;
  const std::string clip = write_clip(folder / "clip.mp4", act_out({{"up", 2}}));
  for (const auto& entry : std::vector<std::pair<Words, std::string>>{
           {{"train", samples_folder(), "--recipe", "book", "--epochs", "1", "--output"},
            "notes.mp4"},
           {{"train", samples_folder(), "--recipe", "book", "--epochs", "1", "--output",
             folder / "m", "--history"},
            "a.csv"},
           {{"inspect", "classic", "--history"}, "b.csv"},
           {{"inspect", "classic", "--weights"}, "a.png"},
           {{"export", "classic", "--onnx"}, "a.onnx"},
           {{"webcam", clip, "--record"}, "a.mp4"},
           {{"eval", samples_folder(), "--model", "classic", "--report"}, "site/index.html"}}) {
    const Words& words = entry.first;
    const std::string& name = entry.second;
    CAPTURE(name);
    const Path file = folder.write(name, "path,direction\nthe only copy");
    Words command = words;
    command.push_back(words[0] == "eval" ? file.parent_path() : file);
    CHECK_HAS(facedir(command).err, "not replacing " + file.string());
    CHECK(contents(file) == "path,direction\nthe only copy");
    remove(file);
    CHECK(facedir(command).status == 0);
    CHECK(facedir(command).status == 0);
  }
  CHECK_HAS(facedir({"webcam", clip, "--calibrate", "--calibration", folder / "a.csv"}).err,
            "not a calibration");
}

TEST_CASE("every picture on stdin gets its row") {
  const Finished run = shell(R"(cat "$@" | facedir classify - --format jsonl)",
                             {sample_path("left"), sample_path("up"), sample_path("right")});
  CHECK(run.status == 0);
  std::string answers;
  for (const auto& row : run.rows()) answers += row["frame"].dump() + row["direction"].dump();
  CHECK(answers == R"(0"left"1"up"2"right")");
}

TEST_SUITE_END();

}  // namespace
}  // namespace facedir::test
