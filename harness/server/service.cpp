#include "harness/server/service.hpp"

#include "harness/server/pages/assets.hpp"
#include "harness/server/routes.hpp"
#include "harness/support/digest.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

enum class Allowed : std::uint8_t {
    nobody_asked, ///< The answer is the same for everyone.
    anyone,
    account,
    student,
    staff,
};

struct Route {
    std::string_view method;
    std::string_view path;
    Allowed allowed;
    HttpResponse (*answer)(const Exchange&);
    bool takes_files = false;
};

// All links are relative, so that they work wherever a proxy puts the site. The first route that
// fits a request answers it.
constexpr auto all_routes = std::to_array<Route>({
    {"POST", "/api/submissions", Allowed::student, post_submission, true},
    {"POST", "/api/trials", Allowed::student, post_trial, true},
    {"POST", "/api/profiles", Allowed::student, post_profile, true},
    {"GET", "/api/submissions/*", Allowed::account, get_submission},
    {"GET", "/api/trials/*", Allowed::account, get_submission},
    {"GET", "/api/profiles/*", Allowed::account, get_submission},
    {"GET", "/api/ncu-reports/*", Allowed::account, ncu_report},
    {"GET", "/api/assignments", Allowed::account, get_assignments},
    {"GET", "/api/assignments/*/kit", Allowed::account, get_kit},
    {"GET", "/api/assignments/*", Allowed::account, get_assignment},
    {"GET", "/api/status", Allowed::student, get_status},
    {"GET", "/api/ranking", Allowed::nobody_asked, ranking_json},
    {"GET", "/api/health", Allowed::staff, get_health},
    {"GET", "/", Allowed::anyone, home_page},
    {"GET", "/login", Allowed::anyone, log_in},
    {"POST", "/login", Allowed::anyone, log_in},
    {"POST", "/logout", Allowed::account, log_out},
    {"POST", "/token", Allowed::student, make_own_token},
    {"GET", "/assignments/*/kit", Allowed::account, get_kit},
    {"GET", "/assignments/*", Allowed::account, workplace_page},
    {"POST", "/draft", Allowed::student, save_draft, true},
    {"GET", "/history", Allowed::account, history_page},
    {"GET", "/compare", Allowed::account, comparison_page},
    {"POST", "/request", Allowed::student, ask_for_regrade},
    {"POST", "/hand-in", Allowed::student, hand_in_by_form, true},
    {"POST", "/trial", Allowed::student, try_by_form, true},
    {"POST", "/profile", Allowed::student, profile_by_form, true},
    {"GET", "/ncu-reports/*", Allowed::account, ncu_report},
    {"GET", "/receipt", Allowed::account, receipt_page},
    {"GET", "/file", Allowed::account, sent_file},
    {"GET", "/queue", Allowed::staff, queue_page},
    {"GET", "/overview", Allowed::staff, overview_page},
    {"GET", "/students", Allowed::staff, students_page},
    {"GET", "/student", Allowed::staff, student_page},
    {"GET", "/decisions", Allowed::staff, decisions_page},
    {"GET", "/decision", Allowed::staff, decision_page},
    {"POST", "/decision", Allowed::staff, post_decision, true},
    {"GET", "/marking", Allowed::staff, marking_page},
    {"GET", "/mark", Allowed::staff, mark_page},
    {"POST", "/mark", Allowed::staff, post_mark, true},
    {"GET", "/report", Allowed::staff, stored_report},
    {"GET", "/requests", Allowed::staff, requests_page},
    {"POST", "/answer", Allowed::staff, answer_request},
    {"GET", "/copies/*", Allowed::staff, copies_page},
    {"GET", "/ranking", Allowed::nobody_asked, ranking_page},
    {"GET", "/ranking.json", Allowed::nobody_asked, ranking_json},
    {"GET", "/ranking.csv", Allowed::nobody_asked, ranking_csv},
    {"GET", "/style.css", Allowed::nobody_asked,
     [](const Exchange&) { return asset_response("style.css"); }},
    {"GET", "/script.js", Allowed::nobody_asked,
     [](const Exchange&) { return asset_response("script.js"); }},
    {"GET", "/assets/*", Allowed::nobody_asked,
     [](const Exchange& exchange) { return asset_response(exchange.path_end); }},
});

