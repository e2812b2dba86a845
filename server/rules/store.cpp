#include "server/rules/store.h"

#include "common/data/error.h"

namespace drover {
namespace {

std::size_t size_of_entry(const std::string& key, const std::string& value) {
  return Store::kEntryBytes + key.size() + value.size();
}

}  // namespace

Store::Store(Entries entries) : entries_(std::move(entries)), is_saved_(true) {
  for (const auto& [key, value] : entries_) bytes_ += size_of_entry(key, value);
}

void Store::set(const std::string& key, std::optional<std::string> value) {
  const auto place = entries_.lower_bound(key);
  const bool exists = place != entries_.end() && place->first == key;
  if (exists ? value == place->second : !value) return;
  const std::size_t bytes =
      bytes_ - (exists ? size_of_entry(key, place->second) : 0) + (value ? size_of_entry(key, *value) : 0);
  require(bytes <= std::max(kMaxBytes, bytes_), "store.set", "takes the store past the limit of 1 GiB");
  bytes_ = bytes;
  if (is_saved_) changes_[key] = value;
  if (value) {
    entries_.insert_or_assign(place, key, std::move(*value));
  } else {
    entries_.erase(place);
  }
}

}  // namespace drover
