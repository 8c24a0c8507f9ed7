#include "leaderboard/records/feedback_json.hpp"

#include <nlohmann/json.hpp>

#include <limits>

namespace espgrade {
namespace {

/// JSON writes null for NaN and infinity.
std::vector<float> floats_from_json(const Json& array) {
    std::vector<float> values;
    for (const Json& value : array) {
        values.push_back(value.is_null() ? std::numeric_limits<float>::quiet_NaN()
                                         : value.get<float>());
    }
    return values;
}

/// The pictures index all three arrays by the side alone.
bool can_be_drawn(const Slice& slice) {
    constexpr int widest = 1000;
    const auto side = static_cast<std::size_t>(slice.side);
    return slice.side >= 1 && slice.side <= widest && slice.expected.size() == side * side &&
           slice.got.size() == side * side && slice.error.size() == side * side;
}

} // namespace

Json feedback_to_json(const Feedback& feedback) {
    Json json{{"notes", Json::array()},
              {"failing_case", nullptr},
              {"compiler_log", feedback.compiler_log},
              {"program_output", feedback.program_output},
              {"slice", nullptr}};
    for (const Note& note : feedback.notes) {
        json["notes"].push_back(
            {{"kind", name_of(note.kind)}, {"code", note.code}, {"text", note.text}});
    }
    if (!feedback.failing_case.empty()) {
        json["failing_case"] = feedback.failing_case;
    }
    if (const auto& slice = feedback.slice) {
        json["slice"] = {{"title", slice->title},       {"side", slice->side},
                         {"expected", slice->expected}, {"got", slice->got},
                         {"error", slice->error},       {"is_image", slice->is_image}};
    }
    return json;
}

Feedback feedback_from_json(const Json& json) {
    Feedback feedback;
    for (const Json& note : json.at("notes")) {
        const auto kind = enum_named<NoteKind>(note.at("kind").get<std::string>());
        feedback.notes.push_back(
            {kind.value_or(NoteKind::advice), note.at("code"), note.at("text")});
    }
    if (const Json& name = json.at("failing_case"); !name.is_null()) {
        feedback.failing_case = name;
    }
    feedback.compiler_log = json.at("compiler_log");
    feedback.program_output = json.at("program_output");
    if (const Json& slice = json.at("slice"); !slice.is_null()) {
        Slice stored{slice.at("title"),
                     slice.at("side"),
                     floats_from_json(slice.at("expected")),
                     floats_from_json(slice.at("got")),
                     floats_from_json(slice.at("error")),
                     slice.value("is_image", false)};
        feedback.slice = can_be_drawn(stored) ? std::optional(std::move(stored)) : std::nullopt;
    }
    return feedback;
}

std::string json_text(const Json& json, int indent) {
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Json text_or_null(const std::string& text) { return text.empty() ? Json(nullptr) : Json(text); }

} // namespace espgrade
