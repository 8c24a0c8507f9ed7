// Records as the database and job bundles hold them.
#pragma once

#include "leaderboard/records/decision.hpp"
#include "leaderboard/records/feedback_json.hpp"

namespace espgrade {

/// Throws a std::out_of_range for an unknown name.
template <class Enum> Enum required_enum(const std::string& name) {
    if (const auto value = enum_named<Enum>(name)) {
        return *value;
    }
    throw std::out_of_range("unknown word '" + name + "'");
}

Json timing_to_json(const Timing& timing);
Timing timing_from_json(const Json& json);

Json result_to_json(const Result& result);
Result result_from_json(const Json& json);

/// Writes and reads the fields that depend on the decision's kind.
Json details_to_json(const Decision& decision);
void read_details(const Json& json, Decision& decision);

Json sources_to_json(const Sources& sources);
Sources sources_from_json(const Json& json);

} // namespace espgrade
