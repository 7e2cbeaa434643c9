#include <set>

#include "base/error.hpp"
#include "data/fingerprint.hpp"
#include "data/split.hpp"
#include "data/table.hpp"
#include "support/support.hpp"

namespace facedir::test {
namespace {

TEST_SUITE_BEGIN("data");

constexpr const char* kTinyPgm = "P2 1 1 9 5";

void write_cmu_tree(const TempFolder& folder, int people) {
  for (int person = 0; person < people; ++person) {
    for (const char* direction : {"left", "right", "up", "straight"}) {
      for (const char* rest : {"sad_open", "sad_open_2", "sad_open_4", "happy_sunglasses_4"}) {
        folder.write(fmt::format("faces/p{0}/p{0}_{1}_{2}.pgm", person, direction, rest), kTinyPgm);
      }
    }
  }
  folder.write("faces/p0/p0_up_angry_open.bad", kTinyPgm);
}

TEST_CASE("a CMU tree gives each picture once, labelled for any task") {
  const TempFolder folder;
  write_cmu_tree(folder, 2);
  for (const std::string& root : {folder / "", folder / "faces"}) {
    const Dataset data = load_dataset(root);
    CHECK(data.samples.size() == 16);
    CHECK(data.skipped.bad == 1);
    CHECK(data.skipped.scales == 16);
    CHECK(data.classes() == Words{"left", "right", "up", "straight"});
    CHECK(data.samples[1].path.filename() == "p0_left_sad_open.pgm");
  }
  CHECK(load_dataset(folder.path(), Task::person).classes() == Words{"p0", "p1"});
  CHECK(load_dataset(folder.path(), Task::sunglasses).classes() == Words{"open", "sunglasses"});
  CHECK(load_dataset(folder.path(), Task::expression).classes() == Words{"happy", "sad"});
}

TEST_CASE("class folders may have any names, clutter and loops") {
  const TempFolder folder;
  for (const char* name : {"Left/a.PGM", "é, \"x\"/deep/b.pgm", "é, \"x\"/no-extension"})
    folder.write(name, "P2\n1 1 9 5");
  for (const char* name : {".DS_Store", "Left/Thumbs.db", "Left/._a.PGM"})
    folder.write(name, "junk");
  create_directory_symlink(folder.path(), folder / "Left/loop");
  const Dataset data = load_dataset(folder.path());
  CHECK(data.classes() == Words{"left", "é, \"x\""});
  CHECK(data.samples.size() == 3);
  CHECK(data.skipped.other == 3);
  make_folder(folder / "forgotten");
  CHECK_HAS(error_of([&] { load_dataset(folder.path()); }), "forgotten holds no pictures");
}

TEST_CASE("lists are read as people keep them") {
  const TempFolder folder;
  write_cmu_tree(folder, 1);
  const std::string name = "p0_up_sad_open_4.pgm";
  for (const std::string& text :
       {"../faces/p0/" + name, "\xef\xbb\xbf../faces/p0/" + name + "\r\n\r\n",
        "\n  ..\\faces\\p0\\" + name + " \r", "/afs/cs/project/theo-8/faceimages/faces/p0/" + name,
        R"("C:\Users\me\faces\p0\)" + name + '"',
        std::string("# mine\n../FACES/P0/P0_UP_SAD_OPEN_4.PGM\n")}) {
    CAPTURE(text);
    const Dataset data = load_dataset(folder.write("trainset/my.LIST", text));
    REQUIRE(data.samples.size() == 1);
    CHECK(same_file(data.samples[0].path, folder / ("faces/p0/" + name)));
    CHECK(data.samples[0].label == "up");
  }
  const std::string wide = folder.write("wide.list", std::string("\xff\xfe"
                                                                 "a\0\n\0",
                                                                 6));
  CHECK_HAS(error_of([&] { load_dataset(wide); }), "save it as UTF-8");
}

TEST_CASE("tables are read as spreadsheets save them") {
  for (const char* text : {"path,split,direction,x,y,width,height,yaw,pitch,roll\n\"a,b.png\",test,"
                           "up,1.5,2,30,40,-7.5,8,9\n",
                           "\xef\xbb\xbfPath;Split;Direction;X;Y;Width;Height;Yaw;Pitch;"
                           "Roll\r\n\r\na,b.png;Test;up;1,5;2;30;40;-7,5;8;9\r\n;;;\r\n",
                           "My "
                           "faces\n\nroll\tpitch\tyaw\theight\twidth\ty\tx\tdirection\tsplit\tpath"
                           "\tnote\n9\t+8\t-7.5\t40\t30\t2\t1.5\t up \ttest\ta,b.png"}) {
    const std::vector<Sample> samples = parse_table(text, "folder/t.csv");
    REQUIRE(samples.size() == 1);
    CHECK(samples[0].path == "folder/a,b.png");
    CHECK(samples[0].label == "up");
    CHECK(samples[0].part == Part::test);
    CHECK(samples[0].box == Box{1.5F, 2, 30, 40});
    CHECK(samples[0].angles == cv::Vec3f(-7.5F, 8, 9));
  }
}

TEST_CASE("a table's missing values and typeset minus signs are understood") {
  const std::vector<Sample> samples =
      parse_table("path,yaw,pitch,roll\na,NA,NaN,\nb,−1,2,3", "t.csv");
  CHECK(!samples.at(0).angles);
  CHECK(samples.at(1).angles == cv::Vec3f(-1, 2, 3));
}

TEST_CASE("a table's fault is named with its row") {
  const auto fault = [](const char* text) { return error_of([&] { parse_table(text, "t.csv"); }); };
  CHECK_HAS(fault("file,direction\na,up"), "column named 'path'");
  CHECK_HAS(fault("path,yaw,pitch,roll\r\n\r\na,1,two,3"), "row 3: pitch is 'two'");
  CHECK_HAS(fault("path,yaw,pitch,roll\na,1,inf,3"), "pitch is 'inf'");
  CHECK_HAS(fault("path,split\na,dev"), "'dev' is not one of");
  CHECK_HAS(fault("path,direction\na,b,up"), "more cells");
}

TEST_CASE("a split by person never shares one, and every split is in proportion") {
  const TempFolder folder;
  write_cmu_tree(folder, 10);
  Dataset data = load_dataset(folder.path());
  for (int seed = 0; seed < 10; ++seed) {
    for (const SplitBy by : {SplitBy::picture, SplitBy::person}) {
      assign_parts(data, by, true, seed);
      CHECK(data.only(Part::train).samples.size() == 48);
      CHECK(data.only(Part::test).samples.size() == 16);
      CHECK(data.only(Part::validation).classes().size() == 4);
    }
    std::set<std::pair<std::string, Part>> places;
    for (const Sample& one : data.samples) places.emplace(one.person, *one.part);
    CHECK(places.size() == 10);
  }
}

TEST_CASE("a recording is validated on a later stretch of each take") {
  Dataset data;
  for (int frame = 0; frame < 20; ++frame)
    data.samples.push_back({recorded_frame_name(1 + frame / 10, frame), "rest"});
  REQUIRE(is_recording(data));
  assign_parts(data, SplitBy::time, true, 1);
  std::string parts;
  for (const Sample& one : data.samples) parts += std::to_string(static_cast<int>(*one.part));
  CHECK(parts == "00000011220000001122");
}

TEST_CASE("a fingerprint follows the pixels, and not the file") {
  const auto print = [](const Path& name, const std::string& bytes, int enough_pixels = 0) {
    return fingerprint(name, bytes, decode_picture(bytes, name, {enough_pixels}));
  };
  const std::string small = contents(sample_path("up"));
  const std::string large = encode_picture(cv::repeat(sample("up"), 9, 9), ".jpg");
  for (const std::string& bytes : {small, large}) {
    const std::string commented = std::string(bytes).insert(2, std::string("\xff\xfe\0\4hi", 6));
    for (const int pixels : {0, 100, 512})
      CHECK(print("a", bytes) == print("b", commented, pixels));
  }
  CHECK(print("a", small) == print("a", encode_picture(sample("up"), ".png")));
  CHECK(print("a/p0_up_sad_open_4.pgm", small) == print("P0_up_sad_open.png", large));

  // Adding the generator polynomial changes neither the size nor the CRC-32.
  const std::string first = "P5 8 1 255 ABCDEFGH";
  std::string second = first;
  for (int at = 0; at < 5; ++at)
    second[12 + at] = static_cast<char>(second[12 + at] ^ "\x41\x06\x71\xdb\x01"[at]);
  CHECK(fingerprint("a", first, {}, "size-crc32") == fingerprint("a", second, {}, "size-crc32"));
  CHECK(print("a", first) != print("a", second));
}

TEST_CASE("folders named for the parts hold class folders") {
  const TempFolder folder;
  for (const char* name :
       {"a/train/Rest/1.pgm", "a/train/cat/1.pgm", "a/Val/cat/1.pgm", "a/test/cat/1.pgm",
        "b/train/1.pgm", "b/car/1.pgm", "c/train/1.pgm", "c/test/1.pgm"}) {
    folder.write(name, kTinyPgm);
  }
  const Dataset data = load_dataset(folder / "a");
  CHECK(data.classes() == Words{"cat", "rest"});
  CHECK(data.only(Part::train).samples.size() == 2);
  CHECK(data.only(Part::validation).samples.size() == 1);
  CHECK(data.only(Part::test).samples.size() == 1);
  CHECK(load_dataset(folder / "b").classes() == Words{"car", "train"});
  CHECK_HAS(error_of([&] { load_dataset(folder / "c"); }), "one folder per class");
}

TEST_CASE("any angle may be missing, as a cell or as a column") {
  const TempFolder folder;
  for (const char* table : {"path,yaw,pitch\na,1,2\n", "path,yaw,pitch,roll\na,1,2,NA\n"}) {
    const cv::Vec3f angles =
        load_dataset(folder.write("t.csv", table)).samples.at(0).angles.value();
    CHECK(angles[1] == 2);
    CHECK(std::isnan(angles[2]));
  }
  CHECK(std::isnan(load_dataset(folder.write("t.csv", "path,yaw,pitch\na,,2\n"))
                       .samples.at(0)
                       .angles.value()[0]));
}

TEST_CASE("a list never takes a namesake for a missing photo") {
  const TempFolder folder;
  for (const char* name :
       {"lists/IMG_0001.jpg", "lists/100CANON/IMG_0001.jpg", "IMG_0001.jpg", "IMG_0002.jpg"}) {
    folder.write(name, kTinyPgm);
  }
  for (const char* line : {"/media/card/IMG_0001.jpg", "/media/card/100CANON/IMG_0001.jpg",
                           "E:\\100CANON\\IMG_0001.jpg"}) {
    CHECK(!exists(load_dataset(folder.write("lists/a.list", line)).samples.at(0).path));
  }
  const auto statuses = [&](const std::string& lines) {
    folder.write("lists/a.list", lines);
    Words result;
    for (const auto& row :
         shell(R"(cd "$1" && facedir classify lists/a.list --format jsonl)", {folder.path()})
             .rows()) {
      result.push_back(row["status"]);
    }
    return result;
  };
  CHECK(statuses("IMG_0002.jpg\n100CANON/IMG_0001.jpg\n") == Words{"error", "no_face"});
  CHECK(statuses("IMG_0002.jpg\nlists/IMG_0001.jpg\n") == Words{"no_face", "no_face"});
}

TEST_SUITE_END();

}  // namespace
}  // namespace facedir::test
