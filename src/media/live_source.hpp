#pragma once

#include "media/source.hpp"

namespace facedir {

// Reads `capture` on a thread of its own and keeps only the newest frame, so that a slow reader
// skips frames and never falls behind. Times are those of arrival, as many streams carry none.
// `what` is for messages: "camera 0".
std::unique_ptr<Source> make_live_source(const std::string& name, const std::string& what,
                                         std::unique_ptr<Capture> capture, int every);

}  // namespace facedir