std::string_view path_of(const HttpRequest& request) {
    return std::string_view(request.target).substr(0, request.target.find('?'));
}

bool is_for_api(const HttpRequest& request) { return request.target.starts_with("/api/"); }

/// Returns what the route's * stands for, or nothing if the path is not the route's.
std::optional<std::string_view> match_path(const Route& route, std::string_view path) {
    const std::size_t star = route.path.find('*');
    if (star == std::string_view::npos) {
        return path == route.path ? std::optional<std::string_view>("") : std::nullopt;
    }
    const std::string_view end = route.path.substr(star + 1);
    if (path.size() < route.path.size() || !path.starts_with(route.path.substr(0, star)) ||
        !path.ends_with(end)) {
        return std::nullopt;
    }
    return path.substr(star, path.size() - star - end.size());
}

std::string methods_for(const HttpRequest& request) {
    Words methods;
    for (const Route& route : all_routes) {
        if (match_path(route, path_of(request)) && std::ranges::count(methods, route.method) == 0) {
            methods.emplace_back(route.method);
        }
    }
    return join(methods, ", ");
}

const Route& route_for(const HttpRequest& request) {
    const std::string method = request.method == "HEAD" ? "GET" : request.method;
    for (const Route& route : all_routes) {
        if (route.method == method && match_path(route, path_of(request))) {
            return route;
        }
    }
    const std::string methods = methods_for(request);
    throw methods.empty()
        ? Refusal(HttpStatus::not_found, "There is nothing at this address.")
        : Refusal(HttpStatus::method_not_allowed, "This address takes only " + methods + '.');
}

void identify_visitor(const Route& route, Exchange& exchange) {
    const HttpRequest& request = exchange.request;
    if (route.allowed == Allowed::nobody_asked) {
        return;
    }
    const bool is_api = is_for_api(request);
    Access& access = exchange.server.access;
    const std::optional<Visitor>& visitor = exchange.visitor =
        is_api ? access.by_bearer(request, exchange.snapshot)
               : access.by_browser(request, exchange.snapshot);
    if (!is_api && request.method == "POST" &&
        is_cross_site(request, exchange.snapshot.course.server)) {
        throw Refusal(HttpStatus::forbidden,
                      "This form was sent from another site, so nothing was done.");
    }
    if (visitor && !visitor->is_staff() && !route.path.starts_with("/log") &&
        exchange.snapshot.history.drop_of(visitor->account.name) != nullptr) {
        throw Refusal(HttpStatus::forbidden,
                      "You are no longer in this course; if that is wrong, tell your instructor.");
    }
    if (route.allowed == Allowed::anyone) {
        return;
    }
    if (!visitor) {
        throw Refusal(HttpStatus::unauthorized,
                      is_api ? "The token is missing, wrong or revoked."
                             : "You are not logged in, so nothing was done.");
    }
    if (route.allowed == Allowed::staff && !visitor->is_staff()) {
        throw Refusal(HttpStatus::forbidden, "This is for the course's staff.");
    }
    if (route.allowed == Allowed::student && visitor->is_staff()) {
        throw Refusal(
            HttpStatus::forbidden,
            "This is for students; `espgrade token STUDENT` makes a token to try it with.");
    }
}

void read_form(const Route& route, Exchange& exchange) {
    const HttpRequest& request = exchange.request;
    if (route.takes_files) {
        exchange.parts = parts_in(request.headers.value_of("content-type"), request.body);
    }
    if (request.method == "POST" && !is_for_api(request) && route.allowed != Allowed::anyone &&
        !is_same_secret(exchange.field("key"), exchange.known_visitor().form_key)) {
        throw Refusal(HttpStatus::forbidden,
                      "This form is out of date, so nothing was done; load the page again.");
    }
}

