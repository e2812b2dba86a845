// Keeps account of what admins have changed in a scenario, so that a reload can keep it, or say that it is lost.
#pragma once

#include "server/scenario/scenario.h"

namespace drover {

/// The scenario with a definition that an admin has edited.
Scenario tuned(Scenario scenario, Definition definition);

/// Makes the changes from `original` to `changed` in `fresh`, which is a later load of the scenario. Where the load has
/// changed a setting too, the load wins. Throws DefinitionError if the result is not a valid scenario.
Definition with_changes(const Definition& original, const Definition& changed, const Definition& fresh);

/// `fresh` with the tuning of `current`, if the two are loads of one file whose text has not changed. Otherwise, or if
/// the tuning does not fit the fresh map, `fresh` as it is.
Scenario keep_tuning(const Scenario& current, Scenario fresh);

/// Whether going from one scenario to the next discards something that admins have changed.
bool loses_tuning(const Scenario& current, const Scenario& next);

}  // namespace drover
