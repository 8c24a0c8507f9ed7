// Who may do what at the server.
#include "harness/server/service.hpp"
#include "tests/support/live_course.hpp"

#include <gmock/gmock.h>

#include <csignal>

namespace espgrade::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class ServerAccess : public testing::Test {
protected:
    ServerAccess() {
        course.write("roster.csv",
                     "id,name,email\ns1,<i>Owner</i>,s1@example.edu\ns2,=Classmate,\n");
        course.must({"roster", "roster.csv"});
        course.start();
    }

    Credentials credentials_of(const Words& whose) { return course.credentials_of(whose); }

    /// It has the fields of every form.
    [[nodiscard]] static HttpRequest form(const std::string& target, const Credentials& who) {
        const FormFields fields =
            target == "/draft" ? FormFields{{"code:kernel.cpp", "int x"}}
                               : FormFields{{"kind", "note"},   {"id", "s1"},    {"value", "Seen."},
                                            {"part", "report"}, {"points", "1"}, {"text", "Why?"}};
        return form_request(target, who, fields, {{"file", "kernel.cpp", "int x"}});
    }

    int status_of(const HttpRequest& request, const std::string& token = "") {
        return static_cast<int>(course.send(request, token).status);
    }

    LiveCourse course{tiny_course("cpu", "parts = [{ name = 'right', kind = 'correct', points = 5 "
                                         "}, { name = 'report', kind = 'manual', points = 5 }]")};
};

