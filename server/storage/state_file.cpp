#include "server/storage/state_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <array>
#include <filesystem>
#include <span>
#include <system_error>

namespace drover {
namespace {

constexpr std::int64_t kApplicationId = 0x44525652;  // "DRVR"
constexpr mode_t kOwnerOnly = 0600;
constexpr std::string_view kMatchPart = "match";
constexpr std::string_view kClaimsPart = "claims";

constexpr const char* kTables =
    "CREATE TABLE checkpoint (part TEXT PRIMARY KEY, data BLOB NOT NULL, crc INTEGER NOT NULL);"
    "CREATE TABLE store (key TEXT PRIMARY KEY, value TEXT NOT NULL, crc INTEGER NOT NULL) WITHOUT ROWID;";

/// With a write-ahead log, a backup or a query never holds up a checkpoint.
constexpr const char* kBeginWriting =
    "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 67108864; BEGIN IMMEDIATE";

/// SQLite checks the structure of its pages, and not what they hold.
std::int64_t crc_of_row(std::string_view key, std::string_view content) {
  uLong crc = 0;
  for (const std::string_view part : {key, content}) {
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-reinterpret-cast): zlib's bytes are unsigned
    if (!part.empty()) crc = crc32_z(crc, reinterpret_cast<const Bytef*>(part.data()), part.size());
  }
  return static_cast<std::int64_t>(crc);
}

/// Calls `visit(key, content)` for each row that `sql` selects with its CRC.
void for_each_checked_row(const Database& database, const char* sql, const auto& visit) {
  for (Statement rows = database.prepare(sql); rows.next_row();) {
    if (rows.whole_at(2) != crc_of_row(rows.bytes_at(0), rows.bytes_at(1)))
      throw DatabaseError("a row does not match its checksum", true);
    visit(rows.bytes_at(0), rows.bytes_at(1));
  }
}

void parse_part(std::string_view bytes, google::protobuf::MessageLite& message) {
  if (!message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())))
    throw DatabaseError("its checkpoint cannot be parsed", true);
}

std::string describe_errno() { return std::generic_category().message(errno); }

}  // namespace

StateFile::Descriptor::~Descriptor() { close(number_); }

template <typename Work>
void StateFile::transact(const char* begin, const char* verb, const Work& work) {
  try {
    database_.execute(begin);
    work();
    database_.execute("COMMIT");
  } catch (const DatabaseError& error) {
    database_.roll_back();
    fail((error.is_damage() ? std::string("is damaged: ") : "cannot be " + std::string(verb) + ": ") + error.what());
  }
}

StateFile::StateFile(std::string path, Use use)
    : path_(std::move(path)), use_(use), descriptor_(open_descriptor()), database_(open_database()) {
  transact("BEGIN", "read", [this] {
    if (use_ == Use::kServe && database_.query("PRAGMA page_count") == "0") {
      // The log is switched on only afterwards, so these two numbers are in the file itself from the start.
      database_.execute(("PRAGMA application_id = " + std::to_string(kApplicationId) +
                         "; PRAGMA user_version = " + std::to_string(kStateFormat) + ";" + kTables)
                            .c_str());
    }
    check_identity(std::stoll(database_.query("PRAGMA application_id")),
                   std::stoll(database_.query("PRAGMA user_version")));
  });
}

int StateFile::open_descriptor() const {
  const int flags = (use_ == Use::kRead ? O_RDONLY : O_RDWR) | (use_ == Use::kServe ? O_CREAT : 0);
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-vararg): that is how open takes a mode
  const int number = open(path_.c_str(), flags | O_CLOEXEC | O_NONBLOCK, kOwnerOnly);
  if (number < 0) fail("cannot be opened: " + describe_errno());
  return number;
}

