#include "tests/support/live_course.hpp"

#include "harness/server/http/client.hpp"

#include <csignal>

namespace espgrade::test {

Json json_in(const HttpResponse& response) { return Json::parse(*response.body); }

LiveCourse::LiveCourse(std::string_view course_text) { write("course.toml", course_text); }

LiveCourse::~LiveCourse() {
    if (server_) {
        stop(SIGTERM);
    }
}

void LiveCourse::start(const Words& options, const Words& wrapper) {
    server_ = std::make_unique<Child>(
        wrapper + Words{espgrade_program(), "serve", "--port", "0"} + options, *this / "");
    if (!server_->says("Serving ")) {
        throw std::runtime_error("the server did not start: " + server_->said());
    }
    url = first_group(server_->said(), R"(^Serving .* at (\S+))");
}

int LiveCourse::stop(int signal) {
    kill(server_->id(), signal);
    return std::exchange(server_, nullptr)->wait().status;
}

std::string LiveCourse::token_of(const Words& whose) const {
    return std::string(trimmed(must(Words{"token"} + whose).out));
}

HttpResponse LiveCourse::send(HttpRequest request, const std::string& token) const {
    if (!token.empty()) {
        request.headers["authorization"] = "Bearer " + token;
    }
    return send_request(ServerAddress(url), request);
}

HttpResponse LiveCourse::get(const std::string& target, const std::string& token) const {
    return send({"GET", target}, token);
}

HttpResponse LiveCourse::upload(const std::string& token, std::string_view source,
                                const std::string& target, const std::string& name) const {
    return send(multipart_request(target, {{"file", name, source}}), token);
}

Json LiveCourse::result_of(const HttpResponse& receipt, const std::string& token) const {
    Json result;
    if (receipt.status != HttpStatus::created || !eventually([&] {
            result = json_in(get("/api/submissions/" + json_in(receipt).at("id").dump(), token));
            return result.at("state") == "done";
        })) {
        throw std::runtime_error("no result for " + *receipt.body + result.dump() +
                                 server_->said());
    }
    return result;
}

std::string LiveCourse::log_in(const std::string& token) const {
    return first_group(get("/login?token=" + token).headers.value_of("set-cookie"), "^([^;]+)");
}

HttpResponse LiveCourse::browse(const std::string& target, const std::string& cookie) const {
    return send({"GET", target, {{"cookie", cookie}}});
}

Output LiveCourse::as(const std::string& token, const Words& arguments) const {
    return run(
        Words{"env", "ESPGRADE_SERVER=" + url, "ESPGRADE_TOKEN=" + token, espgrade_program()} +
        arguments);
}

Credentials LiveCourse::credentials_of(const Words& whose) const {
    Credentials own{token_of(whose)};
    own.cookie = log_in(own.token);
    own.key = first_group(page("/login", own), R"re(name="key" value="(\w+)")re");
    return own;
}

HttpRequest form_request(const std::string& target, const Credentials& who, FormFields fields,
                         std::vector<FormPart> files) {
    fields["key"] = who.key;
    HttpRequest request{"POST", target};
    for (const auto& [name, value] : fields) {
        request.body += name + '=' + percent_encoded(value) + '&';
        files.push_back({name, "", value});
    }
    if (!contains(" /logout /token /request /answer ",
                  ' ' + target.substr(0, target.find('?')) + ' ')) {
        request = multipart_request(target, files);
    }
    request.headers["cookie"] = who.cookie;
    return request;
}

} // namespace espgrade::test
