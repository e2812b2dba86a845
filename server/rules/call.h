// What the functions of the `drover` table have in common. Each file that offers some derives a class from Call.
#pragma once

#include "common/data/error.h"
#include "common/data/table_reader.h"
#include "server/rules/api.h"
#include "server/rules/lua_data.h"
#include "server/rules/lua_headers.h"
#include "server/sim/definition/parameter_check.h"

namespace drover {

/// What any call counts as, in instructions.
inline constexpr std::int64_t kCallCost = 20;

/// One call from Lua. A function is a member that throws DefinitionError, and returns how many results it has pushed.
class Call {
 public:
  Call(lua_State* lua, Context& context, std::string name)
      : lua_(lua), context_(context), world_(context.world), name_(std::move(name)) {}

 protected:
  int give(const Data& data) {
    push(lua_, data);
    return 1;
  }

  template <typename Value>
  Value argument(int index, const char* key) {
    Value value{};
    read_value(data_at(lua_, index, key_in(name_, key)), key_in(name_, key), &value, world_.definition().places.get());
    return value;
  }

  void read_keys(const Data& keys, const Parameters& declared) const {
    TableReader(keys, name_, world_.definition().places.get()).read(declared);
    check_values(declared, world_.names(), name_);
  }

  void require_started() const {
    require(context_.phase != Context::Phase::kLoading, "drover." + name_, "cannot be called before on_start");
  }

  [[nodiscard]] bool is_leaver(AgentId id) const { return context_.leaver && context_.leaver->info.body.id == id; }
  /// These two know the living agents, and in `on_leave` the player who has left.
  [[nodiscard]] std::optional<AgentInfo> find_agent(AgentId id) const {
    return is_leaver(id) ? context_.leaver->info : world_.agent(id);
  }
  [[nodiscard]] AgentInfo known_agent(AgentId id, const std::string& key) const {
    return is_leaver(id) ? context_.leaver->info : world_.living_agent(id, key);
  }

  // NOLINTBEGIN(*-non-private-member-variables-in-classes): the derived classes are parts of this one
  lua_State* lua_;
  Context& context_;
  World& world_;
  std::string name_;
  // NOLINTEND(*-non-private-member-variables-in-classes)
};

template <typename Class>
int invoke_call(int (Class::*function)(), lua_State* lua) {
  Sandbox::of(lua).charge(kCallCost);
  auto& context = *static_cast<Context*>(lua_touserdata(lua, lua_upvalueindex(1)));
  try {
    return (Class(lua, context, lua_tostring(lua, lua_upvalueindex(2))).*function)();
  } catch (const std::exception& error) {
    return luaL_error(lua, "%s", error.what());
  }
}

/// Adds a member of a class derived from Call, as a function, to the table on top of the stack.
template <auto Function>
void offer(lua_State* lua, Context& context, const std::string& name) {
  lua_pushlightuserdata(lua, &context);
  lua_pushstring(lua, name.c_str());
  lua_pushcclosure(lua, [](lua_State* caller) { return invoke_call(Function, caller); }, 2);
  lua_setfield(lua, -2, name.c_str());
}

// Each of these adds its functions to the table on top of the stack.
void open_query_api(lua_State* lua, Context& context);
void open_message_api(lua_State* lua, Context& context);
void open_store_api(lua_State* lua, Context& context);

}  // namespace drover
