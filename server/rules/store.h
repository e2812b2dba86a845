// The plain data that a game keeps by key, which outlives its worlds.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>

namespace drover {

/// All of it is in memory, so that a script never waits for a disk. Whoever saves it takes only the changes.
class Store {
 public:
  static constexpr std::size_t kMaxKeyBytes = 256;
  static constexpr std::size_t kMaxValueBytes = std::size_t{256} << 10U;
  static constexpr std::size_t kMaxBytes = std::size_t{1} << 30U;
  /// What an entry counts as, beyond its key and its value.
  static constexpr std::size_t kEntryBytes = 128;

  /// Values are in the JSON of plain_data.h. An ordered map never stops to rehash, and can list keys by prefix.
  using Entries = std::map<std::string, std::string, std::less<>>;
  /// No value means that the key has been deleted.
  using Changes = std::map<std::string, std::optional<std::string>>;
  /// Numbers the requests for a commit, from 1.
  using Ticket = std::uint64_t;

  /// A store that is never saved.
  Store() = default;
  /// A store that has been read from a file, and is saved to it.
  explicit Store(Entries entries);

  [[nodiscard]] const Entries& entries() const { return entries_; }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  /// Throws DefinitionError, and changes nothing, if the store would pass its limit.
  void set(const std::string& key, std::optional<std::string> value);

  [[nodiscard]] bool is_saved() const { return is_saved_; }
  Changes take_changes() { return std::exchange(changes_, {}); }

  /// Asks for a checkpoint soon. In a store that is never saved, the request is met at once.
  Ticket request_commit() { return ++requested_; }
  [[nodiscard]] Ticket last_requested() const { return requested_; }
  [[nodiscard]] bool is_committed(Ticket ticket) const { return !is_saved_ || ticket <= committed_; }
  void set_committed(Ticket ticket) { committed_ = ticket; }

 private:
  Entries entries_;
  std::size_t bytes_ = 0;
  bool is_saved_ = false;
  Changes changes_;
  Ticket requested_ = 0;
  Ticket committed_ = 0;
};

}  // namespace drover
