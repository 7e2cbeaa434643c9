#pragma once

namespace facedir {

// From now on, any signal that would end the program only makes `stop_requested` true, however
// often it comes: a closing terminal and `timeout` both send two. Only a second Ctrl-C, a second or
// more after the first, ends the program at once.
void catch_interrupts();
bool stop_requested();

}  // namespace facedir
