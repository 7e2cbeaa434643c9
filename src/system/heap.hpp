#pragma once

namespace facedir {

// Asks for the start of the heap in huge pages. Otherwise a run on one picture spends a third of
// its time on page faults. For a program's start; a library must leave the heap alone.
void prepare_heap();

}  // namespace facedir
