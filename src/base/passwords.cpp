#include "base/passwords.hpp"

#include <algorithm>
#include <string_view>

#include "base/text.hpp"

namespace facedir {
namespace {

constexpr std::size_t kNowhere = std::string::npos;
constexpr const char* kNameLetters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

// People type a password as it is, so it may hold a slash, which otherwise ends the host.
void remove_user(std::string& url, std::size_t host) {
  std::size_t limit = url.find('/', host);
  const std::string authority = url.substr(host, limit - host);
  const std::size_t colon = authority.find(':');
  if (colon != kNowhere && !authority.starts_with('[')) {
    const std::size_t other = authority.find_first_not_of("0123456789", colon + 1);
    const bool may_be_port = other == kNowhere || authority[other] == '?';
    if (may_be_port) limit = url.find('=', host);
    if (!may_be_port && authority.find('@') == kNowhere) limit = kNowhere;
    if (authority.find('@') != kNowhere) limit = url.find('=', host + authority.rfind('@'));
  }
  const std::size_t at = url.rfind('@', limit);
  if (at != kNowhere && at >= host) url.erase(host, at + 1 - host);
}

bool is_secret(const std::string& name) {
  for (const char* part :
       {"pas", "pw", "psw", "secret", "token", "key", "auth", "sig", "credential"}) {
    if (name.find(part) != kNowhere) return true;
  }
  return name == "p" || name == "pin";
}

// In a path, cameras also part their fields with underscores: /user=a_password=b_channel=1/
std::size_t end_of_value(const std::string& url, std::size_t start, bool is_in_query) {
  for (std::size_t at = start; at < url.size(); ++at) {
    if (url[at] == '/' && !is_in_query) return at;
    if (url[at] != '&' && (is_in_query || (url[at] != '_' && url[at] != ';'))) continue;
    const std::size_t after =
        url.find_first_not_of(kNameLetters + std::string(is_in_query ? "_-." : ""), at + 1);
    if (after != kNowhere && after > at + 1 && url[after] == '=') return at;
  }
  return url.size();
}

}  // namespace

std::string without_password(std::string url) {
  const std::size_t scheme = url.find("://");
  if (scheme == kNowhere) return url;
  remove_user(url, scheme + 3);
  for (std::size_t at = url.find('=', scheme); at != kNowhere; at = url.find('=', at + 1)) {
    const std::size_t name = url.find_last_not_of(kNameLetters, at - 1) + 1;
    if (!is_secret(lower_case(url.substr(name, at - name)))) continue;
    url.replace(at + 1, end_of_value(url, at + 1, url.find('?') < at) - (at + 1), "***");
  }
  return url;
}

std::string without_passwords(const std::string& text) {
  if (text.find("://") == kNowhere) return text;
  std::string result;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t blank = std::min(text.find(' ', start), text.size());
    const std::size_t last = text.find_last_not_of(" :'", blank);  // before the sentence goes on
    const std::size_t end = last == kNowhere || last < start ? start : last + 1;
    result += without_password(text.substr(start, end - start)) + text.substr(end, blank + 1 - end);
    start = blank + 1;
  }
  return result;
}

}  // namespace facedir