TEST_F(ServerAccess, EveryRouteAnswersEachKindOfVisitor) {
    const std::array<Credentials, 5> visitors{
        Credentials{}, credentials_of({"s1"}), credentials_of({"s2"}),
        credentials_of({"--staff", "s1"}), credentials_of({"--assistant", "s1"})};
    std::ignore =
        course.result_of(course.upload(visitors[1].token, "private_words"), visitors[1].token);
    // For nobody, the student, a classmate, staff and an assistant. Logging out comes last.
    const std::vector<std::pair<std::string, std::array<int, 5>>> expected{
        {"POST /api/submissions", {401, 201, 201, 403, 403}},
        {"POST /api/trials", {401, 201, 201, 403, 403}},
        {"GET /api/submissions/*", {401, 200, 404, 200, 200}},
        {"GET /api/trials/*", {401, 200, 404, 200, 200}},
        {"POST /api/profiles", {401, 201, 201, 403, 403}},
        {"GET /api/profiles/*", {401, 200, 404, 200, 200}},
        {"GET /api/ncu-reports/*", {401, 404, 404, 404, 404}},
        {"GET /api/status", {401, 200, 200, 403, 403}},
        {"GET /api/ranking", {200, 200, 200, 200, 200}},
        {"GET /api/health", {401, 403, 403, 200, 200}},
        {"GET /", {200, 200, 200, 303, 303}},
        {"GET /login", {200, 200, 200, 200, 200}},
        {"POST /login", {200, 200, 200, 200, 200}},
        {"POST /token", {401, 403, 403, 403, 403}},
        {"POST /hand-in", {401, 303, 303, 403, 403}},
        {"POST /trial", {401, 303, 303, 403, 403}},
        {"POST /profile", {401, 303, 303, 403, 403}},
        {"GET /ncu-reports/*", {401, 404, 404, 404, 404}},
        {"GET /receipt?id=1", {401, 200, 404, 200, 200}},
        {"GET /file?receipt=1&name=kernel.cpp", {401, 200, 404, 200, 200}},
        {"GET /queue", {401, 403, 403, 200, 200}},
        {"GET /overview", {401, 403, 403, 200, 200}},
        {"GET /students", {401, 403, 403, 200, 200}},
        {"GET /student?id=s1", {401, 403, 403, 200, 200}},
        {"GET /api/assignments", {401, 200, 200, 200, 200}},
        {"GET /api/assignments/*", {401, 200, 200, 200, 200}},
        {"GET /api/assignments/*/kit", {401, 200, 200, 200, 200}},
        {"GET /assignments/*", {401, 200, 200, 200, 200}},
        {"GET /assignments/*/kit", {401, 200, 200, 200, 200}},
        {"POST /draft", {401, 200, 200, 403, 403}},
        {"GET /history?id=s1", {401, 200, 200, 200, 200}},
        {"GET /compare?id=s1&from=skeleton&to=submission-1", {401, 200, 404, 200, 200}},
        {"POST /request", {401, 303, 303, 403, 403}},
        {"GET /report?id=1", {401, 403, 403, 404, 404}},
        {"GET /requests", {401, 403, 403, 200, 200}},
        {"POST /answer", {401, 403, 403, 409, 409}},
        {"GET /decisions", {401, 403, 403, 200, 200}},
        {"GET /decision?kind=freeze", {401, 403, 403, 200, 403}},
        {"POST /decision", {401, 403, 403, 200, 200}},
        {"GET /marking", {401, 403, 403, 200, 200}},
        {"GET /mark?part=report&id=s1", {401, 403, 403, 200, 200}},
        {"POST /mark", {401, 403, 403, 303, 303}},
        {"GET /assets/*", {200, 200, 200, 200, 200}},
        {"GET /copies/*", {401, 403, 403, 303, 303}},
        {"GET /ranking", {200, 200, 200, 200, 200}},
        {"GET /ranking.json", {200, 200, 200, 200, 200}},
        {"GET /ranking.csv", {200, 200, 200, 200, 200}},
        {"GET /style.css", {200, 200, 200, 200, 200}},
        {"GET /script.js", {200, 200, 200, 200, 200}},
        {"POST /logout", {401, 303, 303, 303, 303}}};
    Words tried;
    for (const auto& [route, statuses] : expected) {
        tried.push_back(route.substr(0, route.find('?')));
        const std::string target = replace_all(route.substr(route.find('/')), "*",
                                               contains(route, "/assignments/") ? "project"
                                               : contains(route, "/assets/")    ? "marking.js"
                                                                                : "1");
        for (std::size_t i = 0; i < visitors.size(); ++i) {
            SCOPED_TRACE(route + " as visitor " + std::to_string(i));
            const HttpResponse response =
                course.send(route.starts_with("POST")
                                ? form(target, visitors[i])
                                : HttpRequest{"GET", target, {{"cookie", visitors[i].cookie}}},
                            visitors[i].token);
            EXPECT_EQ(static_cast<int>(response.status), statuses[i]);
            EXPECT_THAT(response.headers.value_of("content-security-policy"),
                        testing::AllOf(HasSubstr("default-src 'none'"), Not(HasSubstr("unsafe"))));
            EXPECT_TRUE((i != 0 && i != 2) || !(contains(*response.body, "private_words") ||
                                                contains(*response.body, "Owner")));
            EXPECT_TRUE(target.starts_with("/api/")
                            ? statuses[i] < 400 || json_in(response)["error"].is_string()
                            : !contains(*response.body, "<i>"));
        }
    }
    EXPECT_THAT(tried, testing::UnorderedElementsAreArray(route_names()));
    EXPECT_EQ(course.browse("/receipt?id=1", visitors[1].cookie).status, HttpStatus::unauthorized);
    for (const char* target : {"/espgrade.db", "/../course.toml", "/api/submissions/",
                               "/api/submissions/1x", "/api/submissions/99999999999999999999"}) {
        EXPECT_EQ(course.get(target, visitors[3].token).status, HttpStatus::not_found) << target;
    }
    EXPECT_EQ(course.send({"DELETE", "/api/submissions/1"}).headers.value_of("allow"), "GET");
}

