#include "harness/server/pages/assets.hpp"

#include "harness/server/pages/frame.hpp"
#include "harness/support/digest.hpp"
#include "harness/support/embedded.hpp"
#include "harness/support/text.hpp"
#include "leaderboard/views/page_style.hpp"
#include "leaderboard/views/table_script.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

std::string joined_assets(const Words& names) {
    return join(
        mapped(names, [](const std::string& name) { return embedded_file("site/" + name); }), "\n");
}

/// A library comes in one file with the script that uses it, so that a page needs few requests.
const std::map<std::string, HttpResponse, std::less<>>& served_assets() {
    static const auto assets = [] {
        std::map<std::string, HttpResponse, std::less<>> all;
        const auto add = [&](const std::string& name, std::string text) {
            HttpResponse& response = all[name] =
                response_with(name.ends_with(".css") ? "text/css; charset=utf-8"
                                                     : "text/javascript; charset=utf-8",
                              std::move(text));
            response.headers["cache-control"] = "max-age=2592000";
        };
        add("style.css", page_style + joined_assets({"codemirror.css", "site.css", "workplace.css",
                                                     "marking.css"}));
        add("script.js", table_script + joined_assets({"refresh.js"}));
        add("editor.js", joined_assets({"codemirror.js", "clike.js", "python.js", "comment.js",
                                        "closebrackets.js", "matchbrackets.js", "editor.js",
                                        "drafts.js", "results.js"}));
        add("formulas.js", joined_assets({"katex.min.js", "formulas.js"}));
        add("marking.js", joined_assets({"marking.js"}));
        add("report.js", joined_assets({"pdf.js", "report.js"}));
        add("pdf.worker.js", joined_assets({"pdf.worker.js"}));
        return all;
    }();
    return assets;
}

} // namespace

HttpResponse asset_response(std::string_view name) {
    const auto found = served_assets().find(name);
    if (found == served_assets().end()) {
        throw Refusal(HttpStatus::not_found, "There is nothing at this address.");
    }
    return found->second;
}

const std::string& assets_version() {
    static const std::string query =
        "?v=" + digest_of(mapped(served_assets(), [](const auto& asset) {
                    return *asset.second.body;
                })).substr(0, 8);
    return query;
}

std::string script_tag(std::string_view name, const std::string& root) {
    return fmt::format(R"(<script defer src="{}assets/{}{}"></script>)", root, name,
                       assets_version());
}

} // namespace espgrade
