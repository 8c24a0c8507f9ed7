#pragma once

#include "harness/server/http/beast.hpp"
#include "harness/server/http/listener.hpp"

#include <boost/asio/generic/stream_protocol.hpp>
#include <boost/asio/thread_pool.hpp>

namespace espgrade {

using AnyProtocol = asio::generic::stream_protocol;

class Connection;

/// What all connections share. Only the thread that serves them touches it.
struct ConnectionSet {
    ConnectionSet(HttpService& answering, const HttpLimits& chosen)
        : service(answering), limits(chosen) {}

    HttpService& service;
    HttpLimits limits;
    std::size_t open = 0;
    std::size_t unanswered = 0;
    bool is_stopping = false;
    /// Those that may be closed to make room, as they have not shown who they are. Oldest first.
    std::map<std::uint64_t, Connection*> expendable;
    std::uint64_t last_number = 0;
    std::size_t reserved_bytes = 0;
    std::map<std::string, int> large_bodies; ///< By sender.

    asio::io_context context{1};
    /// Requests that write wait for the disk, and must not hold up those that only read.
    asio::thread_pool readers{4};
    asio::thread_pool writers{24};
};

/// Reads a client's requests one after another, and has a pool answer each.
class Connection : public std::enable_shared_from_this<Connection> {
public:
    Connection(ConnectionSet& all, AnyProtocol::socket socket, std::string peer);
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;
    ~Connection();

    void read_head();
    void refuse(const Refusal& refusal);
    void close();

private:
    void on_head(ErrorCode error);
    void on_admission(std::variant<std::string, HttpResponse> admission, std::size_t bytes);
    void read_body(Seconds limit);
    void on_body(ErrorCode error);
    void on_read_error(ErrorCode error);
    void respond(HttpResponse response, bool keeps_open);
    /// Closing with unread input would make the client lose the response.
    void discard_input();
    void set_expendable(bool is_expendable);
    void release_body();
    void expire_after(Seconds span);
    /// Runs `work` on the pool, and then `next` with its value on the serving thread.
    template <class Work, class Next> void hand_over(asio::thread_pool& pool, Work work, Next next);

    ConnectionSet& all_;
    beast::basic_stream<AnyProtocol> stream_;
    std::string peer_;
    beast::flat_buffer buffer_;
    std::unique_ptr<http::request_parser<http::string_body>> parser_;
    HttpRequest request_;
    HttpResponse response_;
    http::response<http::span_body<const char>> message_;
    std::uint64_t number_ = 0;
    std::string sender_;
    std::size_t reserved_bytes_ = 0;
    Clock::duration held_up_{}; ///< How long the server has kept the request's body waiting.
    bool is_unanswered_ = false;
};

} // namespace espgrade
