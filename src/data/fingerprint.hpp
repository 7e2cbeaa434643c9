#pragma once

#include <cstdint>
#include <string_view>

#include "media/picture.hpp"
#include "model/model.hpp"

namespace facedir {

// Stays the same when a picture is renamed or its metadata edited and, for CMU, when it is met at
// another scale. `picture` is what `bytes` decode to, in grey and at any reduction. `scheme` is
// that of the model which the result is to be compared with.
std::uint64_t fingerprint(const Path& path, std::string_view bytes, const Picture& picture,
                          std::string_view scheme = kFingerprintScheme);

}  // namespace facedir
