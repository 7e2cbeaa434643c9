#include "report/contact_sheet.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <opencv2/imgproc.hpp>

#include "media/picture.hpp"
#include "report/html.hpp"
#include "report/overlay.hpp"

namespace facedir {

std::string photo_figure(std::string_view bytes, float long_side, const Result& result,
                         const std::vector<const Detection*>& marked) {
  constexpr int kSide = 200;
  cv::Mat small = decode_picture(bytes, result.source, {kSide, true}).pixels;
  const double scale = 1.0 * kSide / std::max(small.cols, small.rows);
  cv::resize(small, small,
             {std::max(cvRound(small.cols * scale), 1), std::max(cvRound(small.rows * scale), 1)},
             0, 0, cv::INTER_AREA);
  std::vector<std::string> remarks;
  for (const Detection* face : marked) {
    remarks.push_back(
        fmt::format("#{} {}", face->id, face->is_obscure ? "uncertain" : face->direction));
    if (!face->box) continue;
    const Box box = face->box->scaled(kSide / long_side);
    const cv::Rect frame = to_cv(Box::around(box.centre(), box.width + 8, box.height + 8));
    cv::rectangle(small, frame, cv::Scalar::all(0), 3);
    cv::rectangle(small, frame, colour_for(*face), 2);
  }
  constexpr std::size_t kMostRemarks = 4;
  if (remarks.size() > kMostRemarks) {
    remarks[kMostRemarks - 1] = fmt::format("and {} more", remarks.size() - kMostRemarks + 1);
    remarks.resize(kMostRemarks);
  }
  return fmt::format(
      "<figure title=\"{}\">{}<figcaption>{}<br><small>{}</small></figcaption></figure>\n",
      escaped(result.source), picture_tag(small, "jpeg", ""),
      escaped(Path(result.source).filename().string()),
      escaped(fmt::format("{}", fmt::join(remarks, ", "))));
}

void ContactSheet::add(const std::string& category, const std::string& figure) {
  Group& group = groups_[category];
  ++group.count;
  if (++count_ <= kMostPhotos) group.figures += figure;
}

std::string ContactSheet::html(const std::vector<std::string>& classes) const {
  if (count_ == 0) return "";
  std::vector<std::string> order = classes;
  std::ranges::stable_partition(order, [](const std::string& name) { return name == "straight"; });
  order.insert(order.end(), {"uncertain", "no_face"});
  std::string links;
  std::string sections;
  for (std::size_t index = 0; index < order.size(); ++index) {
    const auto group = groups_.find(order[index]);
    if (group == groups_.end()) continue;
    const std::string title = fmt::format("{}: {}", escaped(order[index]), group->second.count);
    links += fmt::format("<a href=\"#photos{}\">{}</a>\n", index, title);
    sections += fmt::format("<h3 id=\"photos{}\">{}</h3>\n<div class=\"sheet\">\n{}</div>\n", index,
                            title, group->second.figures);
  }
  return fmt::format(
      "<h2>Photos: {}</h2>\n<p class=\"row\">{}</p>\n<p>Faces that turn away are framed.{}</p>\n{}",
      count_, links,
      count_ > kMostPhotos ? fmt::format(" The first {} photos are shown.", kMostPhotos) : "",
      sections);
}

}  // namespace facedir
