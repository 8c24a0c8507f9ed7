#include "harness/server/http/connection.hpp"

#include <boost/asio/post.hpp>
#include <boost/asio/write.hpp>
#include <fmt/core.h>

namespace espgrade {
namespace {

Refusal body_refusal(const HttpLimits& limits) {
    return {HttpStatus::too_large,
            fmt::format("That is over the limit of {} MiB; send only the sources.",
                        limits.body_bytes >> 20)};
}

} // namespace

Connection::Connection(ConnectionSet& all, AnyProtocol::socket socket, std::string peer)
    : all_(all), stream_(std::move(socket)), peer_(std::move(peer)),
      buffer_(4 * all.limits.head_bytes) {
    ++all_.open;
}

Connection::~Connection() {
    set_expendable(false);
    release_body();
    all_.unanswered -= is_unanswered_ ? 1 : 0;
    --all_.open;
}

template <class Work, class Next>
void Connection::hand_over(asio::thread_pool& pool, Work work, Next next) {
    asio::post(pool, [self = shared_from_this(), work, next]() mutable {
        asio::io_context& context = self->all_.context;
        auto value = work();
        // The last reference goes back too, so that the connection ends on the serving thread.
        asio::post(context, [owner = std::move(self), next, done = std::move(value)]() mutable {
            next(std::move(done));
        });
    });
}

void Connection::expire_after(Seconds span) { stream_.expires_at(after(span)); }

void Connection::set_expendable(bool is_expendable) {
    all_.expendable.erase(std::exchange(number_, is_expendable ? ++all_.last_number : 0));
    if (is_expendable) {
        all_.expendable[number_] = this;
    }
}

void Connection::release_body() {
    std::string().swap(request_.body);
    parser_.reset();
    if (reserved_bytes_ > 0) {
        all_.reserved_bytes -= std::exchange(reserved_bytes_, 0);
        if (--all_.large_bodies[sender_] == 0) {
            all_.large_bodies.erase(sender_);
        }
    }
}

void Connection::close() {
    set_expendable(false);
    stream_.close();
}

void Connection::read_head() {
    request_ = {};
    held_up_ = {};
    parser_ = std::make_unique<http::request_parser<http::string_body>>();
    parser_->header_limit(static_cast<std::uint32_t>(all_.limits.head_bytes));
    // The body is held to its limit once the head is known, which says how to word the refusal.
    parser_->body_limit(std::numeric_limits<std::uint64_t>::max());
    set_expendable(true);
    expire_after(all_.limits.head_time);
    http::async_read_header(
        stream_, buffer_, *parser_,
        [self = shared_from_this()](ErrorCode error, std::size_t) { self->on_head(error); });
}

void Connection::on_read_error(ErrorCode error) {
    if (error == http::error::body_limit) {
        refuse(body_refusal(all_.limits));
    } else if (error == http::error::header_limit || error == http::error::buffer_overflow) {
        refuse({HttpStatus::head_too_large,
                fmt::format("The request's headers are over the limit of {} KiB.",
                            all_.limits.head_bytes >> 10)});
    } else if (error != http::error::end_of_stream &&
               error.category() == make_error_code(http::error::bad_method).category()) {
        refuse(
            {HttpStatus::bad_request, fmt::format("That is not valid HTTP: {}.", error.message())});
    }
}

void Connection::on_head(ErrorCode error) {
    if (error) {
        return on_read_error(error);
    }
    const auto& head = parser_->get();
    request_ = {std::string(head.method_string()), std::string(head.target()), headers_in(head), "",
                peer_};
    // A proxy may pass on the whole address as the target, which then also names the host.
    if (const std::string origin = first_group(request_.target, R"(^(https?://[^/?]*))");
        !origin.empty()) {
        request_.headers["host"] = origin.substr(origin.rfind('/') + 1);
        request_.target.replace(0, origin.size(), request_.target[origin.size()] == '/' ? "" : "/");
    }
    const HttpLimits& limits = all_.limits;
    const std::uint64_t bytes =
        parser_->chunked() ? limits.body_bytes : parser_->content_length().value_or(0);
    parser_->body_limit(limits.body_bytes);
    if (bytes > limits.body_bytes) {
        return refuse(body_refusal(limits));
    }
    if (bytes <= limits.small_body_bytes) {
        return read_body(limits.head_time);
    }
    set_expendable(false);
    hand_over(
        all_.readers, [this] { return all_.service.admit(request_); },
        [this, bytes, start = Clock::now()](std::variant<std::string, HttpResponse> admission) {
            held_up_ = Clock::now() - start;
            on_admission(std::move(admission), bytes);
        });
}

void Connection::on_admission(std::variant<std::string, HttpResponse> admission,
                              std::size_t bytes) {
    if (auto* refusal = std::get_if<HttpResponse>(&admission)) {
        return respond(std::move(*refusal), false);
    }
    sender_ = std::get<std::string>(std::move(admission));
    const auto own = all_.large_bodies.find(sender_);
    if (own != all_.large_bodies.end() && own->second >= all_.limits.large_bodies_per_sender) {
        return refuse({HttpStatus::too_many,
                       "Other uploads of yours are still under way; send this one after them.", 2});
    }
    if (all_.reserved_bytes + bytes > all_.limits.all_bodies_bytes) {
        return refuse({HttpStatus::unavailable,
                       "Too many large uploads are under way; try again in a moment.", 2});
    }
    ++all_.large_bodies[sender_];
    all_.reserved_bytes += reserved_bytes_ = bytes;
    read_body(all_.limits.transfer_time);
}

void Connection::read_body(Seconds limit) {
    if (parser_->is_done()) {
        return on_body({});
    }
    expire_after(limit);
    const std::string_view go_on =
        ascii_lower(request_.headers.value_of("expect")) == "100-continue"
            ? "HTTP/1.1 100 Continue\r\n\r\n"
            : "";
    asio::async_write(stream_, asio::buffer(go_on),
                      [this, self = shared_from_this()](ErrorCode failure, std::size_t) {
                          if (!failure) {
                              http::async_read(
                                  stream_, buffer_, *parser_,
                                  [self](ErrorCode error, std::size_t) { self->on_body(error); });
                          }
                      });
}

void Connection::on_body(ErrorCode error) {
    if (error) {
        return on_read_error(error);
    }
    if (all_.is_stopping) {
        return refuse(
            {HttpStatus::unavailable, "The server is stopping; try again in a moment.", 5});
    }
    // Admission may wait for the database, and that must not make a hand-in late.
    request_.received_at =
        std::chrono::system_clock::to_time_t(std::chrono::system_clock::now() - held_up_);
    request_.body = std::move(parser_->get().body());
    set_expendable(false);
    is_unanswered_ = true;
    ++all_.unanswered;
    hand_over(
        all_.service.may_wait(request_) ? all_.writers : all_.readers,
        [this] { return all_.service.answer(request_); },
        [this, keeps_open = parser_->keep_alive() && parser_->get().version() > 10](
            HttpResponse response) { respond(std::move(response), keeps_open); });
}

void Connection::refuse(const Refusal& refusal) {
    respond(all_.service.refuse(request_, refusal), false);
}

void Connection::respond(HttpResponse response, bool keeps_open) {
    release_body();
    response_ = std::move(response);
    message_ = {};
    message_.result(static_cast<unsigned>(response_.status));
    for (const auto& [name, value] : response_.headers) {
        // The library's spelling of a known name has the usual capitals.
        const http::field known = http::string_to_field(name);
        message_.set(known != http::field::unknown ? http::to_string(known) : name, value);
    }
    message_.keep_alive(keeps_open);
    if (response_.status != HttpStatus::not_modified) {
        message_.content_length(response_.body->size());
        message_.body() = {response_.body->data(),
                           request_.method == "HEAD" ? 0 : response_.body->size()};
    }
    set_expendable(true);
    expire_after(all_.limits.transfer_time);
    http::async_write(stream_, message_,
                      [this, self = shared_from_this(), keeps_open](ErrorCode error, std::size_t) {
                          all_.unanswered -= std::exchange(is_unanswered_, false) ? 1 : 0;
                          response_ = {};
                          if (!error && keeps_open) {
                              read_head();
                          } else if (!error) {
                              shutdown(stream_.socket().native_handle(), SHUT_WR);
                              expire_after(all_.limits.head_time);
                              discard_input();
                          }
                      });
}

void Connection::discard_input() {
    buffer_.clear();
    stream_.async_read_some(buffer_.prepare(all_.limits.head_bytes),
                            [self = shared_from_this()](ErrorCode error, std::size_t) {
                                if (!error) {
                                    self->discard_input();
                                }
                            });
}

} // namespace espgrade
