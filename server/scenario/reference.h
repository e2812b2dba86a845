// Generates the manual's tables of keys from the settings' declarations.
#pragma once

#include <map>
#include <string>

namespace drover {

/// Markdown tables of key, default, range and meaning, by subject: `world`, `kinds`, `behavior seek`, `field repel`.
std::map<std::string, std::string> reference_tables();

}  // namespace drover
