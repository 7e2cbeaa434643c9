#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "live/episodes.hpp"
#include "report/contact_sheet.hpp"
#include "report/html.hpp"
#include "system/files.hpp"

namespace facedir {

// The folder of `classify --report`. It is brought up to date as videos finish, so that a run which
// is killed keeps those.
class BatchReport {
 public:
  // Throws if the folder cannot be written, or a file in it is not an earlier report's.
  BatchReport(const Path& folder, std::vector<std::string> classes);

  const Path& folder() const { return folder_; }

  void add_rows(const std::string& csv);
  void add_photo(const std::string& category, const std::string& figure) {
    sheet_.add(category, figure);
  }
  void add_video(const std::string& source, const EpisodeLog& log, const std::string& timeline);

  // Something that the results lack, in a sentence that names the file.
  void add_problem(const std::string& message);

  void finish() { save(true); }

 private:
  struct Video {
    std::string source;
    double length = 0;
    std::map<int, Totals> totals;
    std::string timeline;
  };

  void save(bool is_finished);
  std::vector<std::string> kinds() const;
  std::string summary_csv() const;
  std::string videos_html() const;

  Path folder_;
  std::vector<std::string> classes_;
  PendingFile faces_;
  PendingFile episodes_;
  std::string unwritten_rows_;
  std::vector<Video> videos_;
  ContactSheet sheet_;
  std::vector<std::string> problems_;
  bool has_saved_ = false;
  std::chrono::steady_clock::time_point next_save_;
};

}  // namespace facedir
