#include "cli/update_spool.hpp"

#include <cerrno>
#include <system_error>

#include "base/error.hpp"

namespace facedir {
namespace {

void require_spooled(bool has_worked) {
  if (!has_worked)
    throw Error("cannot use a temporary file: {}", std::generic_category().message(errno));
}

// One description of the layout serves both ways: `move` is fread or fwrite.
template <typename Move>
void transfer(SpooledUpdate& entry, std::FILE* file, Move move) {
  const auto plain = [&](auto&... values) {
    (require_spooled(move(&values, sizeof values, 1, file) == 1), ...);
  };
  const auto each = [&](auto& items, auto visit) {
    std::size_t count = items.size();
    plain(count);
    items.resize(count);
    for (auto& item : items) visit(item);
  };
  const auto detection = [&](Detection& face) {
    plain(face.id, face.confidence, face.box, face.angles, face.is_obscure, face.expected_error);
    each(face.direction, plain);
    each(face.scores, plain);
    each(face.doubt, plain);
  };
  plain(entry.moment, entry.frame, entry.update.seconds, entry.update.is_repeat);
  each(entry.update.faces, detection);
  each(entry.update.steady_faces, detection);
  each(entry.update.heads, plain);
}

}  // namespace

UpdateSpool::UpdateSpool() : file_(std::tmpfile(), std::fclose) {
  require_spooled(file_ != nullptr);
}

void UpdateSpool::write(SpooledUpdate entry) {
  transfer(entry, file_.get(), std::fwrite);
  ++unread_;
}

void UpdateSpool::rewind() { require_spooled(std::fseek(file_.get(), 0, SEEK_SET) == 0); }

std::optional<SpooledUpdate> UpdateSpool::read() {
  if (unread_-- <= 0) return std::nullopt;
  SpooledUpdate entry;
  transfer(entry, file_.get(), std::fread);
  return entry;
}

}  // namespace facedir
