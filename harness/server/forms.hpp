// The parts of a request that the HTTP library leaves as text.
#pragma once

#include "harness/server/http/message.hpp"

#include <string_view>
#include <vector>

namespace espgrade {

/// From a query, or from a form that is not multipart. Empty if it is absent.
std::string field_in(std::string_view query, std::string_view name);
std::string percent_encoded(std::string_view text);

/// Empty if it is absent.
std::string cookie_in(std::string_view header, std::string_view name);

struct FormPart {
    std::string name;
    std::string file_name; ///< Empty for a plain field.
    std::string_view content;
};

constexpr std::size_t most_form_parts = 256;

/// The parts refer to `body`. Throws an InputError.
std::vector<FormPart> parts_in(std::string_view content_type, std::string_view body);
HttpRequest multipart_request(std::string target, const std::vector<FormPart>& parts);

} // namespace espgrade
