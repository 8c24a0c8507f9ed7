#include "harness/grading/student_page.hpp"
#include "harness/intake/further_files.hpp"
#include "harness/server/health.hpp"
#include "harness/server/receipt_view.hpp"
#include "harness/server/routes.hpp"
#include "harness/task/generated_code.hpp"
#include "leaderboard/views/result_page.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

std::string utc_text(UnixTime time) {
    return absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", absl::FromUnixSeconds(time), absl::UTCTimeZone());
}

Json assignment_json(const AssignmentState& own, const Exchange& exchange) {
    const Visitor& visitor = exchange.known_visitor();
    const Standing row = own.row_or_blank(visitor.is_staff() ? "" : visitor.account.name);
    Json deadlines = Json::object();
    for (const Part& part : row.parts) {
        if (const std::optional<UnixTime> deadline = part.deadline) {
            deadlines[part.name] = utc_text(*deadline);
        }
    }
    return {{"name", own.assignment.name},
            {"title", own.assignment.title},
            {"deadlines", deadlines},
            {"points", visitor.is_staff() ? Json(nullptr) : Json(row.points_so_far())},
            {"most_points", own.assignment.rubric.most_points()}};
}

Json receipt_json(const ReceiptView& view, const Exchange& exchange) {
    const Receipt& receipt = view.receipt;
    return {{"id", receipt.id},
            {"kind", name_of(receipt.kind)},
            {"student", exchange.owner_of(receipt)},
            {"assignment", exchange.assignment_of(receipt).assignment.name},
            {"submitted_at", utc_text(receipt.submitted_at)},
            {"local_time", exchange.calendar().text(receipt.submitted_at)},
            {"sha256", receipt.sha256},
            {"files", receipt.file_names},
            {"submission", receipt.submission != 0 ? Json(receipt.submission) : Json(nullptr)},
            {"state", name_of(view.verdict ? ReceiptState::done : receipt.state)},
            {"position",
             receipt.state == ReceiptState::queued ? Json(receipt.position) : Json(nullptr)},
            {"verdict", view.verdict ? Json(name_of(*view.verdict)) : Json(nullptr)}};
}

HttpResponse receipt_for(ReceiptKind kind, const Exchange& exchange) {
    const Receipt receipt = exchange.receive(kind, exchange.parts);
    const std::string& student = exchange.known_visitor().account.name;
    Json json = receipt_json({receipt}, exchange);
    Words warnings{exchange.snapshot.warning_for(student)};
    if (kind == ReceiptKind::hand_in) {
        const Words missing =
            exchange.missing_files(student, exchange.assignment_of(receipt), &receipt);
        json["missing_files"] = missing;
        warnings.push_back(missing_files_text(missing));
    }
    std::erase(warnings, "");
    if (!warnings.empty()) {
        json["warning"] = join(warnings, " ");
    }
    return json_response(json, HttpStatus::created);
}

Json lines_json(const std::vector<PointsLine>& lines) {
    Json json = Json::array();
    for (const auto& [label, points, reason] : lines) {
        json.push_back({{"part", label}, {"points", points}, {"reason", reason}});
    }
    return json;
}

void add_assignment_status(const std::string& student, const AssignmentState& own,
                           const Exchange& exchange, Json& json) {
    const Rubric& rubric = own.assignment.rubric;
    json.update(
        {{"assignment", own.assignment.name},
         {"comments", remarks_on(student, DecisionKind::comment, own.history, rubric.calendar)},
         {"hand_ins_left", exchange.quota_left(ReceiptKind::hand_in, own)},
         {"trials_left", exchange.quota_left(ReceiptKind::trial, own)},
         {"profiles_left", exchange.quota_left(ReceiptKind::profile, own)},
         {"missing_files", exchange.missing_files(student, own)},
         {"parts", Json::object()}});
    if (const Standing* row = own.row_of(student)) {
        json.update({{"rank", or_null(row->rank)},
                     {"total", or_null(row->total())},
                     {"points", lines_json(explain_points(*row, own.standings, rubric))},
                     {"history", history_text(history_of(*row, own.submissions_of(student),
                                                         own.history, rubric))}});
        for (const PartStanding& part : row->parts) {
            json["parts"][part.name] = or_null(part.points());
        }
    }
}

