#include "harness/server/http/listener.hpp"

#include "harness/server/http/connection.hpp"
#include "harness/support/files.hpp"

#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/steady_timer.hpp>
#include <fmt/core.h>

namespace espgrade {
namespace {

asio::ip::tcp::endpoint tcp_endpoint(const AnyProtocol::endpoint& any) {
    asio::ip::tcp::endpoint endpoint;
    std::memcpy(endpoint.data(), any.data(), std::min(any.size(), endpoint.capacity()));
    return endpoint;
}

std::string address_text(const AnyProtocol::endpoint& any) {
    if (any.protocol().family() == AF_UNIX) {
        return "unix";
    }
    const asio::ip::address address = tcp_endpoint(any).address();
    return address.is_v6() && address.to_v6().is_v4_mapped()
               ? asio::ip::make_address_v4(asio::ip::v4_mapped, address.to_v6()).to_string()
               : address.to_string();
}

/// A killed server leaves its socket behind, where nobody answers.
void remove_dead_socket(asio::io_context& context, const std::string& path) {
    ErrorCode error;
    asio::local::stream_protocol::socket probe(context);
    if (probe.connect(path, error) == asio::error::connection_refused && fs::is_socket(path)) {
        fs::remove(path);
    }
}

} // namespace

struct HttpListener::State {
    State(HttpService& service, const HttpLimits& limits) : all(service, limits) {}

    void accept() {
        acceptor.async_accept(peer, [this](ErrorCode error, AnyProtocol::socket socket) {
            if (!error) {
                welcome(std::move(socket));
                accept();
            } else if (acceptor.is_open()) {
                // The process is out of files, and would else spin until one is closed.
                make_room();
                pause.expires_after(std::chrono::milliseconds(5));
                pause.async_wait([this](ErrorCode) { accept(); });
            }
        });
    }

    bool make_room() { // NOLINT(readability-make-member-function-const): it changes `all`.
        if (all.expendable.empty()) {
            return false;
        }
        all.expendable.begin()->second->close();
        return true;
    }

    void welcome(AnyProtocol::socket socket) {
        ErrorCode ignored;
        std::ignore = socket.set_option(asio::ip::tcp::no_delay(true), ignored);
        const bool has_room = all.open < all.limits.connections || make_room();
        const auto connection =
            std::make_shared<Connection>(all, std::move(socket), address_text(peer));
        if (has_room) {
            connection->read_head();
        } else {
            connection->refuse({HttpStatus::unavailable,
                                "The server has too many connections; try again in a moment.", 2});
        }
    }

    ConnectionSet all;
    asio::basic_socket_acceptor<AnyProtocol> acceptor{all.context};
    asio::steady_timer pause{all.context};
    AnyProtocol::endpoint peer;
    std::string socket_path;
};

HttpListener::HttpListener(const std::string& address, int port, HttpService& service,
                           const HttpLimits& limits)
    : state_(std::make_unique<State>(service, limits)) {
    asio::io_context& context = state_->all.context;
    const bool is_path = address.starts_with('/');
    AnyProtocol::endpoint endpoint;
    try {
        if (is_path) {
            remove_dead_socket(context, address);
            endpoint = asio::local::stream_protocol::endpoint(address);
        } else {
            endpoint = asio::ip::tcp::resolver(context)
                           .resolve(address, std::to_string(port),
                                    asio::ip::resolver_base::numeric_service)
                           .begin()
                           ->endpoint();
        }
    } catch (const boost::system::system_error& error) {
        throw InputError(
            fmt::format("--listen {}: that is neither an address nor a socket's full path ({})",
                        address, error.code().message()));
    }
    try {
        state_->acceptor = {context, endpoint};
    } catch (const boost::system::system_error& error) {
        throw MachineError(fmt::format("cannot listen on {}{}: {}", address,
                                       is_path ? "" : fmt::format(", port {}", port),
                                       error.code().message()));
    }
    if (is_path) {
        state_->socket_path = address;
        // The proxy gets in by its group, and nobody else can pose as the proxy.
        fs::permissions(address, fs::perms::owner_all | fs::perms::group_all);
    }
    state_->accept();
}

HttpListener::~HttpListener() {
    if (!state_->socket_path.empty()) {
        unlink(state_->socket_path.c_str());
    }
}

void HttpListener::finish() {
    ConnectionSet& all = state_->all;
    all.is_stopping = true;
    state_->acceptor.close();
    all.readers.join();
    all.writers.join();
    for (const Clock::time_point end = after(Seconds(2));
         all.unanswered > 0 && Clock::now() < end;) {
        serve_for(Seconds(0.01));
    }
}

std::string HttpListener::url() const {
    if (!state_->socket_path.empty()) {
        return state_->socket_path;
    }
    const AnyProtocol::endpoint own = state_->acceptor.local_endpoint();
    const std::string address = address_text(own);
    return fmt::format("http://{}:{}", contains(address, ":") ? '[' + address + ']' : address,
                       tcp_endpoint(own).port());
}

void HttpListener::serve_for(Seconds span) {
    state_->all.context.restart();
    state_->all.context.run_until(after(span));
}

} // namespace espgrade
