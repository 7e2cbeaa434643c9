#include "report/html.hpp"

#include <fmt/format.h>

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <boost/archive/iterators/xml_escape.hpp>

#include "media/picture.hpp"
#include "model/tensor_file.hpp"

namespace facedir {
namespace {

constexpr const char* kStyle = R"(
body { font: 15px/1.45 system-ui, sans-serif; color: #222; background: #fff; max-width: 1100px;
       margin: 2em auto; padding: 0 1em }
h2 { margin-top: 1.8em; border-bottom: 1px solid #ddd }
table { border-collapse: collapse; display: block; max-width: 100%; overflow-x: auto }
h1 { overflow-wrap: anywhere }
th, td { padding: .25em .8em; text-align: right; border-bottom: 1px solid #eee }
th:first-child, .facts td { text-align: left }
.facts td, figcaption { overflow-wrap: anywhere }
.facts th { white-space: nowrap }
.row { display: flex; flex-wrap: wrap; gap: 1.2em 2.5em; align-items: flex-start }
.faces { gap: 1em }
img, svg { max-width: 100%; height: auto }
figure { margin: 0; width: 140px; font-size: 12px }
small { color: #666 }
.many { max-width: 100%; font-size: 13px }
.many td, .many th { padding: .2em .4em; min-width: 1.6em }
.many tr:first-child th + th { writing-mode: vertical-rl; transform: rotate(180deg); text-align: left }
h3, .problem { overflow-wrap: anywhere }
section { content-visibility: auto; contain-intrinsic-size: auto 600px }
.wide { overflow-x: auto }
.wide > svg { min-width: 900px }
.problem { background: #fff3e0; border-left: 4px solid #d55e00; padding: .5em 1em; max-height: 16em; overflow: auto }
.sheet { display: grid; grid-template-columns: repeat(auto-fill, minmax(150px, 1fr)); gap: 1em }
.sheet figure { width: auto; content-visibility: auto; contain-intrinsic-size: auto 190px }
.sheet img { width: 100%; height: 150px; object-fit: contain; background: #f3f3f3 }
#videos th { white-space: nowrap }
th button { all: unset; cursor: pointer }
th button:focus-visible { outline: auto }
th[aria-sort=ascending] button::after { content: " ▲" }
th[aria-sort=descending] button::after { content: " ▼" }
)";

std::string base64(const std::string& bytes) {
  namespace iterators = boost::archive::iterators;
  using Letters = iterators::base64_from_binary<iterators::transform_width<const char*, 6, 8>>;
  const std::string letters(Letters(bytes.data()), Letters(bytes.data() + bytes.size()));
  return letters + std::string((4 - letters.size() % 4) % 4, '=');
}

}  // namespace

std::string escaped(const std::string& text) {
  using Escaping = boost::archive::iterators::xml_escape<const char*>;
  // Through JSON, since writing that turns bytes which are not UTF-8 into U+FFFD.
  const std::string plain = nlohmann::json::parse(json_text(nlohmann::json(printable(text))));
  std::string result;
  std::copy(Escaping(plain.data()), Escaping(plain.data() + plain.size()),
            std::back_inserter(result));
  return result;
}

std::string page_start(const std::string& title) {
  return fmt::format(
      "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; "
      "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
      "<title>facedir: {}</title>\n<style>{}</style>\n",
      escaped(title), kStyle);
}

std::string picture_tag(const cv::Mat& pixels, const std::string& type, const std::string& alt) {
  return fmt::format(R"(<img alt="{}" src="data:image/{};base64,{}">)", escaped(alt), type,
                     base64(encode_picture(pixels, "." + type, 72)));
}

std::string table_tag(const TextTable& table, bool has_headings, const CellStyle& style) {
  std::string html = has_headings ? "<table>\n" : "<table class=\"facts\">\n";
  for (std::size_t row = 0; row < table.size(); ++row) {
    html += "<tr>";
    for (std::size_t column = 0; column < table[row].size(); ++column) {
      const bool is_heading = column == 0 || (has_headings && row == 0);
      html += fmt::format("<{0}{1}>{2}</{0}>", is_heading ? "th" : "td",
                          style && !is_heading ? style(row - 1, column - 1) : "",
                          escaped(table[row][column]));
    }
    html += "</tr>\n";
  }
  return html + "</table>\n";
}

}  // namespace facedir
