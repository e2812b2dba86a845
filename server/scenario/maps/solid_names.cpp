#include "server/scenario/maps/solid_names.h"

#include <algorithm>
#include <cctype>
#include <string>
#include <vector>

#include "server/scenario/maps/document.h"

namespace drover {
namespace {

/// The name's words, in lower case. "NoCollision_2" has "no" and "collision".
std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words;
  unsigned char last = 0;
  for (const unsigned char letter : name) {
    const bool starts_word = std::isalpha(last) == 0 || (std::islower(last) != 0 && std::isupper(letter) != 0);
    last = letter;
    if (std::isalpha(letter) == 0) continue;
    if (starts_word) words.emplace_back();
    words.back() += static_cast<char>(std::tolower(letter));
  }
  return words;
}

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool is_negation(std::string_view word) { return is_among(word, {"no", "non", "not", "without"}); }

/// Whether any word passes `test`, other than straight after "no" or the like.
template <typename Test>
bool affirms(std::string_view name, const Test& test) {
  const std::vector<std::string> words = words_of(name);
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (test(words[i]) && (i == 0 || !is_negation(words[i - 1]))) return true;
  }
  return false;
}

bool is_word_for_passable(std::string_view word) {
  return is_among(word, {"false", "none", "off", "nothing", "empty", "open", "free", "air", "floor", "passable",
                         "walkable", "trigger", "sensor", "nonsolid", "nocollision", "nocollide"});
}

}  // namespace

bool means_collision(std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  if (!words.empty() && words.front().starts_with("collide")) return true;
  return affirms(name, [](std::string_view word) {
    const std::size_t at = word.find("collision");
    return at != std::string_view::npos && !is_negation(word.substr(0, at));
  });
}

bool means_passable(std::string_view word) {
  const std::vector<std::string> words = words_of(word);
  if (words.empty()) return false;
  if (is_negation(words.front())) return words.size() == 1 || !is_word_for_passable(words[1]);
  return words.size() == 1 && is_word_for_passable(words.front());
}

bool looks_solid(std::string_view name) {
  return means_collision(name) || affirms(name, [](std::string_view word) {
           if (word.ends_with('s')) word.remove_suffix(1);
           return word.starts_with("collid") ||
                  is_among(word, {"wall", "solid", "block", "blocked", "blocking", "blocker", "obstacle", "barrier",
                                  "impassable", "unwalkable", "hitbox", "boundary", "boundarie"});
         });
}

bool says_solid(const boost::json::value& value) {
  if (value.is_bool()) return value.as_bool();
  if (const std::optional<double> number = number_in(value)) return *number != 0;
  return value.is_string() && !value.as_string().empty() && !means_passable(value.as_string());
}

}  // namespace drover
