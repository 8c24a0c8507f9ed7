#include "harness/server/health.hpp"
#include "harness/server/receipt_view.hpp"
#include "harness/server/routes.hpp"
#include "leaderboard/views/result_page.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

Json receipt_json(const ReceiptView& view, const Exchange& exchange) {
    const Receipt& receipt = view.receipt;
    return {{"id", receipt.id},
            {"kind", name_of(receipt.kind)},
            {"student", exchange.owner_of(receipt)},
            {"submitted_at",
             absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", absl::FromUnixSeconds(receipt.submitted_at),
                              absl::UTCTimeZone())},
            {"local_time", exchange.calendar().text(receipt.submitted_at)},
            {"sha256", receipt.sha256},
            {"files", receipt.file_names},
            {"submission", receipt.submission != 0 ? Json(receipt.submission) : Json(nullptr)},
            {"state", name_of(view.result ? ReceiptState::done : receipt.state)},
            {"position",
             receipt.state == ReceiptState::queued ? Json(receipt.position) : Json(nullptr)},
            {"verdict", view.result ? Json(name_of(view.result->verdict)) : Json(nullptr)}};
}

HttpResponse receipt_for(ReceiptKind kind, const Exchange& exchange) {
    Json json = receipt_json({exchange.receive(kind)}, exchange);
    if (const std::string warning =
            exchange.snapshot.warning_for(exchange.known_visitor().account.name);
        !warning.empty()) {
        json["warning"] = warning;
    }
    return json_response(json, HttpStatus::created);
}

} // namespace

HttpResponse post_submission(const Exchange& exchange) {
    return receipt_for(ReceiptKind::hand_in, exchange);
}

HttpResponse post_trial(const Exchange& exchange) {
    return receipt_for(ReceiptKind::trial, exchange);
}

HttpResponse get_submission(const Exchange& exchange) {
    const ReceiptView view = view_of(exchange.own_receipt(exchange.path_end), exchange);
    Json json = receipt_json(view, exchange);
    if (view.result) {
        json.update(Json::parse(result_json(
            *view.result, exchange.snapshot.course.assignment.rubric.unit, view.outlook)));
    } else {
        json["stalled"] = exchange.server.queue.status().is_stalled;
    }
    return json_response(json);
}

HttpResponse get_status(const Exchange& exchange) {
    const std::string& student = exchange.known_visitor().account.name;
    const Standing* row = exchange.snapshot.row_of(student);
    const Snapshot& snapshot = exchange.snapshot;
    const Rubric& rubric = snapshot.course.assignment.rubric;
    Json json{
        {"student", student},
        {"title", row != nullptr ? title_of(row->person) : student},
        {"rank", row != nullptr ? or_null(row->rank) : Json(nullptr)},
        {"total", row != nullptr ? or_null(row->total()) : Json(nullptr)},
        {"points", Json::array()},
        {"history", row != nullptr ? history_text(history_of(*row, snapshot.submissions_of(student),
                                                             snapshot.history, rubric))
                                   : ""},
        {"comments", remarks_on(student, DecisionKind::comment, snapshot.history, rubric.calendar)},
        {"hand_ins_left", exchange.quota_left(ReceiptKind::hand_in)},
        {"trials_left", exchange.quota_left(ReceiptKind::trial)},
        {"receipts", Json::array()}};
    for (const auto& [label, points, reason] :
         row != nullptr ? explain_points(*row, snapshot.standings(), rubric)
                        : std::vector<PointsLine>()) {
        json["points"].push_back({{"part", label}, {"points", points}, {"reason", reason}});
    }
    for (const Receipt& receipt : exchange.receipts_of(student)) {
        const ReceiptView view = view_of(receipt, exchange);
        Json& entry = json["receipts"].emplace_back(receipt_json(view, exchange));
        const std::string speed = speed_text(view, rubric);
        entry["summary"] = state_text(view) + (speed.empty() ? "" : ", " + speed);
    }
    return json_response(json);
}

HttpResponse get_health(const Exchange& exchange) {
    const ServerHealth health(exchange);
    return json_response({{"healthy", health.troubles.empty()},
                          {"troubles", health.troubles},
                          {"machine", health.status.machine},
                          {"activity", health.status.activity},
                          {"last_trouble", health.status.trouble},
                          {"crashes", health.crashes},
                          {"queued", health.waiting},
                          {"running", health.open.size() - health.waiting},
                          {"longest_wait_seconds", health.longest_wait},
                          {"free_bytes", health.free_bytes}});
}

} // namespace espgrade
