#include "base/passwords.hpp"

#include <sys/socket.h>

#include "support/loopback.hpp"
#include "support/support.hpp"

namespace facedir::test {
namespace {

TEST_SUITE_BEGIN("base");

TEST_CASE("a URL loses its secrets, and nothing else") {
  for (const auto& [url, shown] : std::vector<std::pair<std::string, std::string>>{
           {"rtsp://me:p@ss@cam:554/live", "rtsp://cam:554/live"},
           {"rtsp://me:a/b=@cam/live", "rtsp://cam/live"},
           {"rtsp://me:123/x@cam/live", "rtsp://cam/live"},
           {"http://cam/video.cgi?user=me&pwd=a/b_c&size=2",
            "http://cam/video.cgi?user=me&pwd=***&size=2"},
           {"http://cam:81/?usr=a@b.c&LoginPas=x", "http://cam:81/?usr=a@b.c&LoginPas=***"},
           {"rtsp://cam/user=a_password=b_c_channel=1.sdp",
            "rtsp://cam/user=a_password=***_channel=1.sdp"},
           {"rtsp://cam/user=a_password=b/1", "rtsp://cam/user=a_password=***/1"},
           {"srt://[::1]:9/?passphrase=a b", "srt://[::1]:9/?passphrase=***"},
           {"http://cam/@me/a.mp4?channel=1", "http://cam/@me/a.mp4?channel=1"},
           {"me@home/pwd=1.jpg", "me@home/pwd=1.jpg"}}) {
    CHECK(without_password(url) == shown);
    CHECK(without_password(shown) == shown);
  }
  CHECK(without_passwords("no  use for 'http://h/?pwd=x': none ") ==
        "no  use for 'http://h/?pwd=***': none ");
}

TEST_CASE("no password survives, whatever its letters") {
  Random random(22);
  const std::string letters = "a1:@/#?&_%!$.-";
  for (int trial = 0; trial < 2000; ++trial) {
    std::string password = "Z";
    for (int count = random.below(5); count > 0; --count)
      password += letters[random.below(letters.size())];
    password += 'Z';
    CAPTURE(password);
    CHECK(!has(without_password("rtsp://me:" + password + "@cam/a?b=c"), "Z"));
    CHECK(!has(without_password("http://cam/a?pwd=" + password + "&b=c"), "Z"));
  }
}

TEST_CASE("no command shows a password") {
  const LoopbackSocket closed(SOCK_STREAM);
  const TempFolder folder;
  const std::string url =
      "http://me:hunter2@" + closed.address() + "/user=a_password=hunter2/?pwd=hunter2";
  for (const Words& words :
       std::vector<Words>{{"classify", url, "--annotate", folder / "out"},
                          {"classify", folder.write("a.list", url), "--format", "csv"},
                          {"classify", url + ".list", "--format", "jsonl"},
                          {"webcam", url},
                          {"webcam", "0", url},
                          {"eval", url},
                          {"collect", folder / "me", "--source", url}}) {
    const Finished run = facedir(words, {"no_proxy=127.0.0.1"});
    CHECK(run.status > 0);
    CHECK_HAS(run.err, closed.address());
    CHECK(!has(run.out + run.err, "hunter2"));
  }
}

TEST_SUITE_END();

}  // namespace
}  // namespace facedir::test
