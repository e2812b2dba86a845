// The little of SQLite that the state file needs, with owners for its handles and exceptions for its errors.
#pragma once

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>

struct sqlite3;       // NOLINT(readability-identifier-naming)
struct sqlite3_stmt;  // NOLINT(readability-identifier-naming)

namespace drover {

class DatabaseError : public std::runtime_error {
 public:
  DatabaseError(const std::string& what, bool is_damage) : std::runtime_error(what), is_damage_(is_damage) {}

  /// Whether the fault is in the file's content, and not in reaching it.
  [[nodiscard]] bool is_damage() const { return is_damage_; }

 private:
  bool is_damage_;
};

class Statement {
 public:
  /// Bytes that are bound as a blob, where a string is bound as text.
  struct Blob {
    std::string_view bytes;
  };

  Statement(sqlite3* connection, const char* sql);

  /// Runs a statement that gives no rows, with these parameters. It can then be run again.
  void run(const auto&... parameters) {
    int index = 0;
    (bind(++index, parameters), ...);
    while (next_row()) {
    }
  }

  /// Returns false after the last row.
  bool next_row();
  /// The view lasts until the next row.
  [[nodiscard]] std::string_view bytes_at(int column) const;
  [[nodiscard]] std::int64_t whole_at(int column) const;

 private:
  void bind(int index, std::string_view text);
  void bind(int index, Blob blob);
  void bind(int index, std::int64_t whole);

  sqlite3* connection_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
};

/// One thread at a time may use it.
class Database {
 public:
  enum class Access : std::uint8_t { kRead, kWrite };

  /// Opens a file that exists.
  Database(const std::string& path, Access access);

  [[nodiscard]] Statement prepare(const char* sql) const { return {connection_.get(), sql}; }
  /// Runs any number of statements.
  void execute(const char* sql) const;
  /// The first column of the first row, or "".
  [[nodiscard]] std::string query(const char* sql) const;
  /// Ends a transaction that has failed, unless SQLite has done so.
  void roll_back() const;
  /// Whether closing moves the write-ahead log into the file, and removes the log.
  void set_tidies_on_close(bool tidies) const;

 private:
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
};

}  // namespace drover
