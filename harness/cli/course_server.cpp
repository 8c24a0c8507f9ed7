#include "harness/cli/course_server.hpp"

#include "harness/cli/terminal.hpp"
#include "harness/course/course_file.hpp"
#include "harness/server/access.hpp"
#include "harness/server/forms.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

std::string given_or_set(const std::string& given, const char* variable) {
    return std::string(trimmed(given.empty() ? environment_variable(variable) : given));
}

std::string server_url(const RemoteOptions& remote, const CheckOptions& options) {
    if (std::string url = given_or_set(remote.server, "ESPGRADE_SERVER"); !url.empty()) {
        return url;
    }
    if (std::string url = server_in(given_or_set(remote.token, "ESPGRADE_TOKEN")); !url.empty()) {
        return url;
    }
    for (const fs::path& folder : {options.course, options.file.parent_path()}) {
        if (std::error_code ignored; fs::exists(folder / course_file_name, ignored)) {
            if (std::string url = read_course(folder).server.url; !url.empty()) {
                return url;
            }
        }
    }
    throw InputError("name the course's server with --server URL, or in ESPGRADE_SERVER");
}

std::string assignment_named_by(const CheckOptions& options) {
    std::string name = options.assignment;
    for (const fs::path& folder : options.course.empty()
                                      ? std::vector{options.file.parent_path(), fs::path(".")}
                                      : std::vector{options.course}) {
        name = name.empty() ? name_in_kit(folder) : name;
    }
    return name;
}

} // namespace

CourseServer::CourseServer(const RemoteOptions& remote, const CheckOptions& options)
    : address_(server_url(remote, options)),
      token_(token_in(given_or_set(remote.token, "ESPGRADE_TOKEN"))),
      assignment_(assignment_named_by(options)) {
    if (token_.empty() || first_group(token_, R"(^([!-~]+)$)") != token_) {
        throw InputError("give your token or your login link with --token, or in ESPGRADE_TOKEN");
    }
    if (const std::string& host = address_.host;
        !address_.uses_tls && host != "localhost" && host != "::1" && !host.starts_with("127.")) {
        tell("warning: with http:// in place of https://, others on the network can read your "
             "token.");
    }
}

std::string CourseServer::for_assignment(const std::string& path) const {
    return assignment_.empty() ? path : path + "?assignment=" + percent_encoded(assignment_);
}

HttpResponse CourseServer::send(HttpRequest request) const {
    request.headers["authorization"] = "Bearer " + token_;
    HttpResponse response = send_request(address_, request);
    if (static_cast<int>(response.status) / 100 != 2) {
        throw_for(response);
    }
    return response;
}

Json CourseServer::ask(HttpRequest request) const {
    const HttpResponse response = send(std::move(request));
    Json json = Json::parse(*response.body, nullptr, false);
    if (!json.is_object()) {
        throw_for(response);
    }
    return json;
}

std::string CourseServer::fetch(HttpRequest request) const {
    return *send(std::move(request)).body;
}

void CourseServer::throw_for(const HttpResponse& response) const {
    Json json = Json::parse(*response.body, nullptr, false);
    const int status = static_cast<int>(response.status);
    const std::string moved_to = response.headers.value_of("location");
    const std::string message =
        json.is_object() && json["error"].is_string()
            ? json["error"].get<std::string>()
            : fmt::format(
                  "{} answered with HTTP status {}, but not as an espgrade server does{}{:.200}",
                  address_.authority, status, moved_to.empty() ? "" : "; it points to ", moved_to);
    if (status / 100 == 5 || response.status == HttpStatus::too_many) {
        throw MachineError(message);
    }
    throw InputError(message);
}

} // namespace espgrade
