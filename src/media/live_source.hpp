#pragma once

#include <functional>

#include "media/source.hpp"

// Sources that are read on a thread of their own, so that their silence shows as a stall.

namespace facedir {

// Keeps only the newest frame, so that a slow reader skips frames and never falls behind. Times are
// those of arrival, as many streams carry none. Bad frames are passed over. `what` is for messages:
// "camera 0". If the options ask to reconnect, `reopen` is called until it does not throw.
std::unique_ptr<Source> make_live_source(const std::string& name, const std::string& what,
                                         std::unique_ptr<Capture> capture,
                                         const SourceOptions& options,
                                         std::function<std::unique_ptr<Capture>()> reopen = {});

// Gives all that `source` does, in order.
std::unique_ptr<Source> with_stalls(std::unique_ptr<Source> source);

}  // namespace facedir