TEST_F(ServerAccess, TakesNoFormFromAnotherSite) {
    const Credentials student = credentials_of({"s1"});
    const Credentials classmate = credentials_of({"s2"});
    for (const char* target : {"/hand-in", "/trial", "/profile", "/draft", "/request", "/logout"}) {
        EXPECT_EQ(status_of(form(target, {"", student.cookie, ""})), 403);
        EXPECT_EQ(status_of(form(target, {"", student.cookie, classmate.key})), 403);
        for (const auto& [name, value] : {std::pair("origin", "https://other.example"),
                                          {"origin", "null"},
                                          {"sec-fetch-site", "same-site"}}) {
            HttpRequest request = form(target, student);
            request.headers[name] = value;
            EXPECT_EQ(status_of(request), 403);
        }
    }
    EXPECT_EQ(status_of(form("/api/submissions", student)), 401);
    EXPECT_EQ(
        status_of(
            {"POST", "/login", {{"sec-fetch-site", "cross-site"}}, "token=" + classmate.token}),
        403);
    EXPECT_FALSE(course.browse("/login?token=" + classmate.token, student.cookie)
                     .headers.contains("set-cookie"));
    EXPECT_EQ(course.query("SELECT count(*) FROM receipts"), "0");

    HttpRequest own = form("/trial", student);
    own.headers["origin"] = course.url;
    EXPECT_EQ(status_of(own), 303);
}

TEST_F(ServerAccess, KeepsTokensHashedAndRevokesThem) {
    const Credentials student = credentials_of({"s1@example.edu"});
    const Credentials staff = credentials_of({"--staff", "s1"});
    const std::string list = course.must({"token", "--all"}).out;
    const std::string listed =
        first_group(list, R"(^s2,"?'=Classmate"?,,(\w{48}),/login\?token=\1)");
    EXPECT_EQ(json_in(course.get("/api/status", listed))["student"], "s2") << list;
    for (const std::string& secret :
         {student.token, listed, student.cookie.substr(student.cookie.find('=') + 1)}) {
        EXPECT_FALSE(contains(course.read("espgrade.db") + course.server().said(), secret));
    }
    EXPECT_EQ(course.espgrade({"token", "s3"}).status, 2);

    EXPECT_THAT(course.must({"token", "s1", "--revoke"}).err, HasSubstr("Revoked 2 tokens"));
    EXPECT_EQ(course.get("/api/status", student.token).status, HttpStatus::unauthorized);
    EXPECT_EQ(status_of(form("/hand-in", student)), 401);
    EXPECT_EQ(course.log_in(student.token), "");
    EXPECT_EQ(course.get("/api/status", listed).status, HttpStatus::ok);
    course.must({"token", "--all", "--revoke"});
    EXPECT_EQ(course.get("/api/status", listed).status, HttpStatus::unauthorized);
    EXPECT_EQ(course.browse("/queue", staff.cookie).status, HttpStatus::ok);
}

TEST_F(ServerAccess, TrustsAUserNameOnlyFromTheProxy) {
    const auto as_user = [&](const std::string& user, const std::string& target) {
        return status_of({"GET", target, {{"x-remote-user", user}}});
    };
    const auto restart_with = [&](const std::string& proxy) {
        course.stop(SIGTERM);
        course.write("course.toml",
                     tiny_course("cpu", "serve = { user_header = 'X-Remote-User', staff = "
                                        "['Teacher'], assistants = ['Helper'], proxies = ['" +
                                            proxy + "'] }"));
        course.start();
    };
    EXPECT_EQ(as_user("teacher", "/queue"), 401);
    restart_with("unix");
    EXPECT_EQ(as_user("teacher", "/queue"), 401);
    restart_with("127.0.0.1");
    EXPECT_EQ(as_user("teacher", "/queue"), 200);
    EXPECT_EQ(as_user("teacher", "/decision?kind=freeze"), 200);
    EXPECT_EQ(as_user("helper", "/marking"), 200);
    EXPECT_EQ(as_user("helper", "/decision?kind=freeze"), 403);
    EXPECT_EQ(as_user("teacher", "/api/health"), 401);
    EXPECT_EQ(as_user("S1@example.edu", "/"), 200);
    EXPECT_EQ(as_user("s1", "/queue"), 403);
    EXPECT_EQ(as_user("Classmate", "/"), 403);
}

} // namespace
} // namespace espgrade::test
