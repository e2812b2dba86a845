#include "server/recording/tree.h"

namespace drover {

void to_tree(const Data& data, v1::Tree& out) {
  if (const auto* flag = data.as<bool>()) out.set_flag(*flag);
  if (const auto* whole = data.as<std::int64_t>()) out.set_whole(*whole);
  if (const auto* number = data.as<double>()) out.set_number(*number);
  if (const auto* text = data.as<std::string>()) out.set_text(*text);
  if (const auto* list = data.as<Data::List>()) {
    v1::Branches& branches = *out.mutable_list();
    for (const Data& item : *list) to_tree(item, *branches.add_items());
  }
  if (const auto* table = data.as<Data::Table>()) {
    v1::Branches& branches = *out.mutable_table();
    for (const Entry& entry : *table) {
      v1::Tree& item = *branches.add_items();
      item.set_key(entry.key);
      to_tree(entry.data, item);
    }
  }
}

Data from_tree(const v1::Tree& tree) {
  if (tree.has_flag()) return tree.flag();
  if (tree.has_whole()) return std::int64_t{tree.whole()};
  if (tree.has_number()) return tree.number();
  if (tree.has_text()) return tree.text();
  Data::List list;
  for (const v1::Tree& item : tree.list().items()) list.push_back(from_tree(item));
  if (tree.has_list()) return list;
  Data::Table table;
  for (const v1::Tree& item : tree.table().items()) table.push_back({item.key(), from_tree(item)});
  return tree.has_table() ? Data(std::move(table)) : Data();
}

}  // namespace drover
