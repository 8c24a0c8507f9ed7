// The public ranking. A student who is logged in finds their own row marked.
#include "harness/server/routes.hpp"
#include "harness/support/digest.hpp"

#include <fmt/core.h>
#include <ranges>

namespace espgrade {
namespace {

const RankingFiles& ranking_files(const Exchange& exchange) {
    const Snapshot& snapshot = exchange.snapshot;
    if (!snapshot.ranking_trouble.empty()) {
        throw Refusal(
            HttpStatus::unavailable,
            "The ranking is hidden until the instructor has corrected a privacy setting.");
    }
    const AssignmentState* own = exchange.named_assignment();
    return own != nullptr ? snapshot.rankings[snapshot.state.index_of(*own)]
                          : snapshot.course_ranking;
}

HttpResponse unless_unchanged(HttpResponse response, const Exchange& exchange) {
    // A proxy that compresses puts W/ before the tag.
    if (contains(exchange.request.headers.value_of("if-none-match"),
                 response.headers.value_of("etag"))) {
        response.status = HttpStatus::not_modified;
    }
    return response;
}

/// The ranking is public, so someone whom the course does not know is not turned away.
std::optional<Visitor> visitor_if_known(const Exchange& exchange) {
    try {
        return exchange.server.access.by_browser(exchange.request, exchange.snapshot);
    } catch (const Refusal&) {
        return std::nullopt;
    }
}

} // namespace

HttpResponse ranking_page(const Exchange& exchange) {
    const RankingFiles& files = ranking_files(exchange);
    Exchange known = exchange;
    known.visitor = visitor_if_known(exchange);
    if (!known.visitor) {
        return unless_unchanged(files.page, exchange);
    }
    Page content = files.content;
    const auto [first, last] =
        files.own_rows.equal_range(known.visitor->is_staff() ? "" : known.visitor->account.name);
    std::string own_rows;
    for (const auto& [student, row] : std::ranges::subrange(first, last)) {
        const std::string tag = fmt::format(R"(<tr id="{}")", row);
        content.body = replace_all(std::move(content.body), tag, tag + R"( aria-current="true")");
        own_rows += tag;
    }
    HttpResponse response = known.page(content, "ranking");
    response.headers["etag"] =
        '"' + digest_of({files.page.headers.value_of("etag"), known.visitor->form_key, own_rows}) +
        '"';
    response.headers["cache-control"] = "private, no-cache";
    return unless_unchanged(std::move(response), exchange);
}

HttpResponse ranking_json(const Exchange& exchange) {
    return unless_unchanged(ranking_files(exchange).json, exchange);
}

HttpResponse ranking_csv(const Exchange& exchange) {
    return unless_unchanged(ranking_files(exchange).csv, exchange);
}

} // namespace espgrade
