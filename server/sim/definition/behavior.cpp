#include "server/sim/definition/behavior.h"

namespace drover {
namespace {

constexpr Range kSeconds{0, 60};
constexpr Range kIntervals{0.01, 3600};
constexpr Range kStrengths{0, 1e6};

Parameters joined(Parameters first, const Parameters& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Parameters declare(Sight& sight) {
  return {{"radius", &sight.radius, "How far it looks", "m", kReaches},
          {"angle", &sight.angle_deg, "Its whole field of view, centred on its heading", "degrees", {0, 360}}};
}

Parameters with_target(Targeted& rule, std::string_view help, const Parameters& more = {}) {
  const Parameter target{.key = "target", .value = &rule.target, .help = help, .range = kCoordinates, .required = true};
  return joined(joined({target}, declare(rule.sight)), more);
}

Parameters with_neighbors(Neighborly& rule, std::string_view help, const Parameters& more = {}) {
  return joined(joined(declare(rule.sight), {{"of", &rule.of, help}}), more);
}

Parameter prediction(float& seconds) {
  return {"max_prediction", &seconds, "The furthest that it looks into the future", "s", kSeconds};
}

Parameters declare(Seek& rule) { return with_target(rule, "What to head for"); }
Parameters declare(Flee& rule) { return with_target(rule, "What to run from"); }
Parameters declare(Pursue& rule) { return with_target(rule, "What to intercept", {prediction(rule.max_prediction_s)}); }
Parameters declare(Evade& rule) { return with_target(rule, "What to dodge", {prediction(rule.max_prediction_s)}); }
Parameters declare(Face& rule) { return with_target(rule, "What to look at"); }
Parameters declare(MatchHeading& rule) { return with_target(rule, "The kind whose heading to copy"); }

Parameters declare(Arrive& rule) {
  return with_target(rule, "Where to stop",
                     {{"stop_distance", &rule.stop_distance, "How far short of the target it stops", "m", kDistances}});
}

Parameters declare(Navigate& rule) {
  return with_target(rule, "Where to go",
                     {{"stop_distance", &rule.stop_distance, "How far short of the target it stops", "m", kDistances},
                      {"crowd_cost",
                       &rule.crowd_cost,
                       "What a metre through a packed, halted crowd costs, in metres of detour",
                       "m",
                       {0, 60}}});
}

Parameters declare(Wander& rule) {
  return {{"circle_distance", &rule.circle_distance, "How far ahead the circle is", "m", kDistances},
          {"circle_radius", &rule.circle_radius, "The circle's radius; larger turns harder", "m", kDistances},
          {"drift_time", &rule.drift_time_s, "How long the point takes to reach a new place on the circle", "s",
           kIntervals},
          {"pace", &rule.pace, "Its speed, as a share of `max_speed`", "", {0, 1}}};
}

Parameters declare(Jitter& rule) {
  return {{"strength", &rule.strength, "The size of the force", "N", kStrengths},
          {"interval", &rule.interval_s, "How long it keeps one direction", "s", kIntervals}};
}

Parameters declare(Separation& rule) {
  return with_neighbors(
      rule, "The kinds that it keeps away from; by default all, and players",
      {{"strength", &rule.strength, "The acceleration from one neighbour at 1 m", "m/s²", kStrengths}});
}

Parameters declare(Alignment& rule) { return with_neighbors(rule, "The kinds that it moves with; by default its own"); }

Parameters declare(Cohesion& rule) {
  return with_neighbors(
      rule, "The kinds that it gathers with; by default its own",
      {{"strength", &rule.strength, "The acceleration when 1 m from their centre", "m/s²", kStrengths}});
}

Parameters declare(AvoidObstacles& rule) {
  return {{"look_ahead", &rule.look_ahead_s, "How far ahead it looks, beyond its braking distance", "s", kSeconds},
          {"margin", &rule.margin, "The room that it likes to leave", "m", {0, 100}}};
}

Parameters declare(Hide& rule) {
  return with_target(rule, "What to hide from",
                     {{"search_radius", &rule.search_radius, "How far it looks for cover", "m", kDistances},
                      {"margin", &rule.margin, "The gap that it leaves behind the cover", "m", {0, 100}}});
}

Parameters declare(Interpose& rule) {
  return with_target(rule, "One of the two to get between",
                     {{"other", &rule.other, "The other one", "", kCoordinates, true},
                      {"share", &rule.share, "Where it stands: 0 is at `target`, 1 at `other`", "", {0, 1}}});
}

Parameters declare(FollowLeader& rule) {
  return with_target(
      rule, "The leader's kind",
      {{"formation", Choice::of(rule.formation, {"line", "wedge", "ring", "column"}), "How the followers stand"},
       {"spacing", &rule.spacing, "The distance between neighbouring slots", "m", {0.01, 1000}}});
}

Parameters declare(FollowPath& rule) {
  return {{.key = "path",
           .value = &rule.path,
           .help = "The path's name",
           .required = true,
           .refers_to = Reference::To::kPath},
          {"tolerance", &rule.tolerance, "How much it may cut a corner by", "m", {0.01, 1000}},
          {"wait_for", &rule.wait_for, "A kind, or `\"player\"`, that it guides and waits for"},
          {"wait_distance",
           &rule.wait_distance,
           "How far behind they may fall before it stops",
           "m",
           {0.01, kDistances.max}}};
}

Parameters declare(FollowField& rule) {
  return {{.key = "fields",
           .value = &rule.fields,
           .help = "The names of the fields to add up",
           .required = true,
           .refers_to = Reference::To::kField},
          {"mode", Choice::of(rule.mode, {"velocity", "force", "push"}),
           "Whether the sum is its desired velocity, a steering force, or an outside force such as wind"}};
}

}  // namespace

Parameters parameters(Behavior& behavior) {
  return joined(std::visit([](auto& rule) { return declare(rule); }, behavior.rule),
                {{"weight", &behavior.weight, "Scales its steering", "", {0, 1000}},
                 {"enabled", &behavior.enabled, "Whether it acts"}});
}

}  // namespace drover
