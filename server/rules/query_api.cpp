// The functions by which a script asks where agents are.
#include "server/rules/call.h"
#include "server/sim/core/random.h"

namespace drover {
namespace {

class QueryCall : public Call {
 public:
  using Call::Call;

  int within() {
    std::optional<Vec2> center;
    std::optional<Box> area;
    float radius = kUnlimited;
    const Filter filter = read_query("center", {{"center", &center, "", "m", kCoordinates},
                                                {"radius", &radius, "", "m", kReaches},
                                                {"area", &area, "", "m", kCoordinates}});
    require(center.has_value() == (radius != kUnlimited), "within", "needs center and radius together");
    const Box box = area.value_or(Box::around(center.value_or(Vec2{}), std::min(radius, 4 * kMaxWorldSide)));
    Data::List ids;
    for (const QueryHit& hit : find_within(charged_query(), box, center.value_or(Vec2{}), radius, filter))
      ids.emplace_back(std::int64_t{hit.id});
    return give({std::move(ids)});
  }

  int nearest() {
    Vec2 to;
    float radius = kUnlimited;
    const Filter filter = read_query("to", {{"to", &to, "A point or an agent's id", "m", kCoordinates, true},
                                            {"radius", &radius, "", "m", kReaches}});
    const std::optional<QueryHit> hit = find_nearest(charged_query(), to, radius, filter);
    if (!hit) return give({});
    push(lua_, Data{std::int64_t{hit->id}});
    return 1 + give({distance(to, hit->position)});
  }

  int ray() {
    Vec2 from;
    Vec2 toward;
    std::optional<float> range;
    const Filter filter = read_query("from", {{"from", &from, "A point or an agent's id", "m", kCoordinates, true},
                                              {"toward", &toward, "A point on its line", "m", kCoordinates, true},
                                              {"range", &range, "", "m", kReaches}});
    const Vec2 direction = normalize(toward - from, {1, 0});
    const RayHit hit =
        cast_ray(charged_query(), world_.arena(), from, direction, range.value_or(distance(from, toward)), filter);
    push(lua_, Data{Data::Table{{"wall", {hit.wall}}, {"distance", {hit.distance}}}});
    if (hit.agent != kNoAgent) set_field(lua_, "agent", Data{std::int64_t{hit.agent}});
    set_field(lua_, "position", hit.position);
    set_field(lua_, "direction", direction);
    return 1;
  }

  int hidden_spot() {
    constexpr int kDraws = 200;
    std::optional<Box> area;
    std::optional<std::int64_t> team;
    // Under fog it is sight that shows a place, and the view radius shows nothing.
    const bool fog = world_.definition().world.fog;
    HidingPlace wanted{.distance = fog ? 0 : world_.definition().player.view_radius * 1.15F};
    read_keys(data_at(lua_, 1, name_), {{"area", &area, "", "m", kCoordinates},
                                        {"radius", &wanted.radius, "", "m", {0, 100}},
                                        {"distance", &wanted.distance, "", "m", kDistances},
                                        {"behind_walls", &wanted.behind_walls},
                                        {"team", &team, "", "", kTeams}});
    const Box box = area.value_or(Box{{}, world_.arena().size()});
    const Random random(static_cast<std::uint64_t>(world_.definition().world.seed), Random::Use::kPlacement, kNoAgent);
    std::vector<Body> players = world_.players();
    if (team) {
      wanted.team = static_cast<Team>(*team);
      std::erase_if(players, [&](const Body& player) {
        return std::cmp_not_equal(known_agent(player.id, name_).allegiance.team, *team);
      });
    }
    for (std::size_t id = 0; fog && id < world_.kind_count(); ++id)
      wanted.longest_sight = std::max(wanted.longest_sight, world_.kind(static_cast<KindId>(id)).sight);
    const SpatialQuery present = [&, query = world_.spatial_query()](const Box& near) {
      std::vector<QueryHit> hits = query(near);
      if (wanted.longest_sight > 0) Sandbox::of(lua_).charge(std::ssize(hits) / 4);
      return hits;
    };
    for (int i = 0; i < kDraws; ++i) {
      Sandbox::of(lua_).charge(kCallCost + std::ssize(players));
      const Vec2 share = random.pair(context_.draws++);
      const Vec2 point = box.min + Vec2{share.x * box.size().x, share.y * box.size().y};
      if (!is_hidden_and_free(present, world_.arena(), players, point, wanted)) continue;
      push(lua_, point);
      return 1;
    }
    return give({});
  }

 private:
  /// Adds the filter's keys to those declared. The one called `origin` may be an agent's id, and that agent is left
  /// out. Enemies, allies and the owner are those of that agent, or else of `except`.
  Filter read_query(const char* origin, Parameters declared) {
    Filter filter;
    std::optional<AgentInfo> viewer;
    std::optional<std::int64_t> team;
    Data keys = data_at(lua_, 1, name_);
    if (const Data* id = keys.find(origin); id != nullptr && id->as<std::int64_t>() != nullptr) {
      read_value(*id, key_in(name_, origin), &filter.except);
      viewer = known_agent(filter.except, key_in(name_, origin));
      const Vec2 place = viewer->body.position;
      merge(keys, {Data::Table{{origin, Data::List{Data(place.x), Data(place.y)}}}});
    }
    declared.insert(declared.end(), {{.key = "kind", .value = &filter.groups, .refers_to = Reference::To::kGroup},
                                     {"except", &filter.except},
                                     {"team", &team, "", "", kTeams},
                                     {"owner", &filter.owner}});
    read_keys(keys, declared);
    if (team) filter.team = static_cast<Team>(*team);
    if (std::ranges::all_of(filter.groups, is_kind, &Reference::index)) return filter;
    if (!viewer) viewer = find_agent(filter.except);
    if (!viewer) {
      throw DefinitionError(key_in(name_, "kind"), "needs to know whose enemy, ally or owner; give an agent's id as " +
                                                       std::string(origin) + " or as except");
    }
    filter.viewer = viewer->allegiance;
    return filter;
  }

  [[nodiscard]] SpatialQuery charged_query() const {
    return [this](const Box& box) {
      std::vector<QueryHit> hits = context_.spatial_query(box);
      Sandbox::of(lua_).charge(2 * std::ssize(hits));
      return hits;
    };
  }
};

}  // namespace

void open_query_api(lua_State* lua, Context& context) {
  offer<&QueryCall::within>(lua, context, "within");
  offer<&QueryCall::nearest>(lua, context, "nearest");
  offer<&QueryCall::ray>(lua, context, "ray");
  offer<&QueryCall::hidden_spot>(lua, context, "hidden_spot");
}

}  // namespace drover
