#include "leaderboard/records/record_json.hpp"
#include "leaderboard/records/profile_json.hpp"

#include <nlohmann/json.hpp>

namespace espgrade {

Json timing_to_json(const Timing& timing) {
    Json json = Json::array();
    for (const Sample& sample : timing) {
        json.push_back({{"case", sample.case_name},
                        {"evaluations", sample.evaluations},
                        {"process", sample.process},
                        {"seconds", sample.seconds},
                        {"calls", sample.calls},
                        {"clock", owner_of(sample.clock)},
                        {"method", sample.clock == ClockKind::card ? 2 : 1},
                        {"switch_seconds", sample.switch_seconds}});
    }
    return json;
}

Timing timing_from_json(const Json& json) {
    Timing timing;
    for (const Json& sample : json) {
        timing.push_back({sample.at("case"), sample.at("evaluations"), sample.at("process"),
                          sample.at("seconds"), sample.value("calls", 1),
                          sample.value("method", 1) == 2
                              ? ClockKind::card
                              : required_enum<ClockKind>(sample.value("clock", "host")),
                          sample.value("switch_seconds", 0.0)});
        if (timing.back().seconds <= 0 || timing.back().evaluations <= 0 ||
            timing.back().calls <= 0) {
            throw std::out_of_range("a timed call that is not positive");
        }
    }
    return timing;
}

Json result_to_json(const Result& result) {
    const Machine& machine = result.machine;
    Json json{{"verdict", name_of(result.verdict)}, {"target", name_of(machine.target)},
              {"message", result.message},          {"device", machine.setup.device},
              {"settings", machine.setup.settings}, {"driver", machine.driver},
              {"compiler", machine.compiler},       {"flags", machine.flags},
              {"waivers", result.waivers},          {"samples", timing_to_json(result.timing)},
              {"unranked", result.is_unranked}};
    json["cases"] = Json::array();
    for (const auto& [name, verdict, seconds, yardstick_seconds] : result.cases) {
        json["cases"].push_back({{"name", name},
                                 {"verdict", verdict ? Json(name_of(*verdict)) : Json(nullptr)},
                                 {"seconds", or_null(seconds)},
                                 {"yardstick_seconds", or_null(yardstick_seconds)}});
    }
    json.update(feedback_to_json(result.feedback));
    if (result.profile) {
        json["profile"] = profile_to_json(*result.profile);
    }
    return json;
}

Result result_from_json(const Json& json) {
    std::vector<CaseResult> cases;
    for (const Json& row : json.value("cases", Json::array())) {
        CaseResult& one = cases.emplace_back(CaseResult{row.at("name")});
        if (!row.at("verdict").is_null()) {
            one.verdict = required_enum<Verdict>(row.at("verdict"));
        }
        if (!row.at("seconds").is_null()) {
            one.seconds = row.at("seconds").get<double>();
        }
        if (const Json seconds = row.value("yardstick_seconds", Json()); !seconds.is_null()) {
            one.yardstick_seconds = seconds.get<double>();
        }
    }
    return {required_enum<Verdict>(json.at("verdict")),
            json.at("message"),
            {required_enum<Target>(json.at("target")),
             {json.at("device"), json.at("settings")},
             json.at("driver"),
             json.at("compiler"),
             json.at("flags")},
            feedback_from_json(json),
            timing_from_json(json.at("samples")),
            json.at("waivers").get<Waivers>(),
            json.value("unranked", false),
            std::move(cases),
            json.contains("profile") && !json.at("profile").is_null()
                ? std::optional(profile_from_json(json.at("profile")))
                : std::nullopt};
}

Json details_to_json(const Decision& decision) {
    switch (decision.kind) {
    case DecisionKind::extend:
        return {{"part", decision.part}, {"deadline", decision.deadline}};
    case DecisionKind::override_points:
        return {{"part", decision.part}, {"points", decision.points}, {"earned", decision.earned}};
    case DecisionKind::release:
        return {{"part", decision.part}};
    case DecisionKind::waive:
        return {{"check", decision.check}};
    case DecisionKind::withdraw:
        return {{"decision", decision.withdraws}};
    case DecisionKind::merge:
        return {{"merged", decision.merged}};
    case DecisionKind::note:
    case DecisionKind::comment:
        return {{"text", decision.text}};
    case DecisionKind::receive:
        return {{"at", or_null(decision.received.at)},
                {"is_new", decision.received.is_new},
                {"corrects_time", decision.received.corrects_time},
                {"last_time", decision.received.last_time}};
    default:
        return Json::object();
    }
}

void read_details(const Json& json, Decision& decision) {
    decision.part = json.value("part", "");
    decision.deadline = json.value("deadline", UnixTime{0});
    decision.points = json.value("points", 0.0);
    decision.earned = json.value("earned", 0.0);
    decision.check = json.value("check", "");
    decision.withdraws = json.value("decision", DecisionId{0});
    decision.merged = json.value("merged", "");
    decision.text = json.value("text", "");
    if (json.contains("last_time")) {
        decision.received = {json.at("at").is_null() ? std::nullopt
                                                     : std::optional(json.at("at").get<UnixTime>()),
                             json.at("is_new"), json.at("corrects_time"), json.at("last_time")};
    }
}

Json sources_to_json(const Sources& sources) {
    Json json = Json::array();
    for (const auto& [name, text] : sources) {
        json.push_back({{"name", name}, {"text", text}});
    }
    return json;
}

Sources sources_from_json(const Json& json) {
    Sources sources;
    for (const Json& file : json) {
        sources.push_back({file.at("name"), file.at("text")});
    }
    return sources;
}

} // namespace espgrade
