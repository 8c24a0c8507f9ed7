#include "harness/server/pages/frame.hpp"

#include "harness/server/forms.hpp"
#include "harness/server/pages/assets.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

constexpr const char* frame_template = R"html(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<link rel="stylesheet" href="{{root}}style.css{{version}}">
<script defer src="{{root}}script.js{{version}}"></script>
<title>{{title}}</title>
<nav aria-label="The site">{{#links}}<a href="{{root}}{{path}}"{{#is_current}} aria-current="page"{{/is_current}}>{{label}}{{#count}} <span class="count">{{.}}</span>{{/count}}</a>{{/links}}
<div class="who"><b>{{name}}</b>
{{#has_logout}}<form method="post" action="{{root}}logout"><input type="hidden" name="key" value="{{key}}"><button class="link">Log out</button></form>{{/has_logout}}</div>
</nav>
<p id="offline" class="notice" role="status" hidden>This page is not up to date. It keeps trying.</p>
{{{body}}}</html>
)html";

Json links_of(const Menu& menu) {
    std::vector<std::pair<std::string_view, std::string_view>> links{
        {"./", menu.name.empty() && !menu.is_for_anyone ? "Log in" : "Assignments"}};
    if (menu.is_staff) {
        links = {{"queue", "Queue"},     {"overview", "Overview"}, {"students", "Students"},
                 {"marking", "Marking"}, {"requests", "Requests"}, {"decisions", "Decisions"}};
    }
    links.emplace_back("ranking", "Ranking");
    Json json = Json::array();
    for (const auto& [path, label] : links) {
        json.push_back({{"path", path}, {"label", label}, {"is_current", path == menu.current}});
        if (path == "requests" && menu.open_requests > 0) {
            json.back()["count"].push_back(std::to_string(menu.open_requests));
        }
    }
    return json;
}

} // namespace

HttpResponse response_with(std::string content_type, std::string body) {
    return {HttpStatus::ok,
            {{"content-type", std::move(content_type)},
             {"cache-control", "no-store"},
             {"content-security-policy",
              "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; "
              "img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"},
             // With no-referrer, a browser would not name the origin of a form either.
             {"referrer-policy", "same-origin"},
             {"x-content-type-options", "nosniff"}},
            std::make_shared<const std::string>(std::move(body))};
}

HttpResponse json_response(const Json& json, HttpStatus status) {
    HttpResponse response = response_with("application/json", json_text(json) + '\n');
    response.status = status;
    return response;
}

HttpResponse redirect_to(const std::string& path) {
    HttpResponse response = response_with("text/plain", "");
    response.status = HttpStatus::see_other;
    response.headers["location"] = path;
    return response;
}

HttpResponse page_response(const Page& page, const Menu& menu) {
    return response_with("text/html; charset=utf-8",
                         render_html(frame_template, {{"title", page.title},
                                                      {"body", page.body},
                                                      {"root", menu.root},
                                                      {"version", assets_version()},
                                                      {"links", links_of(menu)},
                                                      {"name", printable(menu.name)},
                                                      {"has_logout", !menu.logout_key.empty()},
                                                      {"key", menu.logout_key}}));
}

Page error_page(const Refusal& refusal, const std::string& root) {
    const std::string title =
        refusal.status() == HttpStatus::not_found ? "Not found" : "That did not work";
    return {
        title,
        render_html(
            R"(<h1>{{title}}</h1><p class="notice" role="alert">{{message}}</p><p><a href="{{root}}./">Back to the first page</a></p>)",
            {{"title", title}, {"root", root}, {"message", printable(refusal.what())}})};
}

HttpResponse download_of(const std::string& name, std::string content) {
    HttpResponse response = response_with("application/octet-stream", std::move(content));
    response.headers["content-disposition"] =
        "attachment; filename*=UTF-8''" + percent_encoded(name);
    return response;
}

} // namespace espgrade
