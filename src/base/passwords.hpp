#pragma once

#include <string>

namespace facedir {

// A URL without its user and password, and with *** for the value of any field that is named like
// a secret, in its path or its query. Other text stays as it is.
std::string without_password(std::string url);

// The same for every URL in a sentence.
std::string without_passwords(const std::string& text);

}  // namespace facedir
