// Converts between Data and v1::Tree, the form in which a recording holds a command's keys, and a checkpoint
// its scenario's edits.
#pragma once

#include "common/data/data.h"
#include "drover/v1/recording.pb.h"

namespace drover {

void to_tree(const Data& data, v1::Tree& out);
Data from_tree(const v1::Tree& tree);

}  // namespace drover
