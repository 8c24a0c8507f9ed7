#include "leaderboard/views/page.hpp"

#include "leaderboard/views/page_style.hpp"
#include "leaderboard/views/table_script.hpp"

#include <kainjow/mustache.hpp>
#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

constexpr const char* standalone_template = R"html(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
{{^is_public}}<meta name="robots" content="noindex">{{/is_public}}
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:;
  style-src 'unsafe-inline'{{#has_script}}; script-src 'unsafe-inline'{{/has_script}}">
<link rel="icon" href="data:,">
<title>{{title}}</title>
<style>
{{{style}}}</style>{{{body}}}{{#has_script}}<script>
{{{script}}}</script>
{{/has_script}}</html>
)html";

kainjow::mustache::data template_data(const Json& json) {
    using kainjow::mustache::data;
    if (json.is_string() && !json.get_ref<const std::string&>().empty()) {
        return json.get<std::string>();
    }
    if (json.is_number()) {
        return json.dump();
    }
    if (!json.is_structured()) {
        return json.is_boolean() && json.get<bool>();
    }
    data converted(json.is_array() ? data::type::list : data::type::object);
    for (const auto& [key, value] : json.items()) {
        json.is_array() ? converted.push_back(template_data(value))
                        : converted.set(key, template_data(value));
    }
    return converted;
}

} // namespace

std::string render_html(const std::string& html, const Json& values) {
    return kainjow::mustache::mustache(html).render(template_data(values));
}

std::string escaped(std::string_view text) {
    return kainjow::mustache::html_escape(std::string(text));
}

std::string standalone_page(const Page& page, Audience audience) {
    return render_html(standalone_template, {{"title", page.title},
                                             {"body", page.body},
                                             {"style", page_style},
                                             {"script", table_script},
                                             {"has_script", audience != Audience::one_reader},
                                             {"is_public", audience == Audience::everyone}});
}

} // namespace espgrade
