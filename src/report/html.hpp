#pragma once

#include <functional>
#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

// What all pages share. They need no other file and no network.

namespace facedir {

// Cells of text, headings first, for both the terminal and a web page.
using TextTable = std::vector<std::vector<std::string>>;

// Text that stays text inside HTML, SVG or XML, in attributes too.
std::string escaped(const std::string& text);

// Up to where the content begins.
std::string page_start(const std::string& title);

// `type` is "png" or "jpeg".
std::string picture_tag(const cv::Mat& pixels, const std::string& type, const std::string& alt);

// Further attributes for a cell; rows and columns count from the first that is no heading.
using CellStyle = std::function<std::string(std::size_t row, std::size_t column)>;
std::string table_tag(const TextTable& table, bool has_headings, const CellStyle& style = {});

}  // namespace facedir
