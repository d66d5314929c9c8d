// How the runtime and the plugins read a variable of the environment that is on or off.
#pragma once

#include <algorithm>
#include <cctype>
#include <optional>
#include <string>

namespace spoke {

/// In any case, and with any spaces. None if the text means neither.
inline std::optional<bool> parse_switch(std::string text) {
  std::erase_if(text, [](unsigned char letter) { return std::isspace(letter); });
  std::ranges::transform(text, text.begin(),
                         [](unsigned char letter) { return std::tolower(letter); });
  if (text == "1" || text == "on" || text == "true" || text == "yes") return true;
  if (text.empty() || text == "0" || text == "off" || text == "false" || text == "no") return false;
  return std::nullopt;
}

} // namespace spoke
