#include "harness/support/encoding.hpp"

#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

#include <fmt/core.h>
#include <iconv.h>
#include <utf8proc.h>

#include <algorithm>
#include <memory>
#include <utility>

namespace espgrade {
namespace {

constexpr const char* utf8_name = "UTF-8";
constexpr const char* code_page_of_sources = "WINDOWS-1252";
constexpr std::string_view utf8_mark = "\xef\xbb\xbf";

enum class BadBytes : std::uint8_t { stop, drop };

struct Converted {
    std::string text; ///< Up to the first bad byte, unless those are dropped.
    bool is_whole = false;
};

Converted to_utf8(std::string_view bytes, const std::string& encoding, BadBytes bad_bytes) {
    iconv_t converter =
        iconv_open(bad_bytes == BadBytes::drop ? "UTF-8//IGNORE" : utf8_name, encoding.c_str());
    if (reinterpret_cast<std::intptr_t>(converter) == -1) {
        return {};
    }
    std::string output((encoding == utf8_name ? 1 : 4) * bytes.size(), '\0');
    char* from = const_cast<char*>(bytes.data()); // NOLINT(*-const-cast): iconv only reads it.
    char* to = output.data();
    std::size_t from_left = bytes.size();
    std::size_t to_left = output.size();
    // The C library returns after each stretch in which it has dropped something.
    for (std::size_t before = 0; from_left > 0 && std::exchange(before, from_left) != from_left;) {
        iconv(converter, &from, &from_left, &to, &to_left);
    }
    iconv_close(converter);
    output.resize(output.size() - to_left);
    return {std::move(output), from_left == 0};
}

bool has_zeros_inside(std::string_view bytes) {
    return bytes.find('\0') < bytes.find_last_not_of(std::string_view("\x1a\0", 2));
}

/// The encoding that a byte-order mark names, or UTF-8 if the bytes are valid in it, or `other`.
std::string encoding_of(std::string_view bytes, const std::string& other) {
    using namespace std::string_view_literals;
    if (bytes.starts_with("\xff\xfe\0\0"sv) || bytes.starts_with("\0\0\xfe\xff"sv)) {
        return "UTF-32";
    }
    if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
        return "UTF-16";
    }
    // UTF-16 of English text is valid UTF-8 too, but for its zeros.
    return other.empty() || bytes.starts_with(utf8_mark) ||
                   (!has_zeros_inside(bytes) && is_utf8(bytes))
               ? utf8_name
               : other;
}

std::string with_plain_line_ends(std::string text) {
    text = replace_all(replace_all(std::move(text), "\r\r\n", "\n"), "\r\n", "\n");
    std::ranges::replace(text, '\r', '\n');
    return text;
}

/// Removes what editors add to a text. Throws an InputError if it is no text at all.
std::string tidied(std::string text, std::string_view name) {
    while (text.starts_with(utf8_mark)) {
        text.erase(0, utf8_mark.size());
    }
    // DOS ends a file with Ctrl-Z.
    text.erase(text.find_last_not_of(std::string_view("\x1a\0", 2)) + 1);
    if (text.find('\0') != std::string::npos) {
        throw InputError(fmt::format("{} is not a text file, or is in an unknown encoding such as "
                                     "UTF-16 without a byte-order mark; save it as UTF-8",
                                     name));
    }
    // A no-break space comes with anything copied from a slide or a web page.
    return with_plain_line_ends(replace_all(std::move(text), "\xc2\xa0", " "));
}

std::string composed(const std::string& text) {
    utf8proc_uint8_t* mapped = nullptr;
    const auto size = utf8proc_map(
        reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &mapped,
        static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE)); // NOLINT(*-range)
    const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(mapped, std::free);
    return size < 0 ? text : std::string(mapped, mapped + size);
}

} // namespace

bool is_utf8(std::string_view bytes) { return to_utf8(bytes, utf8_name, BadBytes::stop).is_whole; }

bool is_known_encoding(const std::string& name) {
    return !contains(name, "/") && to_utf8("", name, BadBytes::stop).is_whole;
}

std::string decode_text(std::string_view bytes, std::string_view name,
                        const std::optional<std::string>& encoding) {
    const std::string used = encoding_of(bytes, encoding.value_or(""));
    auto [text, is_whole] = to_utf8(bytes, used, BadBytes::stop);
    if (!is_whole || (encoding && has_zeros_inside(text))) {
        throw InputError(
            fmt::format("{}, line {}: this is not {}. Save the file as UTF-8{}{}", name,
                        is_whole ? 1 : 1 + std::ranges::count(with_plain_line_ends(text), '\n'),
                        used, encoding ? ", or " : "", encoding ? how_to_name_encoding : ""));
    }
    return tidied(std::move(text), name);
}

std::string decode_source(std::string_view bytes, std::string_view name) {
    return tidied(to_utf8(bytes, encoding_of(bytes, code_page_of_sources), BadBytes::drop).text,
                  name);
}

std::string read_text_file(const fs::path& path, std::size_t most_bytes) {
    return decode_text(read_file(path, most_bytes), path.string());
}

std::string read_source_file(const fs::path& path, std::size_t most_bytes) {
    return decode_source(read_file(path, most_bytes), path.string());
}

std::string decode_name(std::string_view bytes, const std::string& encoding) {
    if (is_utf8(bytes)) {
        return composed(std::string(bytes));
    }
    // Part by part, so that a folder gets the same name in the path of each of its files.
    if (const std::size_t slash = bytes.find('/'); slash != std::string_view::npos) {
        return decode_name(bytes.substr(0, slash), encoding) + '/' +
               decode_name(bytes.substr(slash + 1), encoding);
    }
    return composed(
        to_utf8(bytes, encoding.empty() ? code_page_of_sources : encoding, BadBytes::drop).text);
}

std::string typed_text(std::string_view bytes) {
    if (!is_utf8(bytes)) {
        throw InputError(
            fmt::format("'{:.100}' is not UTF-8; set the terminal to UTF-8", decode_name(bytes)));
    }
    return decode_name(bytes);
}

} // namespace espgrade
