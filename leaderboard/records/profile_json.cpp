#include "leaderboard/records/profile_json.hpp"

#include "leaderboard/records/record_json.hpp"

#include <absl/strings/escaping.h>

namespace espgrade {
namespace {

// Each record names its fields once, for writing and for reading.

template <class Visit> void for_each_field(TimelineStep& record, Visit visit) {
    visit("activity", record.activity);
    visit("name", record.name);
    visit("start", record.start);
    visit("seconds", record.seconds);
}

template <class Visit> void for_each_field(ActivityTotal& record, Visit visit) {
    visit("activity", record.activity);
    visit("seconds", record.seconds);
}

template <class Visit> void for_each_field(UnitLoad& record, Visit visit) {
    visit("name", record.name);
    visit("share", record.share);
}

template <class Visit> void for_each_field(ProfiledKernel& record, Visit visit) {
    visit("name", record.name);
    visit("launches", record.launches);
    visit("seconds", record.seconds);
    visit("limit", record.limit);
    visit("limit_text", record.limit_text);
    visit("units", record.units);
    visit("launch", record.launch);
    visit("registers", record.registers);
    visit("spilled_bytes", record.spilled_bytes);
    visit("shared_bytes", record.shared_bytes);
    visit("occupancy", record.occupancy);
}

template <class Visit> void for_each_field(ProfiledLine& record, Visit visit) {
    visit("file", record.file);
    visit("line", record.line);
    visit("share", record.share);
    visit("why", record.why);
}

template <class Visit> void for_each_field(CompiledLine& record, Visit visit) {
    visit("file", record.file);
    visit("line", record.line);
    visit("ptx", record.ptx);
    visit("machine_code", record.machine_code);
}

template <class Visit> void for_each_field(Advice& record, Visit visit) {
    visit("code", record.code);
    visit("title", record.title);
    visit("evidence", record.evidence);
    visit("action", record.action);
    visit("file", record.file);
    visit("line", record.line);
}

template <class Visit> void for_each_field(Roofline& record, Visit visit) {
    visit("bandwidth", record.bandwidth);
    visit("arithmetic_speed", record.arithmetic_speed);
    visit("intensity", record.intensity);
    visit("speed", record.speed);
    visit("best_intensity", record.best_intensity);
    visit("yardstick_speed", record.yardstick_speed);
}

template <class Visit> void for_each_field(ProfiledFile& record, Visit visit) {
    visit("name", record.name);
    visit("text", record.text);
}

template <class Visit> void for_each_field(Profile& record, Visit visit) {
    visit("case", record.case_name);
    visit("case_description", record.case_description);
    visit("device", record.device);
    visit("unit", record.unit);
    visit("speed", record.speed);
    visit("call_seconds", record.call_seconds);
    visit("host_seconds", record.host_seconds);
    visit("totals", record.totals);
    visit("timeline", record.timeline);
    visit("kernels", record.kernels);
    visit("lines", record.lines);
    visit("advice", record.advice);
    visit("roofline", record.roofline);
    visit("changes", record.changes);
    visit("remarks", record.remarks);
    visit("code", record.code);
    visit("files", record.files);
}

template <class Value>
concept JsonScalar = std::is_arithmetic_v<Value> || std::is_same_v<Value, std::string>;
template <class Value>
concept JsonNullable = requires(Value value) { value.has_value(); };

template <class Value> Json field_to_json(Value& value) {
    Json json;
    if constexpr (JsonScalar<Value>) {
        json = value;
    } else if constexpr (std::is_enum_v<Value>) {
        json = name_of(value);
    } else if constexpr (JsonNullable<Value>) {
        json = value ? field_to_json(*value) : Json(nullptr);
    } else if constexpr (std::ranges::range<Value>) {
        json = Json::array();
        for (auto& item : value) {
            json.push_back(field_to_json(item));
        }
    } else {
        for_each_field(value,
                       [&](const char* key, auto& field) { json[key] = field_to_json(field); });
    }
    return json;
}

template <class Value> void read_field(const Json& json, Value& value) {
    if constexpr (JsonScalar<Value>) {
        // JSON writes null for a number that is not finite.
        value = json.is_null() ? Value() : json.get<Value>();
    } else if constexpr (std::is_enum_v<Value>) {
        value = required_enum<Value>(json);
    } else if constexpr (JsonNullable<Value>) {
        if (!json.is_null()) {
            read_field(json, value.emplace());
        }
    } else if constexpr (std::ranges::range<Value>) {
        for (const Json& item : json) {
            read_field(item, value.emplace_back());
        }
    } else {
        for_each_field(value,
                       [&](const char* key, auto& field) { read_field(json.at(key), field); });
    }
}

} // namespace

Json profile_to_json(Profile profile) {
    Json json = field_to_json(profile);
    if (!profile.report.empty()) {
        json["report"] = absl::Base64Escape(profile.report);
    }
    return json;
}

Profile profile_from_json(const Json& json) {
    Profile profile;
    read_field(json, profile);
    absl::Base64Unescape(json.value("report", ""), &profile.report);
    return profile;
}

} // namespace espgrade
