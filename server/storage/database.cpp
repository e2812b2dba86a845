#include "server/storage/database.h"

#include <sqlite3.h>

#include <filesystem>
#include <system_error>

namespace drover {
namespace {

void check_result(sqlite3* connection, int result) {
  if (result == SQLITE_OK) return;
  std::string what = sqlite3_errmsg(connection);
  const int cause = sqlite3_system_errno(connection);
  if (cause != 0 && (result == SQLITE_IOERR || result == SQLITE_CANTOPEN))
    what += ": " + std::generic_category().message(cause);
  // The statements are fixed, so a plain error means that a table is not as it should be.
  throw DatabaseError(what, result == SQLITE_CORRUPT || result == SQLITE_NOTADB || result == SQLITE_ERROR);
}

}  // namespace

Statement::Statement(sqlite3* connection, const char* sql)
    : connection_(connection), statement_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* statement = nullptr;
  check_result(connection_, sqlite3_prepare_v2(connection_, sql, -1, &statement, nullptr));
  statement_.reset(statement);
}

bool Statement::next_row() {
  const int result = sqlite3_step(statement_.get());
  if (result == SQLITE_ROW) return true;
  if (result != SQLITE_DONE) check_result(connection_, result);
  sqlite3_reset(statement_.get());
  return false;
}

std::string_view Statement::bytes_at(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
  return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(statement_.get(), column))};
}

std::int64_t Statement::whole_at(int column) const { return sqlite3_column_int64(statement_.get(), column); }

// No destructor is given, since `run` has the parameters for as long as the statement runs.
void Statement::bind(int index, std::string_view text) {
  check_result(connection_,
               sqlite3_bind_text64(statement_.get(), index, text.data(), text.size(), nullptr, SQLITE_UTF8));
}

void Statement::bind(int index, Blob blob) {
  check_result(connection_,
               sqlite3_bind_blob64(statement_.get(), index, blob.bytes.data(), blob.bytes.size(), nullptr));
}

void Statement::bind(int index, std::int64_t whole) {
  check_result(connection_, sqlite3_bind_int64(statement_.get(), index, whole));
}

Database::Database(const std::string& path, Access access) : connection_(nullptr, sqlite3_close) {
  constexpr int kBusyMilliseconds = 5000;
  sqlite3* connection = nullptr;
  // An absolute path cannot be taken for a URI, or for the name of a database in memory.
  const int result = sqlite3_open_v2(std::filesystem::absolute(path).c_str(), &connection,
                                     access == Access::kRead ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE, nullptr);
  connection_.reset(connection);
  check_result(connection, result);
  sqlite3_busy_timeout(connection, kBusyMilliseconds);
}

void Database::execute(const char* sql) const {
  check_result(connection_.get(), sqlite3_exec(connection_.get(), sql, nullptr, nullptr, nullptr));
}

std::string Database::query(const char* sql) const {
  Statement statement = prepare(sql);
  return statement.next_row() ? std::string(statement.bytes_at(0)) : "";
}

void Database::roll_back() const { sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr); }

void Database::set_tidies_on_close(bool tidies) const {
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-vararg): SQLite offers no other way
  sqlite3_db_config(connection_.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, tidies ? 0 : 1, nullptr);
}

}  // namespace drover
