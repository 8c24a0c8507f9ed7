#pragma once

#include "leaderboard/records/feedback.hpp"

#include <nlohmann/json_fwd.hpp>

namespace espgrade {

using Json = nlohmann::ordered_json;

template <class Value, class Result = Json> Result or_null(const std::optional<Value>& value) {
    return value ? Result(*value) : Result(nullptr);
}

/// Null for an empty text.
Json text_or_null(const std::string& text);

Json feedback_to_json(const Feedback& feedback);
Feedback feedback_from_json(const Json& json);

/// Replaces what is not valid UTF-8, which a program's output need not be.
std::string json_text(const Json& json, int indent = -1);

} // namespace espgrade
