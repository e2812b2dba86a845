// The functions by which a script speaks to players, admins and the server.
#include "common/data/json_text.h"
#include "common/text/utf8.h"
#include "server/rules/call.h"
#include "server/rules/library.h"
#include "server/sim/definition/names.h"

namespace drover {
namespace {

// What these count as, in instructions.
constexpr std::int64_t kOutputCost = 2'000;
constexpr std::int64_t kEventCost = 200;
constexpr std::int64_t kRecipientCost = 4;

constexpr std::size_t kMaxOutputBytes = 1024;
constexpr std::size_t kMaxEventDataBytes = 16'384;

class MessageCall : public Call {
 public:
  using Call::Call;

  int say() {
    std::string text;
    AgentId player = kNoAgent;
    Data keys = data_at(lua_, 1, name_);
    if (keys.as<std::string>() != nullptr) keys = {Data::Table{{"text", keys}}};
    TableReader(keys, name_)
        .read({{.key = "text", .value = &text, .help = "What to show", .required = true}, {"player", &player}});
    require(text.size() <= kMaxOutputBytes, "say.text", "is longer than the limit of 1024 bytes");
    if (player != kNoAgent)
      require(world_.living_agent(player, "say.player").kind == kPlayerKind, "say.player", "is an NPC");
    Sandbox::of(lua_).charge(player != kNoAgent ? kOutputCost : 20 * kOutputCost);
    context_.outputs.push_back({ScriptOutput::To::kPlayers, std::move(text), player});
    return 0;
  }

  int log() {
    Sandbox::of(lua_).charge(kOutputCost);
    std::string line;
    for (int i = 1, count = lua_gettop(lua_); i <= count && line.size() < kMaxOutputBytes; ++i, lua_pop(lua_, 1)) {
      push_text_of(lua_, i);
      line.append(i > 1 ? " " : "").append(lua_tostring(lua_, -1));
    }
    std::ranges::replace_if(line, [](unsigned char letter) { return std::iscntrl(letter) != 0; }, ' ');
    context_.outputs.push_back(
        {ScriptOutput::To::kLog, Sandbox::of(lua_).file() + ": " + std::string(truncate_utf8(line, kMaxOutputBytes))});
    return 0;
  }

  int send() {
    require_started();
    Data keys = data_at(lua_, 1, name_);
    const Data* data = keys.find("data");
    ScriptOutput output = custom_event(ScriptOutput::To::kClients, data != nullptr ? *data : Data{});
    const bool has_list = keys.find("players") != nullptr;
    keys.erase("data");

    std::vector<AgentId> players;
    std::optional<std::int64_t> team;
    read_keys(keys, {{.key = "name", .value = &output.text, .help = "The event's name", .required = true},
                     {"player", &output.player},
                     {"players", &players},
                     {"team", &team, "", "", kTeams},
                     {"at", &output.at, "", "m", kCoordinates}});
    check_name(output.text, name_);
    const bool has_one = keys.find("player") != nullptr;
    require((has_one ? 1 : 0) + (has_list ? 1 : 0) + (team ? 1 : 0) <= 1, name_,
            "takes at most one of player, players and team");
    if (has_one) players = {std::exchange(output.player, kNoAgent)};
    if (team) players = players_in(static_cast<Team>(*team));
    output.is_public = !has_one && !has_list && !team;
    if (output.is_public) players = output.at ? world_.players_who_see(*output.at) : players_in(std::nullopt);
    keep_present_players(players);

    Sandbox::of(lua_).charge((kRecipientCost + std::ssize(output.data) / 256) * std::ssize(players) +
                             world_.population(kPlayerKind));
    output.players = std::move(players);
    context_.outputs.push_back(std::move(output));
    return 0;
  }

  int emit() {
    ScriptOutput output = custom_event(ScriptOutput::To::kAdmins, data_at(lua_, 2, "emit.data"));
    output.text = argument<std::string>(1, "name");
    check_name(output.text, name_);
    context_.outputs.push_back(std::move(output));
    return 0;
  }

  int kick() {
    require_started();
    Data keys = data_at(lua_, 1, name_);
    if (keys.as<std::int64_t>() != nullptr)
      keys = {Data::Table{{"player", keys}, {"reason", data_at(lua_, 2, "kick.reason")}}};
    ScriptOutput output{ScriptOutput::To::kKick, "kicked by the game"};
    read_keys(keys, {{.key = "player", .value = &output.player, .help = "A player's id", .required = true},
                     {"reason", &output.text}});
    require(output.text.size() <= kMaxOutputBytes, "kick.reason", "is longer than the limit of 1024 bytes");
    require(world_.living_agent(output.player, "kick.player").kind == kPlayerKind, "kick.player", "is an NPC");
    world_.apply(Despawn{{output.player}});
    context_.outputs.push_back(std::move(output));
    return 0;
  }

  int restart() {
    require(context_.phase == Context::Phase::kRunning, "drover.restart",
            "cannot be called until on_start is over, or in on_stop");
    Sandbox::of(lua_).charge(kOutputCost);
    context_.outputs.push_back({ScriptOutput::To::kRestart});
    return 0;
  }

  int encode() { return give({to_json(data_at(lua_, 1, "json.encode"), "json.encode")}); }

  int decode() {
    std::size_t size = 0;
    const char* text = luaL_checklstring(lua_, 1, &size);
    Sandbox::of(lua_).charge(static_cast<std::int64_t>(size));
    return give(parse_json({text, size}, "json.decode"));
  }

 private:
  ScriptOutput custom_event(ScriptOutput::To to, const Data& data) {
    Sandbox::of(lua_).charge(kEventCost);
    const std::string key = key_in(name_, "data");
    ScriptOutput output{.to = to, .data = data.is_null() ? "" : to_json(data, key)};
    require(output.data.size() <= kMaxEventDataBytes, key, "is longer, as JSON, than the limit of 16384 bytes");
    return output;
  }

  [[nodiscard]] std::vector<AgentId> players_in(std::optional<Team> team) const {
    std::vector<AgentId> players;
    for (const Body& player : world_.players()) {
      if (!team || known_agent(player.id, name_).allegiance.team == *team) players.push_back(player.id);
    }
    return players;
  }

  /// Leaves each once, and drops those who have left.
  void keep_present_players(std::vector<AgentId>& players) const {
    const std::set<AgentId> wanted(players.begin(), players.end());
    players.clear();
    for (const AgentId id : wanted) {
      const std::optional<AgentInfo> agent = world_.agent(id);
      if (!agent) continue;
      if (agent->kind != kPlayerKind) throw DefinitionError(name_, "names " + std::to_string(id) + ", which is an NPC");
      players.push_back(id);
    }
  }
};

}  // namespace

void open_message_api(lua_State* lua, Context& context) {
  offer<&MessageCall::say>(lua, context, "say");
  offer<&MessageCall::log>(lua, context, "log");
  offer<&MessageCall::send>(lua, context, "send");
  offer<&MessageCall::emit>(lua, context, "emit");
  offer<&MessageCall::kick>(lua, context, "kick");
  offer<&MessageCall::restart>(lua, context, "restart");
  lua_newtable(lua);
  offer<&MessageCall::encode>(lua, context, "encode");
  offer<&MessageCall::decode>(lua, context, "decode");
  lua_setfield(lua, -2, "json");
}

}  // namespace drover
