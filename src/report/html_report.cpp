#include "report/html_report.hpp"

#include <algorithm>
#include <numeric>

#include "base/error.hpp"
#include "image/encoder.hpp"
#include "image/resample.hpp"
#include "media/picture.hpp"
#include "report/plot.hpp"
#include "report/training_summary.hpp"
#include "report/weight_picture.hpp"

namespace facedir {
namespace {

std::string confusion_tag(const Metrics& metrics) {
  const std::string table =
      table_tag(confusion_table(metrics), true, [&](std::size_t row, std::size_t column) {
        const std::vector<int>& counts = metrics.confusion[row];
        const double share = 1.0 * counts[column] / std::reduce(counts.begin(), counts.end());
        return fmt::format(
            " style=\"{}background: rgba({}, {:.2f})\"", share == 0 ? "color: #bbb; " : "",
            metrics.labels[row] == metrics.answers[column] ? "31, 111, 178" : "217, 102, 31",
            0.55 * std::sqrt(share));
      });
  return metrics.answers.size() > 7 ? "<div class=\"many\">" + table + "</div>\n" : table;
}

Plot confidence_plot(const Metrics& metrics, const Model& model) {
  Plot plot{"Accuracy against confidence",
            "least confidence accepted",
            "%",
            {{"right, of those accepted", {}}, {"accepted", {}}}};
  plot.markers.emplace_back(model.min_confidence, "uncertain below this");
  for (int step = 0; step <= 50; ++step) {
    const double least = step / 50.0;
    Tally accepted;
    for (const Outcome& outcome : metrics.outcomes) {
      if (outcome.face && outcome.face->confidence >= least) accepted.add(outcome);
    }
    if (accepted.labelled > 0) plot.series[0].points.emplace_back(least, 100 * accepted.accuracy());
    plot.series[1].points.emplace_back(least, 100.0 * accepted.labelled / metrics.overall.labelled);
  }
  return plot;
}

std::string thumbnail_tag(const Path& path, const std::optional<Box>& box,
                          const std::string& alt) try {
  constexpr int kSide = 140;
  const Picture picture = read_picture(path, {4 * kSide});
  Box region = whole(picture.pixels);
  if (box) region = crop_region(box->scaled(1 / picture.reduction));
  const cv::Size size = to_cv(region).size() * (kSide / region.size());
  Matrix small(std::max(size.height, 1), std::max(size.width, 1));
  resample(view_of(picture.pixels), region, small);
  return picture_tag(to_grey(as_mat(small)), "jpeg", alt);
} catch (const Error&) {
  return "";  // the caption says that it is unreadable
}

struct Mistake {
  Path path;
  std::optional<Box> box;
  std::string caption;
};

std::string gallery(const char* title, const std::vector<Mistake>& mistakes) {
  constexpr std::size_t kShown = 120;
  std::string html = fmt::format("<h2>{}: {}</h2>\n", title, mistakes.size());
  if (mistakes.size() > kShown) html += fmt::format("<p>The first {} are shown.</p>\n", kShown);
  html += "<div class=\"row faces\">\n";
  for (const auto& [path, box, caption] :
       std::span(mistakes).first(std::min(mistakes.size(), kShown))) {
    html += fmt::format("<figure>{}<figcaption>{}<br><small>{}</small></figcaption></figure>\n",
                        thumbnail_tag(path, box, caption), escaped(caption),
                        escaped(path.filename().string()));
  }
  return html + "</div>\n";
}

std::string misread_sections(const Metrics& metrics) {
  std::vector<Mistake> misread;
  for (const Outcome* outcome : metrics.misread()) {
    const auto& face = outcome->face;
    misread.push_back({outcome->sample.path, face && face->box ? face->box : outcome->sample.box,
                       outcome->verdict()});
  }
  std::vector<Mistake> extra;
  for (const FalseFaces& picture : metrics.false_faces) {
    for (const Box box : picture.boxes) extra.push_back({picture.sample.path, box, "no such face"});
  }
  return (metrics.outcomes.empty() ? "" : gallery("Misread", misread)) +
         (metrics.false_faces.empty() ? "" : gallery("False faces", extra));
}

std::string curves_tag(const std::vector<NamedHistory>& histories) {
  const Plot accuracy = accuracy_curves(histories);
  return fmt::format("<div class=\"row\">\n{}{}</div>\n", to_svg(error_curves(histories)),
                     accuracy.series.empty() ? "" : to_svg(accuracy));
}

std::string model_sections(const Metrics& metrics, const Model& model) {
  std::string html = fmt::format("<h1>Evaluation of {}</h1>\n{}", escaped(metrics.model),
                                 table_tag(headline_table(metrics), false));
  if (metrics.overall.labelled > 0) {
    html += "<h2>Confusion matrix and confidence</h2>\n<div class=\"row\">\n" +
            confusion_tag(metrics) + to_svg(confidence_plot(metrics, model)) + "</div>\n";
  }
  html += "<h2>By group</h2>\n<div class=\"row\">\n";
  for (const Grouping& grouping : metrics.groupings) {
    if (!grouping.groups.empty()) html += table_tag(grouping_table(metrics, grouping), true);
  }
  if (metrics.false_per_set.size() > 1) html += table_tag(false_face_table(metrics), true);
  html += fmt::format("</div>\n<h2>Training: {}</h2>\n{}", escaped(outline(model.main().network)),
                      curves_tag({{metrics.model, &model.main().history}}));
  if (model.networks.contains("classifier")) {
    html +=
        "<h2>What the first layer learned</h2>\n<p>Light pixels excite a unit and dark ones "
        "inhibit it. A hidden unit's bars are its weights to the outputs: blue for, orange "
        "against.</p>\n" +
        picture_tag(draw_weights(model), "png", "each unit's weights as a picture") + '\n';
  }
  return html + misread_sections(metrics);
}

}  // namespace

std::vector<NamedHistory> histories_of(const std::vector<Metrics>& all,
                                       const std::vector<Model>& models) {
  std::vector<NamedHistory> histories;
  for (std::size_t index = 0; index < all.size(); ++index) {
    histories.push_back({all[index].model, &models[index].main().history});
  }
  return histories;
}

std::string html_report(const std::vector<Metrics>& all, const std::vector<Model>& models) {
  const bool is_several = all.size() > 1;
  std::string html = page_start(is_several ? "models compared" : all[0].model);
  if (is_several) {
    html += fmt::format("<h1>{} models on {}</h1>\n{}<br>\n{}", all.size(), escaped(all[0].data),
                        table_tag(comparison_table(all, models), true),
                        curves_tag(histories_of(all, models)));
  }
  for (std::size_t index = 0; index < all.size(); ++index)
    html += model_sections(all[index], models[index]);
  return html + "</html>\n";
}

}  // namespace facedir