void add_course_status(const CourseRow& row, const CourseState& state, Json& json) {
    const CourseSummary summary = summary_of(row, state, Reader::student);
    json.update({{"total", or_null(row.total)},
                 {"points", lines_json(summary.points)},
                 {"comments", summary.comments},
                 {"assignments", Json::object()}});
    for (const AssignmentState& own : state.assignments) {
        if (own.is_visible_to(Reader::student)) {
            json["assignments"][own.assignment.name] =
                or_null(row.work[state.index_of(own)]->sum_of_parts());
        }
    }
}

} // namespace

HttpResponse post_submission(const Exchange& exchange) {
    return receipt_for(ReceiptKind::hand_in, exchange);
}

HttpResponse post_trial(const Exchange& exchange) {
    return receipt_for(ReceiptKind::trial, exchange);
}

HttpResponse post_profile(const Exchange& exchange) {
    return receipt_for(ReceiptKind::profile, exchange);
}

HttpResponse get_submission(const Exchange& exchange) {
    const ReceiptView view = view_of(exchange.own_receipt(exchange.path_end), exchange);
    const AssignmentState& own = exchange.assignment_of(view.receipt);
    Json json = receipt_json(view, exchange);
    if (view.result) {
        json.update(
            Json::parse(result_json(*view.result, own.assignment.rubric.unit, view.outlook)));
        json["has_ncu_report"] =
            view.result->profile && exchange.receipts().has_ncu_report(view.receipt.id);
    } else {
        json["stalled"] = exchange.is_stalled(own);
    }
    return json_response(json);
}

HttpResponse get_status(const Exchange& exchange) {
    const std::string& student = exchange.known_visitor().account.name;
    const CourseState& state = exchange.snapshot.state;
    const CourseRow* row = state.row_of(student);
    const AssignmentState* own = exchange.named_assignment();
    Json json{
        {"student", student},        {"title", row != nullptr ? title_of(row->person) : student},
        {"rank", nullptr},           {"total", nullptr},
        {"points", Json::array()},   {"history", ""},
        {"comments", Json::array()}, {"hand_ins_left", nullptr},
        {"trials_left", nullptr},    {"profiles_left", nullptr},
        {"receipts", Json::array()}};
    if (own != nullptr) {
        add_assignment_status(student, *own, exchange, json);
    } else if (row != nullptr) {
        add_course_status(*row, state, json);
    }
    if (const int slip_days = state.totals.slip_days(); slip_days > 0) {
        json["slip_days_left"] = row != nullptr ? row->slip_days_left : slip_days;
    }
    for (const Receipt& receipt : exchange.receipts_of(student, own)) {
        const ReceiptView view = brief_view_of(receipt, exchange);
        Json& entry = json["receipts"].emplace_back(receipt_json(view, exchange));
        const std::string speed =
            speed_text(view.speed, exchange.assignment_of(receipt).assignment.rubric);
        entry["summary"] = state_text(view) + (speed.empty() ? "" : ", " + speed);
    }
    return json_response(json);
}

HttpResponse get_assignments(const Exchange& exchange) {
    Json open = Json::array();
    for (const AssignmentState& own : exchange.snapshot.state.assignments) {
        if (own.is_visible_to(Reader::student)) {
            open.push_back(assignment_json(own, exchange));
        }
    }
    return json_response({{"assignments", open}});
}

HttpResponse get_assignment(const Exchange& exchange) {
    const AssignmentState& own = exchange.one_assignment();
    Json json = assignment_json(own, exchange);
    json["statement"] = assignment_statement(own.assignment);
    for (const auto& [name, text] : all_skeletons(*own.assignment.task, own.assignment.form())) {
        json["skeleton"][name] = text;
    }
    return json_response(json);
}

HttpResponse get_kit(const Exchange& exchange) {
    const AssignmentState& own = exchange.one_assignment();
    ServerParts& server = exchange.server;
    HttpResponse response = download_of(own.assignment.name + ".zip", "");
    response.headers["content-type"] = "application/zip";
    response.body = server.kits.zip_of(own, server.folder, server.notify);
    return response;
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
