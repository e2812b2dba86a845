#include "server/control/translate.h"

#include <algorithm>
#include <cmath>

#include <google/protobuf/reflection.h>
#include "common/data/error.h"
#include "common/data/table_writer.h"

namespace drover {
namespace {

namespace pb = google::protobuf;

Data read_json(const pb::Value& value, const std::string& key, int depth);

/// By name, since protobuf keeps no order.
Data read_json(const pb::Struct& table, const std::string& key, int depth) {
  Data::Table entries;
  for (const auto& [name, value] : table.fields()) entries.push_back({name, read_json(value, key, depth + 1)});
  std::ranges::sort(entries, {}, &Entry::key);
  return {std::move(entries)};
}

Data read_json(const pb::Value& value, const std::string& key, int depth) {
  require(depth < kMaxDataDepth, key, "is nested too deeply");
  if (value.has_number_value()) return {value.number_value()};
  if (value.has_string_value()) return {value.string_value()};
  if (value.has_bool_value()) return {value.bool_value()};
  if (value.has_struct_value()) return read_json(value.struct_value(), key, depth);
  if (!value.has_list_value()) return {};
  Data::List list;
  for (const pb::Value& item : value.list_value().values()) list.push_back(read_json(item, key, depth + 1));
  return {std::move(list)};
}

Data read_message(const pb::Message& message, const std::string& key);

Data read_field(const pb::Message& message, const pb::FieldDescriptor* field, const std::string& key) {
  const pb::Reflection& fields = *message.GetReflection();
  if (field->is_repeated()) {
    Data::List ids;
    for (const std::uint32_t id : fields.GetRepeatedFieldRef<std::uint32_t>(message, field))
      ids.emplace_back(std::int64_t{id});
    return {std::move(ids)};
  }
  if (field->cpp_type() == pb::FieldDescriptor::CPPTYPE_FLOAT)
    return {fields.GetFloat(message, field)};  // 0 is a value too
  if (!fields.HasField(message, field)) return {};
  switch (field->cpp_type()) {
    case pb::FieldDescriptor::CPPTYPE_UINT32: return {std::int64_t{fields.GetUInt32(message, field)}};
    case pb::FieldDescriptor::CPPTYPE_BOOL: return {fields.GetBool(message, field)};
    case pb::FieldDescriptor::CPPTYPE_STRING: return {fields.GetString(message, field)};
    default: return read_message(fields.GetMessage(message, field), key);
  }
}

Data read_message(const pb::Message& message, const std::string& key) {
  if (const auto* table = dynamic_cast<const pb::Struct*>(&message)) return read_json(*table, key, 0);
  Data table;
  for (int i = 0; i < message.GetDescriptor()->field_count(); ++i) {
    const pb::FieldDescriptor* field = message.GetDescriptor()->field(i);
    table.add(field->name(), read_field(message, field, key_in(key, field->name())));
  }
  return table;
}

const pb::FieldDescriptor* field_of(const v1::Command& command) {
  const pb::FieldDescriptor* field = v1::Command::descriptor()->FindFieldByNumber(command.what_case());
  if (field == nullptr) throw DefinitionError("the command", R"(is empty or unknown; one looks like {"pause":{}})");
  return field;
}

struct JsonWriter {
  pb::Value& out;

  void operator()(std::monostate /*nothing*/) const { out.set_null_value(pb::NULL_VALUE); }
  void operator()(bool flag) const { out.set_bool_value(flag); }
  void operator()(std::int64_t whole) const { out.set_number_value(static_cast<double>(whole)); }
  void operator()(double number) const {
    std::isinf(number) ? out.set_string_value("inf") : out.set_number_value(number);
  }
  void operator()(const std::string& text) const { out.set_string_value(text); }

  void operator()(const Data::List& list) const {
    pb::ListValue& items = *out.mutable_list_value();
    for (const Data& item : list) to_wire(item, *items.add_values());
  }

  void operator()(const Data::Points& points) const {
    pb::ListValue& items = *out.mutable_list_value();
    for (Vec2 point : points) to_wire(to_data(&point), *items.add_values());
  }

  void operator()(const Data::Table& table) const {
    auto& fields = *out.mutable_struct_value()->mutable_fields();
    for (const Entry& entry : table) to_wire(entry.data, fields[entry.key]);
  }
};

}  // namespace

std::string name_of(const v1::Command& command) {
  const std::string_view name = field_of(command)->name();
  return std::string(name);
}

Command from_wire(const v1::Command& command, const Places* places) {
  const std::string name = name_of(command);
  return read_command(name, read_message(v1::Command::GetReflection()->GetMessage(command, field_of(command)), name),
                      places);
}

void to_wire(const Data& data, pb::Value& out) { std::visit(JsonWriter{out}, data.value); }

}  // namespace drover
