// A course with `espgrade serve` running on it, on a free port of the loopback address.
#pragma once

#include "harness/server/forms.hpp"
#include "tests/support/program.hpp"

namespace espgrade::test {

Json json_in(const HttpResponse& response);

/// What one visitor has after logging in. All are empty for nobody.
struct Credentials {
    std::string token;
    std::string cookie;
    std::string key; ///< For their forms.
};

using FormFields = std::map<std::string, std::string>;

/// A form as the browser would send it to that target, with the visitor's key.
HttpRequest form_request(const std::string& target, const Credentials& who, FormFields fields,
                         std::vector<FormPart> files = {});

class LiveCourse : public Desk {
public:
    explicit LiveCourse(std::string_view course_text);
    LiveCourse(const LiveCourse&) = delete;
    LiveCourse& operator=(const LiveCourse&) = delete;
    ~LiveCourse();

    /// `wrapper` goes before the program, and has to replace itself by it.
    void start(const Words& options = {}, const Words& wrapper = {});
    /// Gives its exit status.
    int stop(int signal);
    [[nodiscard]] const Child& server() const { return *server_; }

    [[nodiscard]] std::string token_of(const Words& whose) const;
    [[nodiscard]] HttpResponse send(HttpRequest request, const std::string& token = "") const;
    [[nodiscard]] HttpResponse get(const std::string& target, const std::string& token = "") const;
    [[nodiscard]] HttpResponse upload(const std::string& token, std::string_view source,
                                      const std::string& target = "/api/submissions",
                                      const std::string& name = "kernel.cpp") const;
    /// Waits until that receipt is done.
    [[nodiscard]] Json result_of(const HttpResponse& receipt, const std::string& token) const;
    /// Gives the Cookie header of a new session.
    [[nodiscard]] std::string log_in(const std::string& token) const;
    [[nodiscard]] HttpResponse browse(const std::string& target, const std::string& cookie) const;
    /// Makes a token, and logs in with it.
    [[nodiscard]] Credentials credentials_of(const Words& whose) const;
    [[nodiscard]] std::string page(const std::string& target, const Credentials& who) const {
        return *browse(target, who.cookie).body;
    }
    [[nodiscard]] HttpResponse post(const std::string& target, const Credentials& who,
                                    const FormFields& fields) const {
        return send(form_request(target, who, fields));
    }
    /// Runs one of a student's commands against the server.
    [[nodiscard]] Output as(const std::string& token, const Words& arguments) const;

    std::string url;

private:
    std::unique_ptr<Child> server_;
};

} // namespace espgrade::test
