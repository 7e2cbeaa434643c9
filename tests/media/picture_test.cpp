#include <opencv2/imgproc.hpp>

#include "media/picture.hpp"
#include "support/support.hpp"

namespace facedir::test {
namespace {

TEST_SUITE_BEGIN("image");

using namespace std::string_literals;

double mean_gap(const std::string& bytes, const cv::Mat& clean) {
  const cv::Mat pixels = decode_picture(bytes, "test").pixels;
  if (pixels.size() != clean.size()) return 255;
  return cv::norm(pixels, clean, cv::NORM_L1) / static_cast<double>(clean.total());
}

// Bytes made by ImageMagick from a PNG of `picture`.
std::string converted(const cv::Mat& picture, const std::string& arguments) {
  const TempFolder folder;
  const Finished made =
      shell("convert \"$1\" " + arguments + ":-", {folder.write("in.png", picture)});
  REQUIRE_MESSAGE(made.status == 0, made.err);
  return made.out;
}

cv::Mat full_range_sample() {
  cv::Mat clean;
  cv::normalize(sample("left"), clean, 0, 255, cv::NORM_MINMAX);
  return clean;
}

TEST_CASE("lossless formats give the clean pixels, and lossy ones nearly") {
  const cv::Mat clean = full_range_sample();
  for (const char* form :
       {"png8", "png24", "png32", "png48", "png64", "-interlace PNG png", "bmp", "bmp3", "tiff",
        "-depth 16 -compress lzw tiff", "-define tiff:endian=msb tiff",
        "-define webp:lossless=true webp", "pgm", "-compress none pgm", "-depth 16 pgm", "ppm"}) {
    CAPTURE(std::string(form));
    CHECK(mean_gap(converted(clean, form), clean) < 0.01);
  }
  for (const char* form :
       {"jpg", "-interlace JPEG jpg", "-colorspace CMYK jpg", "-type TrueColor jpg", "webp"}) {
    CAPTURE(std::string(form));
    CHECK(mean_gap(converted(clean, "-quality 95 "s + form), clean) < 2);
  }
}

TEST_CASE("10, 12 and 14 bits in a 16-bit file span the whole range") {
  const cv::Mat clean = full_range_sample();
  for (const double white : {255, 1023, 4095, 16383, 65535}) {
    cv::Mat deep;
    clean.convertTo(deep, CV_16U, white / 255);
    CHECK(mean_gap(encode_picture(deep, ".png"), clean) == 0);
  }
}

TEST_CASE("all eight EXIF orientations come out upright") {
  const cv::Mat clean = sample("left");
  for (int orientation = 1; orientation <= 8; ++orientation) {
    cv::Mat stored = clean.clone();
    const int flips = (orientation - 1) % 4;
    if (flips > 0) cv::flip(clean, stored, std::array{1, -1, 0}.at(flips - 1));
    if (orientation > 4) stored = stored.t();
    const std::string exif = "\xff\xe1\0\x22"s +
                             "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"s +
                             static_cast<char>(orientation) + std::string(6, '\0');
    CAPTURE(orientation);
    CHECK(mean_gap(encode_picture(stored, ".jpg").insert(2, exif), clean) < 1.5);
  }
}

TEST_CASE("HEIC reads, and is refused when cut off") {
  const cv::Mat clean = sample("left");
  const std::string bytes = converted(clean, "-type TrueColor -quality 95 heic");
  REQUIRE(bytes.substr(4, 4) == "ftyp");
  CHECK(mean_gap(bytes, clean) < 2.5);
  CHECK_HAS(error_of([&] { decode_picture(bytes.substr(0, bytes.size() * 3 / 4), "x"); }),
            "cut off");
}

TEST_CASE("PGM samples are value / maxval, whatever the maxval, comments or line ends") {
  const cv::Mat expected = (cv::Mat_<uchar>(1, 3) << 0, 85, 255);
  for (const std::string& bytes :
       {"P2 3 1 150 0 50 150"s, "P5\n3 1\n150\n\0\x32\x96"s, "P5\r\n3 1\r\n150\r\n\0\x32\x96"s,
        "P2\r\n# a comment\r\n3 # another\r\n1\r\n3\r\n0 1\r\n3\r\n"s,
        "P5 3 1 3000 \0\0\x03\xe8\x0b\xb8"s}) {
    CHECK(mean_gap(bytes, expected) == 0);
  }
  CHECK_HAS(error_of([] { decode_picture("P2 1 1 100 101", "x"); }), "above the maxval");
  CHECK_HAS(error_of([] { decode_picture("P2 1 1 0 0", "x"); }), "maxval 0");
  CHECK_HAS(error_of([] { decode_picture("P2 -1 1 9 0", "x"); }), "malformed");
}

TEST_CASE("a file that is cut off anywhere is an error that names it") {
  const cv::Mat clean = sample("up");
  Random random(11);
  for (const char* form :
       {"jpg", "-interlace JPEG jpg", "png", "bmp3", "webp", "tiff", "pgm", "-compress none pgm"}) {
    const std::string bytes = converted(clean, form);
    for (int trial = 0; trial < 6; ++trial) {
      const std::string part = bytes.substr(0, random.below(bytes.size() * 9 / 10));
      CAPTURE(std::string(form));
      CHECK_HAS(error_of([&] { decode_picture(part, "half.x"); }), "cannot read half.x");
    }
  }
}

TEST_CASE("a thumbnail's end does not hide a cut, and an appended video is no cut") {
  const cv::Mat clean = sample("up");
  const std::string plain = encode_picture(clean, ".jpg");
  const std::string with_thumbnail =
      std::string(plain).insert(2, "\xff\xe5\0\x06\xff\xd8\xff\xd9"s);
  CHECK_HAS(error_of([&] { decode_picture(with_thumbnail.substr(0, plain.size() - 300), "x"); }),
            "cut off");
  CHECK(mean_gap(with_thumbnail + "....ftypmp42\xff\x01", clean) < 1.5);
}

TEST_CASE("a header past the size limit is refused before decoding") {
  const cv::Mat small(8, 8, CV_8U, cv::Scalar(9));
  std::string jpeg = encode_picture(small, ".jpg");
  jpeg.replace(jpeg.find("\xff\xc0") + 5, 4, "\x7f\0\x7f\0"s);
  for (
      const std::string& bytes :
      {jpeg, encode_picture(small, ".png").replace(16, 8, "\0\0\x7f\0\0\0\x7f\0"s),
       encode_picture(small, ".bmp").replace(18, 8, "\0\x7f\0\0\0\x7f\0\0"s),
       "P5 30000 30000 255 x"s,
       "II*\0\x08\0\0\0\x02\0\0\x01\x04\0\x01\0\0\0\0\x7f\0\0\x01\x01\x03\0\x01\0\0\0\0\x7f\0\0"s}) {
    CHECK_HAS(error_of([&] { decode_picture(bytes, "x"); }), "limit of 250 megapixels");
  }
}

TEST_CASE("a large file past the limit is refused before it is read") {
  const TempFolder folder;
  const Path path = folder.write("huge.pgm", "P5 20000 20000 255\n");
  resize_file(path, 400'000'019);
  CHECK_HAS(error_of([&] { read_picture_file(path); }), "huge.pgm: 20000x20000 pixels is more");
}

TEST_CASE("a large JPEG is decoded no larger than needed") {
  const Picture picture =
      decode_picture(encode_picture(empty_room({2000, 1200}), ".jpg"), "x", {450});
  CHECK(picture.pixels.size() == cv::Size(500, 300));
  CHECK(picture.reduction == 4);
}

TEST_SUITE_END();

}  // namespace
}  // namespace facedir::test