HttpResponse error_response(const Exchange& exchange, const Refusal& refusal) {
    const HttpRequest& request = exchange.request;
    const HttpStatus status = refusal.status();
    HttpResponse response =
        is_for_api(request) || request.target.empty() ? json_response({{"error", refusal.what()}})
        : status == HttpStatus::unauthorized          ? login_page(exchange, refusal.what())
                                             : exchange.page(error_page(refusal, exchange.root()));
    response.status = status;
    if (refusal.retry_seconds() > 0) {
        response.headers["retry-after"] = std::to_string(refusal.retry_seconds());
    }
    if (status == HttpStatus::unauthorized) {
        response.headers["www-authenticate"] = "Bearer";
    }
    if (status == HttpStatus::method_not_allowed) {
        response.headers["allow"] = methods_for(request);
    }
    return response;
}

} // namespace

std::vector<std::string> route_names() {
    std::vector<std::string> names(all_routes.size());
    std::ranges::transform(all_routes, names.begin(), [](const Route& route) {
        return fmt::format("{} {}", route.method, route.path);
    });
    return names;
}

HttpResponse CourseService::handle(const HttpRequest& request,
                                   const std::function<HttpResponse(Exchange&)>& work) {
    const std::shared_ptr<const Snapshot> snapshot = server_.snapshots.latest();
    const std::string_view target = request.target;
    Exchange exchange{server_, request, *snapshot,
                      target.substr(std::min(path_of(request).size() + 1, target.size()))};
    try {
        return work(exchange);
    } catch (const Refusal& refusal) {
        return error_response(exchange, refusal);
    } catch (const InputError& error) {
        return error_response(exchange, {HttpStatus::bad_request,
                                         fmt::format("Nothing was stored: {}.", error.what())});
    } catch (const std::exception& error) {
        // The cause names the server's files, so it goes to the log alone.
        server_.notify(
            fmt::format("{} {:.100} failed: {}", request.method, path_of(request), error.what()));
        return error_response(
            exchange,
            {HttpStatus::unavailable,
             request.method == "POST"
                 ? "Nothing was stored, as the server could not write to its disk; try again, and "
                   "tell your instructor."
                 : "The server could not use its disk; try again, and tell your instructor.",
             10});
    }
}

std::variant<std::string, HttpResponse> CourseService::admit(const HttpRequest& head) {
    std::string sender;
    HttpResponse refusal = handle(head, [&](Exchange& exchange) {
        const Route& route = route_for(head);
        identify_visitor(route, exchange);
        if (!route.takes_files) {
            throw Refusal(HttpStatus::too_large, "This address takes no files.");
        }
        sender = exchange.known_visitor().account.name;
        return HttpResponse{};
    });
    if (sender.empty()) {
        return refusal;
    }
    return sender;
}

HttpResponse CourseService::answer(const HttpRequest& request) {
    return handle(request, [&](Exchange& exchange) {
        const Route& route = route_for(request);
        exchange.path_end = match_path(route, path_of(request)).value_or("");
        exchange.assignment_name = contains(route.path, "/assignments/*")
                                       ? percent_decoded(exchange.path_end)
                                       : field_in(exchange.query, "assignment");
        identify_visitor(route, exchange);
        read_form(route, exchange);
        return route.answer(exchange);
    });
}

bool CourseService::may_wait(const HttpRequest& request) const {
    // These may make a starter kit, or open an archive.
    const std::string_view path = path_of(request);
    return request.method == "POST" || path.ends_with("/kit") || path == "/file" || path == "/mark";
}

HttpResponse CourseService::refuse(const HttpRequest& head, const Refusal& refusal) {
    return handle(head, [&](Exchange& exchange) { return error_response(exchange, refusal); });
}

} // namespace espgrade
