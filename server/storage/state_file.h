// The SQLite file in which a server keeps its world and its store. docs/state.md describes the format.
#pragma once

#include <optional>

#include "drover/v1/state.pb.h"
#include "server/rules/store.h"
#include "server/storage/database.h"

namespace drover {

inline constexpr std::uint32_t kStateFormat = 1;

/// The message starts with the file's name.
class StateError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Every member throws StateError. A file that is refused is left as it was.
class StateFile {
 public:
  enum class Use : std::uint8_t {
    kRead,    ///< Works beside a running server.
    kChange,  ///< Keeps out any other writer.
    kServe,   ///< The same, and makes the file if there is none.
  };

  struct Contents {
    std::optional<v1::Checkpoint> checkpoint;
    v1::SavedClaims claims;
    Store::Entries store;
  };

  StateFile(std::string path, Use use);

  [[nodiscard]] const std::string& path() const { return path_; }
  /// Reads everything as of one commit, and checks it.
  Contents read();

  // Each of these is one transaction, which is on the disk when it returns.
  void write(const v1::Checkpoint& checkpoint, const v1::SavedClaims& claims, const Store::Changes& changes);
  void write(const v1::SavedClaims& claims);
  /// Keeps the store.
  void discard_world();

  /// Writes a consistent copy to a new file.
  void copy_to(const std::string& path);

 private:
  /// Closes its descriptor.
  class Descriptor {
   public:
    explicit Descriptor(int number) : number_(number) {}
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor();

    [[nodiscard]] int number() const { return number_; }

   private:
    int number_;
  };

  [[noreturn]] void fail(const std::string& what) const { throw StateError(path_ + " " + what); }
  [[nodiscard]] int open_descriptor() const;
  [[nodiscard]] Database open_database() const;
  void check_identity(std::int64_t application, std::int64_t format) const;
  void write_part(std::string_view name, const google::protobuf::MessageLite& message);
  /// Runs `work` in a transaction. `verb` says what could not be done, if it fails.
  template <typename Work>
  void transact(const char* begin, const char* verb, const Work& work);

  std::string path_;
  Use use_;
  /// Holds the lock. It must be closed after the database, since closing any descriptor of a file drops SQLite's locks.
  Descriptor descriptor_;
  Database database_;
};

}  // namespace drover
