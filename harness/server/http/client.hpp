#pragma once

#include "harness/server/http/message.hpp"

namespace espgrade {

struct ServerAddress {
    /// Reads "https://host:port/prefix". Throws an InputError.
    explicit ServerAddress(const std::string& url);

    bool uses_tls = false;
    std::string authority; ///< The host and the port, as they were written.
    std::string host;
    std::string port;
    std::string prefix; ///< Without a slash at the end.
};

/// One request on a connection of its own; its target goes after the address's prefix. A
/// certificate has to be valid for the host. Throws a MachineError.
HttpResponse send_request(const ServerAddress& server, const HttpRequest& request);

} // namespace espgrade
