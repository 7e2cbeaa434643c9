#include <libheif/heif_version.h>

#include <opencv2/imgproc.hpp>

#include "base/checksum.hpp"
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
        "-depth 16 -compress lzw tiff", "-define tiff:endian=msb tiff", "tiff64",
        "-depth 16 -type TrueColor -interlace Plane tiff",
        "-depth 32 -define quantum:format=floating-point -compress zip tiff",
        "-define webp:lossless=true webp", "pgm", "-compress none pgm", "-depth 16 pgm", "ppm"}) {
    CAPTURE(std::string(form));
    CHECK(mean_gap(converted(clean, form), clean) < 0.01);
  }
  for (const char* form : {"jpg", "-interlace JPEG jpg", "-colorspace CMYK jpg",
                           "-type TrueColor jpg", "webp", "-type Palette tiff"}) {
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

std::string exif_block(int orientation) {
  return "MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"s + static_cast<char>(orientation) +
         std::string(6, '\0');
}

std::string big_endian(std::uint32_t value, int bytes = 4) {
  std::string text;
  while (bytes-- > 0) text += static_cast<char>(value >> (8 * bytes));
  return text;
}

std::string little_endian(std::uint32_t value, int bytes = 4) {
  std::string text = big_endian(value, bytes);
  return {text.rbegin(), text.rend()};
}

std::string jpeg_segment(char marker, const std::string& data) {
  return "\xff"s + marker + big_endian(data.size() + 2, 2) + data;
}

std::string png_chunk(const std::string& type, const std::string& data) {
  return big_endian(data.size()) + type + data + big_endian(checksum(type + data));
}

std::string webp_with_exif(const cv::Mat& picture, const std::string& exif) {
  const std::string chunks = "WEBPVP8X\x0a\0\0\0\x08\0\0\0"s + little_endian(picture.cols - 1, 3) +
                             little_endian(picture.rows - 1, 3) +
                             encode_picture(picture, ".webp").substr(12) + "EXIF" +
                             little_endian(exif.size()) + exif;
  return "RIFF" + little_endian(chunks.size()) + chunks;
}

// A grey TIFF of one strip, whose last field is `extra`.
std::string tiff_header(int width, int height, const std::string& extra = "") {
  std::string fields;
  for (const auto& [tag, value] :
       {std::pair{256, width}, {257, height}, {258, 8}, {262, 1}, {273, 8}, {279, 64}}) {
    fields += little_endian(tag, 2) + "\x04\0\x01\0\0\0"s + little_endian(value);
  }
  fields += extra;
  return "II*\0\x08\0\0\0"s + little_endian(fields.size() / 12, 2) + fields + std::string(4, '\0');
}

TEST_CASE("all eight orientations come out upright, wherever the tag stands") {
  const cv::Mat clean = sample("left");
  const std::string xmp = jpeg_segment('\xe1', "http://ns.adobe.com/xap/1.0/\0<x/>"s);
  constexpr std::array kNames{"top-left", "top-right", "bottom-right", "bottom-left",
                              "left-top", "right-top", "right-bottom", "left-bottom"};
  for (int orientation = 1; orientation <= 8; ++orientation) {
    cv::Mat stored = clean.clone();
    const int flips = (orientation - 1) % 4;
    if (flips > 0) cv::flip(clean, stored, std::array{1, -1, 0}.at(flips - 1));
    if (orientation > 4) stored = stored.t();
    const std::string exif = exif_block(orientation);
    const std::string segment = jpeg_segment('\xe1', "Exif\0\0"s + exif);
    const std::string png = encode_picture(stored, ".png");
    const std::string tag = "-orient "s + kNames.at(orientation - 1);
    const std::string tiled = " -define tiff:tile-geometry=48x32 tiff";
    int form = 0;
    for (const std::string& bytes :
         {encode_picture(stored, ".jpg").insert(2, segment),
          encode_picture(stored, ".jpg").insert(20, xmp + segment),
          std::string(png).insert(33, png_chunk("eXIf", exif)),
          std::string(png).insert(png.size() - 12, png_chunk("eXIf", exif)),
          webp_with_exif(stored, exif), webp_with_exif(stored, "Exif\0\0"s + exif),
          converted(stored, tag + " tiff"), converted(stored, tag + tiled),
          converted(stored, tag + " -colorspace CMYK" + tiled)}) {
      CAPTURE(orientation);
      CAPTURE(++form);
      CHECK(mean_gap(bytes, clean) < 1.5);
    }
  }
}

TEST_CASE("what is transparent is seen as on white") {
  const cv::Mat clean = sample("left");
  const cv::Mat black = cv::Mat::zeros(clean.size(), CV_8U);
  cv::Mat ink;
  cv::merge(std::vector<cv::Mat>{black, black, black, 255 - clean}, ink);
  for (const char* form : {"png32", "png64", "-define png:color-type=4 png", "tiff",
                           "-depth 16 -type TrueColorAlpha -interlace Plane tiff",
                           "-define webp:lossless=true webp", "bmp"}) {
    CAPTURE(std::string(form));
    CHECK(mean_gap(converted(ink, form), clean) < 0.5);
  }
  // Black is the same when premultiplied, so only the tag need change. ImageMagick 7 gets it wrong.
  std::string associated = converted(ink, "tiff");
  associated.replace(associated.rfind("\x52\x01\x03\0\x01\0\0\0\x02"s), 9,
                     "\x52\x01\x03\0\x01\0\0\0\x01"s);
  CHECK(mean_gap(associated, clean) < 0.5);
  cv::Mat erased = clean.clone();
  erased.colRange(64, 128) = 255;
  cv::Mat hidden;
  cv::merge(std::vector<cv::Mat>{clean, clean, clean, erased < 255}, hidden);
  CHECK(mean_gap(encode_picture(hidden, ".png"), erased) == 0);
  CHECK(mean_gap(converted(hidden, "png8"), erased) == 0);
}

TEST_CASE("an animated WebP gives its first frame") {
  const cv::Mat clean = sample("left");
  const std::string bytes =
      converted(clean, "'(' +clone -negate ')' -define webp:lossless=true webp");
  REQUIRE(has(bytes, "ANMF"));
  CHECK(mean_gap(bytes, clean) == 0);
}

TEST_CASE("a corrupt JPEG is an error, and one that lacks only its end marker reads") {
  const cv::Mat clean = sample("up");
  for (const char* form : {"jpg", "-interlace JPEG jpg"}) {
    const std::string bytes = converted(clean, "-quality 95 "s + form);
    CHECK(mean_gap(bytes.substr(0, bytes.size() - 2), clean) < 1.5);
    CHECK(mean_gap(std::string(bytes).insert(20, 3, '\0'), clean) < 1.5);  // padding in the header
    const std::size_t last_scan = bytes.rfind("\xff\xda");
    CHECK_HAS(error_of([&] {
                decode_picture(std::string(bytes).replace(last_scan + 200, 300, 300, '\0'), "x");
              }),
              "Corrupt JPEG data");
    CHECK_HAS(error_of([&] { decode_picture(bytes.substr(0, last_scan), "x"); }), "cut off");
  }
}

TEST_CASE("what cannot be read rightly is refused by its real name") {
  const cv::Mat clean = sample("up");
  const auto refusal = [](const std::string& bytes, const char* name = "x") {
    return error_of([&] { decode_picture(bytes, name); });
  };
  CHECK_HAS(refusal(converted(clean, "'(' +clone ')' tiff")), "TIFF file of 2 pages");
  std::string pyramid = converted(
      clean,
      "'(' +clone -resize 50% ')' tiff");  // its second page is then marked as a smaller copy
  const std::string subfile_type = "\xfe\0\x04\0\x01\0\0\0"s;
  pyramid.at(pyramid.rfind(subfile_type) + subfile_type.size()) = 1;
  CHECK(mean_gap(pyramid, clean) == 0);
  CHECK_HAS(refusal(converted(clean, "tiff"), "x.NEF"), "camera RAW");
  CHECK_HAS(refusal(converted(clean, "tiff").replace(8, 2, "CR")), "camera RAW");
  CHECK_HAS(refusal("\0\0\0\x18"
                    "ftypcrx ...."s),
            "camera RAW");
  const std::string dng_version = "\x12\xc6\x01\0\x04\0\0\0\x01\x04\0\0"s;
  CHECK_HAS(refusal(tiff_header(8, 8, dng_version)), "camera RAW");
  std::string big = converted(clean, "tiff64");
  for (const std::string& side : {"\0\x01"s, "\x01\x01"s}) {
    big.replace(big.rfind(side + "\x03\0\x01\0\0\0\0\0\0\0"s) + 12, 2, "\0\x7f"s);
  }
  CHECK_HAS(refusal(big), "limit of 250 megapixels");
  // The brand of iOS 18 on a file that no libheif takes: only an old one is blamed.
  const std::string message = refusal(
      "\0\0\0\x18"
      "ftypheic\0\0\0\0heictmap"s);
  CHECK_HAS(message, LIBHEIF_NUMERIC_VERSION < 0x01120000 ? "needs libheif 1.18"
                                                          : "HEIC picture is damaged");
}

TEST_CASE("pictures that follow each other are taken one by one, without their companions") {
  const std::string jpeg = encode_picture(sample("up"), ".jpg");
  const std::string with_gain_map =
      std::string(jpeg).insert(
          20,
          jpeg_segment('\xe2',
                       "MPF\0MM\0*\0\0\0\x08\0\x01\xb0\x01\0\x04\0\0\0\x01\0\0\0\x02\0\0\0\0"s)) +
      encode_picture(empty_room({9, 9}), ".jpg");
  std::string all = with_gain_map + jpeg + "a phone's trailer";
  for (const char* type : {".png", ".pgm", ".webp", ".bmp", ".jpg"})
    all += encode_picture(sample("up"), type);
  int count = 0;
  for (std::string_view rest = all; !rest.empty(); ++count) {
    CHECK(take_picture(rest, "-").pixels.size() == cv::Size(128, 120));
  }
  CHECK(count == 7);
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
  for (const std::string& bytes :
       {jpeg,
        encode_picture(small, ".png")
            .replace(8, 25, png_chunk("IHDR", "\0\0\x7f\0\0\0\x7f\0\x08\0\0\0\0"s)),
        encode_picture(small, ".bmp").replace(18, 8, "\0\x7f\0\0\0\x7f\0\0"s),
        "P5 30000 30000 255 x"s, tiff_header(30000, 30000)}) {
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
