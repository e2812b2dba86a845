// The functions of `drover.store`.
#include "server/rules/call.h"
#include "server/rules/plain_data.h"

namespace drover {
namespace {

class StoreCall : public Call {
 public:
  using Call::Call;

  int get() {
    const std::string key = key_argument();
    const auto found = context_.store->entries().find(key);
    if (found == context_.store->entries().end()) return give({});
    Sandbox::of(lua_).charge(std::ssize(found->second));
    push_plain_text(lua_, found->second, "the stored value");
    return 1;
  }

  int set() {
    constexpr std::int64_t kSetCost = 100;
    const std::string key = key_argument();
    Sandbox::of(lua_).charge(kSetCost);
    require(lua_gettop(lua_) >= 2, "store.set", "needs a value after the key; nil deletes");
    if (lua_isnil(lua_, 2)) {
      context_.store->set(key, std::nullopt);
      return 0;
    }
    PlainText value = encode_value();
    if (!value.faults.empty()) throw std::runtime_error(value.faults.front() + ", and only plain data can be stored");
    context_.store->set(key, std::move(value.json));
    return 0;
  }

  int commit() {
    constexpr std::size_t kMaxWaiting = 100'000;
    require_store();
    require(lua_isnoneornil(lua_, 1) || lua_isfunction(lua_, 1), "store.commit", "takes only a function");
    require_at_most(kMaxWaiting, context_.commits.size() + 1, "the list of commits that are waiting");
    const Store::Ticket ticket = context_.store->request_commit();
    lua_settop(lua_, 1);
    if (lua_isfunction(lua_, 1)) context_.commits.push_back({ticket, luaL_ref(lua_, LUA_REGISTRYINDEX)});
    return 0;
  }

 private:
  void require_store() const {
    require(context_.store != nullptr, "drover.store." + name_, "cannot be called before on_start or on_restore");
  }

  std::string key_argument() {
    require_store();
    const std::string name = "store." + name_ + "'s key";
    const Data key = data_at(lua_, 1, name);
    const auto* text = key.as<std::string>();
    if (text == nullptr || text->empty() || text->size() > Store::kMaxKeyBytes)
      throw DefinitionError(name, "must be text of 1 to 256 bytes");
    return *text;
  }

  /// A value that is too large is charged too, or a script could try it over and over at no cost.
  PlainText encode_value() {
    try {
      PlainText value = to_plain_text(lua_, 2, "store.set's value", Store::kMaxValueBytes);
      Sandbox::of(lua_).charge(std::ssize(value.json));
      return value;
    } catch (const DefinitionError&) {
      Sandbox::of(lua_).charge(Store::kMaxValueBytes);
      throw;
    }
  }
};

}  // namespace

void open_store_api(lua_State* lua, Context& context) {
  lua_newtable(lua);
  offer<&StoreCall::get>(lua, context, "get");
  offer<&StoreCall::set>(lua, context, "set");
  offer<&StoreCall::commit>(lua, context, "commit");
  lua_setfield(lua, -2, "store");
}

}  // namespace drover
