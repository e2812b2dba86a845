// A widget for any setting, made from its declaration.
#pragma once

#include "client/viewer/inspector/settings.h"
#include "client/viewer/panels/theme.h"

namespace drover {

/// Returns the new value if the user has changed the setting. A null Value restores the default.
std::optional<Value> edit_setting(const v1::Setting& setting, std::uint32_t color = kAccentColor, float width = 0);

}  // namespace drover
