#include "harness/server/routes.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

constexpr const char* login_template = R"html(<h1>{{title}}</h1>
{{#has_problem}}<p class="notice" role="alert">{{problem}}</p>{{/has_problem}}
<p>Open the login link from your instructor, or paste your token here. Anyone can see the <a href="{{root}}ranking">ranking</a>.</p>
<form class="card" method="post" action="{{root}}login">
<label>Token <input name="token" autocomplete="off" autocapitalize="off" spellcheck="false" required></label>
<button>Log in</button>
</form>
)html";

constexpr const char* switch_template = R"html(<h1>Log in as someone else?</h1>
<p>This link logs you in as <b>{{name}}</b>. What you then hand in is theirs, and they can see it.</p>
<form method="post" action="login"><input type="hidden" name="token" value="{{token}}">
<button>Log in as {{name}}</button>&ensp;<a href="./">Stay as you are</a></form>
)html";

constexpr const char* token_template = R"html(<h1>Your token for the terminal</h1>
<p>It is shown only this once. Whoever has it can hand in as you.</p>
<pre>export ESPGRADE_TOKEN={{token}}</pre>
)html";

} // namespace

HttpResponse login_page(const Exchange& exchange, const std::string& problem) {
    const std::string title = printable(exchange.snapshot.course.title);
    return exchange.page({title, render_html(login_template, {{"title", title},
                                                              {"has_problem", !problem.empty()},
                                                              {"problem", problem},
                                                              {"root", exchange.root()}})},
                         "./");
}

HttpResponse log_in(const Exchange& exchange) {
    const std::string token = token_in(exchange.field("token"));
    if (token.empty()) {
        return login_page(exchange, "");
    }
    Access& access = exchange.server.access;
    const std::optional<Visitor> holder = access.by_token(token, exchange.snapshot);
    if (!holder) {
        throw Refusal(HttpStatus::unauthorized, "That token is wrong, or has been revoked.");
    }
    const std::optional<Visitor>& visitor = exchange.visitor;
    // A classmate could send their own link, to be handed the work of whoever opens it.
    if (visitor && visitor->account != holder->account && exchange.request.method != "POST") {
        return exchange.page(
            {"Log in", render_html(switch_template,
                                   {{"name", printable(holder->account.name)}, {"token", token}})});
    }
    HttpResponse response = redirect_to("./");
    response.headers["set-cookie"] = access.start_session(
        exchange.server.writing, token, exchange.request, exchange.snapshot.course.server);
    return response;
}

HttpResponse log_out(const Exchange& exchange) {
    HttpResponse response = redirect_to("./");
    response.headers["set-cookie"] =
        exchange.server.access.end_session(exchange.server.writing, exchange.request);
    return response;
}

HttpResponse make_own_token(const Exchange& exchange) {
    const Visitor& visitor = exchange.known_visitor();
    if (visitor.proof != Proof::proxy) {
        throw Refusal(HttpStatus::forbidden,
                      "You have a token already: it is the end of your login link.");
    }
    const Account own{visitor.own_id};
    const std::string token =
        issue_tokens(exchange.server.writing, {&own, 1}, exchange.snapshot.history.roster).front();
    return exchange.page({"Your token", render_html(token_template, {{"token", token}})});
}

} // namespace espgrade