// The header is read before SQLite sees the file, because merely opening another program's database can write to it.
Database StateFile::open_database() const {
  constexpr std::string_view kMagic{"SQLite format 3\0", 16};
  constexpr std::size_t kFormatOffset = 60;
  constexpr std::size_t kApplicationOffset = 68;
  struct stat info{};
  if (fstat(descriptor_.number(), &info) != 0 || !S_ISREG(info.st_mode)) fail("is not a file");
  if (use_ != Use::kRead && flock(descriptor_.number(), LOCK_EX | LOCK_NB) != 0)
    fail(errno == EWOULDBLOCK ? "is in use by another server" : "cannot be locked: " + describe_errno());

  std::array<char, 100> header{};
  const ssize_t size = pread(descriptor_.number(), header.data(), header.size(), 0);
  if (size < 0) fail("cannot be read: " + describe_errno());
  if (size == 0 && use_ == Use::kServe) {
    fchmod(descriptor_.number(), kOwnerOnly);  // for an empty file that was there already
  } else {
    const auto number_at = [&](std::size_t offset) {
      std::int64_t number = 0;
      for (const char byte : std::span(header).subspan(offset, 4))
        number = number * 256 + static_cast<unsigned char>(byte);
      return number;
    };
    const bool is_database = std::string_view(header.data(), kMagic.size()) == kMagic;
    if (!is_database && number_at(kApplicationOffset) == kApplicationId) fail("is damaged: its header is wrong");
    if (!is_database) fail("is not a Drover state file, or its header is damaged");
    check_identity(number_at(kApplicationOffset), number_at(kFormatOffset));
  }
  try {
    Database database(path_, use_ == Use::kRead ? Database::Access::kRead : Database::Access::kWrite);
    database.set_tidies_on_close(false);
    return database;
  } catch (const DatabaseError& error) {
    fail(std::string("cannot be opened: ") + error.what());
  }
}

void StateFile::check_identity(std::int64_t application, std::int64_t format) const {
  if (application != kApplicationId) fail("is not a Drover state file, but another program's SQLite database");
  if (std::cmp_less_equal(format, kStateFormat)) return;
  fail("is from a later release: it has format " + std::to_string(format) + ", and this release reads up to " +
       std::to_string(kStateFormat));
}

StateFile::Contents StateFile::read() {
  Contents contents;
  transact("BEGIN", "read", [&] {
    if (database_.query("PRAGMA quick_check(1)") != "ok") throw DatabaseError("its pages do not fit together", true);
    for_each_checked_row(database_, "SELECT part, data, crc FROM checkpoint",
                         [&](std::string_view part, std::string_view data) {
                           if (part == kMatchPart) parse_part(data, contents.checkpoint.emplace());
                           if (part == kClaimsPart) parse_part(data, contents.claims);
                         });
    for_each_checked_row(database_, "SELECT key, value, crc FROM store ORDER BY key",
                         [&](std::string_view key, std::string_view value) {
                           contents.store.emplace_hint(contents.store.end(), key, value);
                         });
  });
  return contents;
}

void StateFile::write_part(std::string_view name, const google::protobuf::MessageLite& message) {
  std::string bytes;
  if (!message.SerializeToString(&bytes)) throw DatabaseError("the checkpoint is too large", false);
  database_.prepare("REPLACE INTO checkpoint VALUES (?, ?, ?)")
      .run(name, Statement::Blob{bytes}, crc_of_row(name, bytes));
}

void StateFile::write(const v1::Checkpoint& checkpoint, const v1::SavedClaims& claims, const Store::Changes& changes) {
  transact(kBeginWriting, "written", [&] {
    write_part(kMatchPart, checkpoint);
    write_part(kClaimsPart, claims);
    Statement replace = database_.prepare("REPLACE INTO store VALUES (?, ?, ?)");
    Statement remove = database_.prepare("DELETE FROM store WHERE key = ?");
    for (const auto& [key, value] : changes) {
      if (value) replace.run(key, *value, crc_of_row(key, *value));
      if (!value) remove.run(key);
    }
  });
  database_.set_tidies_on_close(true);
}

void StateFile::write(const v1::SavedClaims& claims) {
  transact(kBeginWriting, "written", [&] { write_part(kClaimsPart, claims); });
}

void StateFile::discard_world() {
  transact(kBeginWriting, "written", [&] { database_.execute("DELETE FROM checkpoint"); });
  database_.set_tidies_on_close(true);
}

void StateFile::copy_to(const std::string& path) {
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-vararg): that is how open takes a mode
  const Descriptor copy(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, kOwnerOnly));
  if (copy.number() < 0) throw StateError(path + " cannot be made: " + describe_errno());
  try {
    database_.prepare("VACUUM INTO ?").run(std::filesystem::absolute(path).string());
    if (fsync(copy.number()) != 0) throw DatabaseError(describe_errno(), false);
  } catch (const DatabaseError& error) {
    unlink(path.c_str());
    throw StateError(path + " cannot be written: " + error.what());
  }
}

}  // namespace drover
