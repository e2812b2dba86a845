// A token or key that was given as an option, a variable or a file.
#pragma once

#include <string>

namespace drover {

struct Secret {
  std::string source;  ///< The option or variable that gave it. Empty if none did.
  std::string file;    ///< Empty unless the secret comes from a file.
  std::string given;   ///< The exact bytes.

  /// Without a byte-order mark or trailing white space, which editors and `echo` add.
  [[nodiscard]] std::string text() const;
  /// Reads the file, if the secret has one. Throws UsageError.
  void read_file();
  /// Throws UsageError if the secret was given, and is blank.
  void require_text() const;
};

}  // namespace drover
