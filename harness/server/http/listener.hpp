// The server's end of HTTP: connections, and the limits that keep one client from harming others.
#pragma once

#include "harness/server/http/message.hpp"
#include "harness/support/clock.hpp"

#include <variant>

namespace espgrade {

struct HttpLimits {
    std::size_t head_bytes = std::size_t{16} << 10;
    /// A body up to this size is read from anyone.
    std::size_t small_body_bytes = std::size_t{64} << 10;
    std::size_t body_bytes = std::size_t{8} << 20;
    /// Of all larger bodies that are in memory at once.
    std::size_t all_bodies_bytes = std::size_t{64} << 20;
    int large_bodies_per_sender = 3;
    /// It stays below the usual limit of 1,024 open files.
    std::size_t connections = 900;
    /// For the head, and again for a small body. An idle connection is closed after it too.
    Seconds head_time{10};
    /// For a larger body, and for the client to read the response.
    Seconds transfer_time{60};
};

/// Its methods are called from several threads, and must not throw.
class HttpService {
public:
    virtual ~HttpService() = default;

    /// Looks at the head before a large body is read. Gives the sender's name, or the refusal.
    virtual std::variant<std::string, HttpResponse> admit(const HttpRequest& head) = 0;
    virtual HttpResponse answer(const HttpRequest& request) = 0;
    /// Such a request gets one of many threads, so that it holds up no page.
    [[nodiscard]] virtual bool may_wait(const HttpRequest& request) const {
        return request.method == "POST";
    }
    /// It has to be quick. The head may be empty.
    virtual HttpResponse refuse(const HttpRequest& head, const Refusal& refusal) = 0;
};

class HttpListener {
public:
    /// `address` is an IP address, a host's name or the absolute path of a Unix socket. With port
    /// 0, a free one is taken. Throws an InputError or a MachineError.
    HttpListener(const std::string& address, int port, HttpService& service,
                 const HttpLimits& limits = {});
    HttpListener(const HttpListener&) = delete;
    HttpListener& operator=(const HttpListener&) = delete;
    ~HttpListener();

    /// "http://127.0.0.1:8080", or the socket's path.
    [[nodiscard]] std::string url() const;
    void serve_for(Seconds span);
    /// Takes no more requests, and answers those that it has.
    void finish();

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace espgrade
