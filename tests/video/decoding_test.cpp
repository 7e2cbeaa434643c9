#include <sys/socket.h>

#include "support/loopback.hpp"
#include "support/support.hpp"

namespace facedir::test {
namespace {

TEST_SUITE_BEGIN("decoding");

// "left 0.00-0.16 #0; ...": the runs of one answer, with the times of their first and last frames.
std::string runs_of(const Finished& run) {
  std::string text;
  const auto rows = run.rows();
  const auto answer = [&](std::size_t index) {
    if (index >= rows.size()) return std::string();
    const auto& row = rows[index];
    return row["face"].is_null() ? row["status"].get<std::string>()
                                 : row["direction"].get<std::string>() + " #" + row["face"].dump();
  };
  for (std::size_t index = 0; index < rows.size(); ++index) {
    const double time = rows[index]["time"].is_null() ? -1 : rows[index]["time"].get<double>();
    if (answer(index) != answer(index - 1)) text += fmt::format("{} {:.2f}", answer(index), time);
    if (answer(index) != answer(index + 1)) text += fmt::format("-{:.2f}; ", time);
  }
  return text;
}

std::string turning_clip(const TempFolder& folder) {
  return write_clip(folder / "clip.mp4", act_out({{"left", 5}, {"up", 5}}));
}
constexpr const char* kTurning = "left #0 0.00-0.16; up #0 0.20-0.36; ";

std::string probed(const std::string& file, const std::string& entries) {
  return shell(R"(ffprobe -v error -show_entries "$2" -of csv=p=0 "$1")", {file, entries}).out;
}

TEST_CASE("a video is known by its content, in any container and pixel format") {
  const TempFolder folder;
  const std::string clip = turning_clip(folder);
  int number = 0;
  for (const char* options :
       {"-f mxf -q 2", "-f vob -q 2", "-f mpegts", "-f flv -c:v libx264", "-f avi -c:v mjpeg -q 2",
        "-f matroska -c:v ffv1 -pix_fmt yuv422p10le", "-f mov -c:v png",
        "-f nut -c:v rawvideo -pix_fmt uyvy422", "-f h264", "-f yuv4mpegpipe -pix_fmt gray"}) {
    CAPTURE(std::string(options));
    const std::string name = fmt::format("{}{}", number, number % 2 == 0 ? "" : ".jpg");
    ++number;
    const Finished run = classify_video(remade(clip, options, folder / name));
    CHECK(run.status == 0);
    CHECK(runs_of(run) == kTurning);
  }
}

TEST_CASE("text and playlists are no videos, and open nothing") {
  const TempFolder folder;
  const LoopbackSocket server(SOCK_STREAM | SOCK_NONBLOCK);
  listen(server.descriptor(), 1);
  remade(turning_clip(folder), "", folder / "clip.ts");
  const std::string playlist =
      "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXT-X-MEDIA-SEQUENCE:0\n#EXTINF:1,\n";
  for (const std::string& file : {folder.write("notes.txt", std::string(4000, 'a')),
                                  folder.write("a.mp4", "ffconcat version 1.0\nfile clip.mp4\n"),
                                  folder.write("a.m3u8", playlist + "clip.ts\n#EXT-X-ENDLIST\n"),
                                  folder.write("b.m3u8", playlist + "http://" + server.address() +
                                                             "/a.ts\n#EXT-X-ENDLIST\n")}) {
    CHECK_HAS(classify_video(file).json()["message"], "not a video");
    CHECK_HAS(facedir({"webcam", file}).err, "not a video");
  }
  CHECK(accept(server.descriptor(), nullptr, nullptr) < 0);
}

TEST_CASE("a change of size is followed, with one id and a clock that goes on") {
  const TempFolder folder;
  const std::string first = contents(
      remade(write_clip(folder / "a.mp4", act_out({{"left", 5}})), "-c copy", folder / "a.ts"));
  const std::string second = write_clip(folder / "b.mp4", act_out({{"up", 5}}));
  for (const std::string size : {"480x360", "120x90"}) {
    const std::string joined = folder.write(
        "joined.ts",
        first + contents(remade(second, "-c:v libx264 -s " + size, folder / (size + ".ts"))));
    const Finished run = classify_video(joined, {"--annotate", folder / size});
    CHECK(run.status == 0);
    CHECK(runs_of(run) == kTurning);
    CHECK(classify_video(folder / size).rows().size() == 10);
  }
}

TEST_CASE("long pauses and late starts keep their times, in a recording too, with its sound") {
  const TempFolder folder;
  const std::string clip = turning_clip(folder);
  for (const auto& [times, name, expected] :
       {std::tuple{"PTS+gte(N\\,5)*15/TB", "pause.mp4", "left #0 0.00-0.16; up #0 15.20-15.36; "},
        {"PTS+15/TB", "late.mkv", "left #0 15.00-15.16; up #0 15.20-15.36; "}}) {
    const std::string sound =
        has(name, "mkv") ? " -c:a pcm_s16le" : " -bsf:v setts=pts=PTS:dts=DTS:duration=0.04/TB";
    const std::string file =
        remade(clip,
               fmt::format("-f lavfi -i sine=440:r=8000:d=16 -vf 'setpts={}' -fps_mode vfr{}",
                           times, sound),
               folder / name);
    const Finished run =
        facedir({"webcam", file, "--format", "jsonl", "--record", folder / "copy.mp4"});
    CHECK(run.status == 0);
    CHECK(runs_of(run) == expected);
    const auto copied = classify_video(folder / "copy.mp4").rows();
    REQUIRE(copied.size() == 10);
    for (const int frame : {0, 4, 5, 9}) {
      CHECK(std::abs(copied[frame]["time"].get<double>() -
                     run.rows()[frame]["time"].get<double>()) < 0.002);
    }
    // FFmpeg 7 gives the last frame the mean length of all.
    CHECK(std::abs(std::stod(probed(folder / "copy.mp4", "format=duration")) - 16.5) < 0.6);
    CHECK_HAS(
        shell(R"(ffmpeg -ss 14 -i "$1" -t 1 -af volumedetect -f null -)", {folder / "copy.mp4"})
            .err,
        "mean_volume: -2");
  }
}

TEST_CASE("all of the display matrix is followed, as FFmpeg's own player does") {
  const TempFolder folder;
  const std::string upright = write_clip(folder / "upright.mp4", act_out({{"left", 2}}));
  const double yaw = classify_video(upright).rows().at(0)["yaw"];
  int number = 0;
  for (const auto& [stored, matrix] : std::vector<std::pair<std::string, std::array<double, 4>>>{
           {"hflip", {-1, 0, 0, 1}},
           {"vflip", {1, 0, 0, -1}},
           {"hflip,vflip", {-1, 0, 0, -1}},
           {"transpose=cclock", {0, 1, -1, 0}},
           {"transpose=clock", {0, -1, 1, 0}},
           {"transpose=cclock_flip", {0, 1, 1, 0}},
           {"transpose=clock_flip", {0, -1, -1, 0}},
           {"rotate=-PI/6", {0.866, 0.5, -0.5, 0.866}}}) {
    const std::string name = folder / std::to_string(++number);
    std::string bytes = contents(remade(upright, "-vf " + stored, name + ".mp4"));
    for (int index = 0; index < 4; ++index) {  // a, b, c and d of the track's header, as 16.16
      const auto value = static_cast<std::uint32_t>(std::lround(matrix.at(index) * 65536));
      const std::size_t at = bytes.rfind("tkhd") + 44 + 4 * std::size_t(index + index / 2);
      for (int byte = 0; byte < 4; ++byte)
        bytes[at + byte] = static_cast<char>(value >> (24 - 8 * byte));
    }
    write_file(name + ".mp4", bytes);
    const auto played = classify_video(remade(name + ".mp4", "-frames:v 1", name + ".png")).json();
    const auto row = classify_video(name + ".mp4").rows().at(0);
    REQUIRE(row["direction"] == "left");
    CHECK(std::abs(row["yaw"].get<double>() - yaw) < 6);
    CHECK(std::abs(row["roll"].get<double>() - played["roll"].get<double>()) < 6);
  }
}

TEST_CASE("pixels that are not square are made so, in a recording too") {
  const TempFolder folder;
  const std::string clip = turning_clip(folder);
  const auto square = classify_video(clip).rows().at(0);
  const auto wide =
      facedir({"webcam", remade(clip, "-vf scale=120:180,setsar=2", folder / "wide.mp4"),
               "--format", "jsonl", "--record", folder / "copy.mp4"})
          .rows()
          .at(0);
  CHECK(std::abs(wide["yaw"].get<double>() - square["yaw"].get<double>()) < 6);
  CHECK(std::abs(wide["box"][0].get<double>() - square["box"][0].get<double>()) < 3);
  CHECK(probed(folder / "copy.mp4", "stream=width,height,sample_aspect_ratio,duration") ==
        "240,180,1:1,0.400000\n");
}

TEST_CASE("a damaged spot costs only its own frames, and gives one error row") {
  const TempFolder folder;
  const std::string clip = write_clip(folder / "clip.mp4", act_out({{"left", 30}, {"up", 30}}));
  for (const auto& [name, options] : {std::pair{"a.mp4", "-g 1"},
                                      {"a.mkv", "-g 1 -cluster_time_limit 1"},
                                      {"a.avi", "-c:v mjpeg"},
                                      {"a.ts", "-g 1 -c:v libx264"}}) {
    std::string bytes = contents(remade(clip, options, folder / name));
    bytes.replace(bytes.size() / 3, bytes.size() / 25, bytes.size() / 25, '\0');
    for (const char* command : {"classify", "webcam"}) {
      const Finished run = facedir({command, folder.write(name, bytes), "--format", "jsonl"});
      const auto rows = run.rows();
      CHECK(run.status == 1);
      CHECK(rows.size() >= 55);
      CHECK(std::ranges::count_if(rows, [](const auto& row) { return row["status"] == "error"; }) ==
            1);
      CHECK(rows.back()["direction"] == "up");
      CHECK_HAS(run.err, "is damaged near 0.");
    }
  }
}

TEST_CASE("a video can come from stdin, a named pipe or a web server") {
  const TempFolder folder;
  const std::string clip = turning_clip(folder);
  const std::string stream = remade(clip, "-c copy", folder / "clip.ts");
  for (const char* script :
       {R"(cat "$1" | facedir "$3" - --format jsonl)", R"(facedir "$3" - --format jsonl < "$2")",
        R"(mkfifo "$1.$3"; cat "$1" > "$1.$3" & facedir "$3" "$1.$3" --format jsonl)"}) {
    for (const char* command : {"webcam", "classify"}) {
      const Finished run = shell(script, {stream, clip, command});
      CHECK(run.status == 0);
      CHECK(runs_of(run) == kTurning);
    }
  }
  const std::string bytes =
      contents(remade(clip, "-c copy -movflags faststart", folder / "web.mp4"));
  const WebServer server([&](const WebServer::Send& send) {
    send(fmt::format("HTTP/1.0 200 OK\r\nContent-Length: {}\r\n\r\n{}", bytes.size(), bytes));
  });
  CHECK(runs_of(facedir({"webcam", server.url(), "--format", "jsonl"}, {"no_proxy=127.0.0.1"})) ==
        kTurning);
}

TEST_SUITE_END();

}  // namespace
}  // namespace facedir::test
