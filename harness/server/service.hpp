// Finds a request's route, decides whether the visitor may use it, and words every error.
#pragma once

#include "harness/server/exchange.hpp"
#include "harness/server/http/listener.hpp"

namespace espgrade {

/// "GET /api/ranking" and all others. A * stands for a number or a name.
std::vector<std::string> route_names();

class CourseService : public HttpService {
public:
    explicit CourseService(ServerParts& server) : server_(server) {}

    std::variant<std::string, HttpResponse> admit(const HttpRequest& head) override;
    HttpResponse answer(const HttpRequest& request) override;
    [[nodiscard]] bool may_wait(const HttpRequest& request) const override;
    HttpResponse refuse(const HttpRequest& head, const Refusal& refusal) override;

private:
    /// Gives the response of `work`, or one for its error.
    HttpResponse handle(const HttpRequest& request,
                        const std::function<HttpResponse(Exchange&)>& work);

    ServerParts& server_;
};

} // namespace espgrade
