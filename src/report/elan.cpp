#include "report/elan.hpp"

#include <fmt/chrono.h>

#include <cmath>
#include <ctime>

#include "base/names.hpp"
#include "data/output_kinds.hpp"
#include "report/html.hpp"

namespace facedir {
namespace {

std::string file_url(const Path& file) {
  std::string url = "file://";
  for (const unsigned char byte : absolute(file).lexically_normal().string()) {
    const bool is_plain =
        (byte < 128 && std::isalnum(byte) != 0) ||
        std::string_view("/-._").find(static_cast<char>(byte)) != std::string_view::npos;
    url += is_plain ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
  }
  return url;
}

}  // namespace

std::string elan_document(const Path& video, const std::vector<Episode>& episodes) {
  std::string slots;
  std::map<std::pair<int, Episode::Tier>, std::string> tiers;
  int count = 0;
  for (const auto& [face, tier, kind, start, end] : episodes) {
    const long first = std::lround(1000 * start);
    const long last = std::lround(1000 * end);
    if (first == last) continue;
    slots += fmt::format("    <TIME_SLOT TIME_SLOT_ID=\"ts{}\" TIME_VALUE=\"{}\"/>\n",
                         2 * count + 1, first);
    slots += fmt::format("    <TIME_SLOT TIME_SLOT_ID=\"ts{}\" TIME_VALUE=\"{}\"/>\n",
                         2 * count + 2, last);
    ++count;
    tiers[{face, tier}] += fmt::format(
        "    <ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID=\"a{}\" TIME_SLOT_REF1=\"ts{}\" "
        "TIME_SLOT_REF2=\"ts{}\"><ANNOTATION_VALUE>{}</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></"
        "ANNOTATION>\n",
        count, 2 * count - 1, 2 * count, escaped(kind));
  }
  std::string text = fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
{}
<ANNOTATION_DOCUMENT AUTHOR="facedir" DATE="{:%FT%TZ}" FORMAT="3.0" VERSION="3.0"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:noNamespaceSchemaLocation="http://www.mpi.nl/tools/elan/EAFv3.0.xsd">
  <HEADER MEDIA_FILE="" TIME_UNITS="milliseconds">
    <MEDIA_DESCRIPTOR MEDIA_URL="{}" MIME_TYPE="video/{}"/>
    <PROPERTY NAME="lastUsedAnnotationId">{}</PROPERTY>
  </HEADER>
  <TIME_ORDER>
{}  </TIME_ORDER>
)",
                                 kUneditedElan, fmt::gmtime(std::time(nullptr)), file_url(video),
                                 lower_extension(video) == ".mp4" ? "mp4" : "*", count, slots);
  for (const auto& [key, annotations] : tiers) {
    text += fmt::format(
        "  <TIER TIER_ID=\"face {0} {1}\" PARTICIPANT=\"face {0}\" ANNOTATOR=\"facedir\" "
        "LINGUISTIC_TYPE_REF=\"head\">\n{2}  </TIER>\n",
        key.first, name_of(key.second), annotations);
  }
  return text +
         "  <LINGUISTIC_TYPE LINGUISTIC_TYPE_ID=\"head\" TIME_ALIGNABLE=\"true\" "
         "GRAPHIC_REFERENCES=\"false\"/>\n"
         "</ANNOTATION_DOCUMENT>\n";
}

}  // namespace facedir
