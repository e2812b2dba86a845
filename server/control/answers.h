// Answers to an admin's questions about a world. Each function may throw DefinitionError, and leaves the world as it
// was.
#pragma once

#include "common/wire/messages.h"
#include "server/sim/world.h"

namespace drover {

/// Writes an answer from what was copied out of the world, so any thread may call it later.
template <typename Answer>
using AnswerWriter = std::function<void(Answer& out)>;

AnswerWriter<v1::FoundAgents> answer(const v1::FindAgents& question, const World& world);
void answer(const v1::Explain& question, World& world, v1::Explanation& out);
void answer(const v1::DescribeObstacle& question, const World& world, v1::ObstacleDescription& out);
void answer(const v1::SampleField& question, World& world, v1::Samples& out);
void answer(const v1::SampleFlow& question, const World& world, v1::Samples& out);

/// Fills in all but the names of scenarios, the tuning, and which doors are open, which a definition does not know.
void describe_settings(const Definition& definition, v1::Description& out);

}  // namespace drover
