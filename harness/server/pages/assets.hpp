// The site's style sheet and scripts, which are built into the program.
#pragma once

#include "harness/server/http/message.hpp"

#include <string_view>

namespace espgrade {

/// Throws a Refusal if there is no such file.
HttpResponse asset_response(std::string_view name);
/// A query for their addresses. It changes with their content, so browsers may keep them for long.
const std::string& assets_version();
/// HTML that loads one of the scripts. For `root`, see Exchange::root.
std::string script_tag(std::string_view name, const std::string& root);

} // namespace espgrade
