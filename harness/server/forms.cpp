#include "harness/server/forms.hpp"

#include "harness/support/digest.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

#include <fmt/core.h>

#include <cstring>

namespace espgrade {
namespace {

std::string_view value_in(std::string_view list, char separator, std::string_view name) {
    for (const std::string_view piece : split(list, separator)) {
        const std::string_view pair = trimmed(piece);
        if (pair.starts_with(name) && pair.substr(name.size()).starts_with('=')) {
            return pair.substr(name.size() + 1);
        }
    }
    return {};
}

/// Takes a parameter's value from the front of `text`. Only a quote can be escaped: browsers leave
/// the backslashes of a Windows path as they are.
std::string take_value(std::string_view& text) {
    if (!text.starts_with('"')) {
        const std::string_view value = text.substr(0, text.find(';'));
        text.remove_prefix(value.size());
        return std::string(trimmed(value));
    }
    std::string value;
    for (text.remove_prefix(1); !text.empty() && !text.starts_with('"'); text.remove_prefix(1)) {
        text.remove_prefix(text.starts_with("\\\"") ? 1 : 0);
        value += text.front();
    }
    return value;
}

/// Those of a header such as `form-data; name="file"`.
Headers parameters_in(std::string_view header) {
    Headers parameters;
    for (std::size_t start = 0; (start = header.find(';')) != header.npos;) {
        header.remove_prefix(start + 1);
        const std::size_t end = header.find_first_of("=;");
        if (end != header.npos && header[end] == '=') {
            const std::string name = ascii_lower(trimmed(header.substr(0, end)));
            header = trimmed(header.substr(end + 1));
            parameters.try_emplace(name, take_value(header));
        }
    }
    return parameters;
}

FormPart part_from(std::string_view text) {
    constexpr std::size_t most_head_bytes = 8192;
    const std::size_t head_end = text.substr(0, most_head_bytes).find("\r\n\r\n");
    if (head_end == text.npos) {
        throw InputError("a part of the form has no end to its headers");
    }
    FormPart part{.content = text.substr(head_end + 4)};
    for (const std::string_view line : split(text.substr(0, head_end), '\n')) {
        if (ascii_lower(line).starts_with("content-disposition:")) {
            const Headers parameters = parameters_in(line);
            const std::string extended = parameters.value_of("filename*");
            part.name = parameters.value_of("name");
            part.file_name = extended.empty()
                                 ? replace_all(parameters.value_of("filename"), "%22", "\"")
                                 : percent_decoded(extended.substr(extended.rfind('\'') + 1));
        }
    }
    return part;
}

bool is_multipart(std::string_view content_type) {
    return ascii_lower(content_type).starts_with("multipart/form-data");
}

/// In linear time, whatever the text.
std::size_t position_of(std::string_view wanted, std::string_view text) {
    const void* found = memmem(text.data(), text.size(), wanted.data(), wanted.size());
    if (found == nullptr) {
        throw InputError("the upload is incomplete, as the form has no closing boundary");
    }
    return static_cast<std::size_t>(static_cast<const char*>(found) - text.data());
}

} // namespace

std::string field_in(std::string_view query, std::string_view name) {
    return percent_decoded(replace_all(std::string(value_in(query, '&', name)), "+", " "));
}

std::string percent_encoded(std::string_view text) {
    std::string encoded;
    for (const char letter : text) {
        const auto byte = static_cast<unsigned char>(letter);
        encoded += std::isalnum(byte) != 0 ? std::string(1, letter) : fmt::format("%{:02X}", byte);
    }
    return encoded;
}

std::string cookie_in(std::string_view header, std::string_view name) {
    return std::string(value_in(header, ';', name));
}

std::vector<FormPart> parts_in(std::string_view content_type, std::string_view body) {
    constexpr std::size_t most_boundary_bytes = 70;
    const std::string boundary = parameters_in(content_type).value_of("boundary");
    if (!is_multipart(content_type) || boundary.empty() || boundary.size() > most_boundary_bytes ||
        body.empty()) {
        throw InputError("send the files as multipart/form-data, each in a part called file");
    }
    const std::string delimiter = "\r\n--" + boundary;
    // The first one needs no line end before it.
    const std::string_view first = std::string_view(delimiter).substr(2);
    body.remove_prefix(position_of(first, body) + first.size());
    std::vector<FormPart> parts;
    while (!body.starts_with("--")) {
        if (parts.size() == most_form_parts) {
            throw InputError(fmt::format("that is over the limit of {} files", most_form_parts));
        }
        const std::size_t end = position_of(delimiter, body);
        parts.push_back(part_from(body.substr(0, end)));
        body.remove_prefix(end + delimiter.size());
    }
    return parts;
}

HttpRequest multipart_request(std::string target, const std::vector<FormPart>& parts) {
    const std::string boundary = fresh_secret();
    HttpRequest request{
        "POST", std::move(target), {{"content-type", "multipart/form-data; boundary=" + boundary}}};
    for (const auto& [name, file_name, content] : parts) {
        std::string quoted = file_name;
        for (const char* special : {"\"", "\r", "\n"}) {
            quoted = replace_all(std::move(quoted), special, percent_encoded(special));
        }
        request.body += fmt::format(
            "--{}\r\nContent-Disposition: form-data; name=\"{}\"{}\r\n\r\n{}\r\n", boundary, name,
            quoted.empty() ? "" : "; filename=\"" + quoted + '"', content);
    }
    request.body += "--" + boundary + "--\r\n";
    return request;
}

} // namespace espgrade
