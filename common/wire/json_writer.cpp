#include "common/wire/json_writer.h"

#include <google/protobuf/stubs/common.h>
#include <google/protobuf/util/json_util.h>

namespace drover {

std::string write_json(const google::protobuf::Message& message, Zeros zeros) {
  google::protobuf::util::JsonPrintOptions options;
#if GOOGLE_PROTOBUF_VERSION >= 5026000
  options.always_print_fields_with_no_presence = zeros == Zeros::kWritten;
#else
  options.always_print_primitive_fields = zeros == Zeros::kWritten;
#endif
  std::string text;
  return google::protobuf::util::MessageToJsonString(message, &text, options).ok() ? text : "{}";
}

}  // namespace drover
