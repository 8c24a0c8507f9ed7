// What both ends take from Boost.Beast.
#pragma once

#include "harness/server/http/message.hpp"
#include "harness/support/clock.hpp"
#include "harness/support/text.hpp"

#include <utility>

#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/basic_stream.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>

namespace espgrade {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = boost::beast::http;
using ErrorCode = boost::system::error_code;

/// The values of a header that comes twice are joined, so that neither can hide the other.
inline Headers headers_in(const http::fields& fields) {
    Headers headers;
    for (const auto& field : fields) {
        const std::string name = ascii_lower(std::string(field.name_string()));
        const auto [entry, is_new] = headers.try_emplace(name);
        entry->second += (is_new             ? ""
                          : name == "cookie" ? "; "
                                             : ", ") +
                         std::string(field.value());
    }
    return headers;
}

} // namespace espgrade
