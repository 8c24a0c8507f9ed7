// The course's server, as a student's commands reach it.
#pragma once

#include "harness/cli/commands.hpp"
#include "harness/server/http/client.hpp"

namespace espgrade {

class CourseServer {
public:
    /// Its address may come from the starter kit that `options` lead to. Throws an InputError.
    CourseServer(const RemoteOptions& remote, const CheckOptions& options);

    /// Throws an InputError if the request is at fault, and else a MachineError.
    [[nodiscard]] Json ask(HttpRequest request) const;
    /// The same for an answer that is a file.
    [[nodiscard]] std::string fetch(HttpRequest request) const;

    /// `path`, with the assignment that the command line or the starter kit names, if any.
    [[nodiscard]] std::string for_assignment(const std::string& path) const;

private:
    [[nodiscard]] HttpResponse send(HttpRequest request) const;
    [[noreturn]] void throw_for(const HttpResponse& response) const;

    ServerAddress address_;
    std::string token_;
    std::string assignment_;
};

} // namespace espgrade
