#include "server/storage/tree.h"

namespace drover {
namespace {

struct TreeWriter {
  v1::Tree& out;

  void operator()(std::monostate /*null*/) const {}
  void operator()(bool flag) const { out.set_flag(flag); }
  void operator()(std::int64_t whole) const { out.set_whole(whole); }
  void operator()(double number) const { out.set_number(number); }
  void operator()(const std::string& text) const { out.set_text(text); }

  void operator()(const Data::List& list) const {
    v1::Branches& branches = *out.mutable_list();
    for (const Data& item : list) to_tree(item, *branches.add_items());
  }

  void operator()(const Data::Points& points) const {
    v1::Branches& branches = *out.mutable_list();
    for (const Vec2 point : points) to_tree(Data::List{double{point.x}, double{point.y}}, *branches.add_items());
  }

  void operator()(const Data::Table& table) const {
    v1::Branches& branches = *out.mutable_table();
    for (const Entry& entry : table) {
      v1::Tree& item = *branches.add_items();
      item.set_key(entry.key);
      to_tree(entry.data, item);
    }
  }
};

Data::List list_from(const v1::Branches& branches) {
  Data::List list;
  for (const v1::Tree& item : branches.items()) list.push_back(from_tree(item));
  return list;
}

Data::Table table_from(const v1::Branches& branches) {
  Data::Table table;
  for (const v1::Tree& item : branches.items()) table.push_back({item.key(), from_tree(item)});
  return table;
}

}  // namespace

void to_tree(const Data& data, v1::Tree& out) { std::visit(TreeWriter{out}, data.value); }

Data from_tree(const v1::Tree& tree) {
  switch (tree.value_case()) {
    case v1::Tree::kFlag: return tree.flag();
    case v1::Tree::kWhole: return std::int64_t{tree.whole()};
    case v1::Tree::kNumber: return tree.number();
    case v1::Tree::kText: return tree.text();
    case v1::Tree::kList: return list_from(tree.list());
    case v1::Tree::kTable: return table_from(tree.table());
    case v1::Tree::VALUE_NOT_SET: break;
  }
  return {};
}

}  // namespace drover
