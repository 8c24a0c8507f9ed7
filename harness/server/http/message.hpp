// Requests and responses, free of the HTTP library, whose headers are slow to read.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>

namespace espgrade {

/// By their names in lower case.
struct Headers : std::map<std::string, std::string> {
    using map::map;

    /// Empty if it is absent.
    [[nodiscard]] std::string value_of(const std::string& name) const {
        const auto found = find(name);
        return found != end() ? found->second : "";
    }
};

struct HttpRequest {
    std::string method;
    std::string target; ///< The path and the query.
    Headers headers{};
    std::string body{};
    std::string peer{};           ///< An IP address, or "unix".
    std::int64_t received_at = 0; ///< When its last byte came, less the server's own delay.
};

enum class HttpStatus : std::uint16_t {
    ok = 200,
    created = 201,
    see_other = 303,
    not_modified = 304,
    bad_request = 400,
    unauthorized = 401,
    forbidden = 403,
    not_found = 404,
    method_not_allowed = 405,
    conflict = 409,
    too_large = 413,
    too_many = 429,
    head_too_large = 431,
    server_error = 500,
    unavailable = 503,
};

struct HttpResponse {
    HttpStatus status = HttpStatus::ok;
    Headers headers{};
    /// Shared, so that a hundred readers of the ranking need one copy of it.
    std::shared_ptr<const std::string> body = std::make_shared<const std::string>();
};

/// Ends a request with an error. The message is a sentence for the user.
class Refusal : public std::runtime_error {
public:
    Refusal(HttpStatus status, const std::string& message, int retry_seconds = 0)
        : runtime_error(message), status_(status), retry_seconds_(retry_seconds) {}

    [[nodiscard]] HttpStatus status() const { return status_; }
    /// 0 if waiting would not help.
    [[nodiscard]] int retry_seconds() const { return retry_seconds_; }

private:
    HttpStatus status_;
    int retry_seconds_;
};

} // namespace espgrade
