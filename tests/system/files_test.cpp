
#include "base/checksum.hpp"
#include "support/support.hpp"

namespace facedir::test {
namespace {

TEST_SUITE_BEGIN("base");

TEST_CASE("a pending file changes nothing until it is committed, and leaves no draft") {
  const TempFolder folder;
  const Path path = folder.write("kept.txt", "old");
  {
    PendingFile file(path);
    file.write("new");
    CHECK(contents(path) == "old");
  }
  CHECK(contents(path) == "old");
  write_file(path, "new");
  CHECK(contents(path) == "new");
  CHECK(std::ranges::distance(std::filesystem::directory_iterator(folder.path())) == 1);
}

TEST_CASE("writing through a link replaces its target, and a folder or device is refused") {
  const TempFolder folder;
  create_symlink(Path(folder.write("target", "old")), folder / "link");
  write_file(folder / "link", "new");
  CHECK(contents(folder / "target") == "new");
  CHECK_HAS(error_of([&] { write_file(folder.path(), "x"); }), "a folder or a device");
  CHECK_HAS(error_of([&] { write_file(folder / "no/such", "x"); }), "No such file");
}

TEST_CASE("a file past the limit is refused, and one at it is read") {
  const TempFolder folder;
  const Path path = folder.write("big", std::string(1 << 20, 'x'));
  CHECK(read_file(path, 1).size() == 1 << 20);
  resize_file(path, (1 << 20) + 1);
  CHECK_HAS(error_of([&] { read_file(path, 1); }), "limit of 1 MB");
}

TEST_CASE("the checksum is the standard CRC-32") { CHECK(checksum("123456789") == 0xcbf43926); }

TEST_SUITE_END();

}  // namespace
}  // namespace facedir::test
