#include "harness/support/encoding.hpp"

#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

#include <fmt/core.h>
#include <iconv.h>
#include <utf8proc.h>

#include <algorithm>
#include <memory>

namespace espgrade {
namespace {

std::optional<std::string> to_utf8(std::string input, const char* encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (reinterpret_cast<std::intptr_t>(converter) == -1) {
        return std::nullopt;
    }
    std::string output(3 * input.size(), '\0');
    char* from = input.data();
    char* to = output.data();
    std::size_t from_left = input.size();
    std::size_t to_left = output.size();
    iconv(converter, &from, &from_left, &to, &to_left);
    iconv_close(converter);
    output.resize(output.size() - to_left);
    return from_left == 0 ? std::optional(std::move(output)) : std::nullopt;
}

std::optional<std::string> composed(std::string_view text) {
    utf8proc_uint8_t* mapped = nullptr;
    const auto size = utf8proc_map(
        reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
        static_cast<utf8proc_ssize_t>(text.size()), &mapped,
        static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE)); // NOLINT(*-range)
    const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(mapped, std::free);
    return size < 0 ? std::nullopt : std::optional(std::string(mapped, mapped + size));
}

/// Null for one byte a character. Without a mark, the zero halves of ASCII give UTF-16 away.
const char* wide_encoding(std::string_view bytes) {
    using namespace std::string_view_literals;
    if (bytes.starts_with("\xff\xfe\0\0"sv) || bytes.starts_with("\0\0\xfe\xff"sv)) {
        return "UTF-32";
    }
    if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
        return "UTF-16";
    }
    if (bytes.size() >= 2 && (bytes[0] == 0) != (bytes[1] == 0)) {
        return bytes[0] == 0 ? "UTF-16BE" : "UTF-16LE";
    }
    return nullptr;
}

/// Nothing marks a code page. Most accented letters are the same in both; of the rest, those that
/// are common in one (ř č ě š ž ů ł ą, and à ã å ñ õ) are rare in the other.
std::string from_code_page(std::string_view bytes) {
    const auto count_of = [&](std::string_view letters) {
        return std::ranges::count_if(bytes,
                                     [&](char c) { return letters.find(c) != std::string::npos; });
    };
    const bool is_western = count_of("\xe0\xe3\xe5\xf1\xf5\xc0\xc3\xc5\xd1\xd5\xfb\xff") >
                            count_of("\xf8\xe8\xec\xf9\xd8\xc8\x9a\x9e\x8a\x8e\x9d\xb3\xa3\xb9");
    for (const char* encoding : {is_western ? "CP1252" : "CP1250", "CP1252", "ISO-8859-1"}) {
        if (auto text = to_utf8(std::string(bytes), encoding)) {
            return std::move(*text);
        }
    }
    throw MachineError("the C library's character converters (gconv) are missing");
}

} // namespace

std::string decode_text(std::string_view bytes, std::string_view name) {
    constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
    while (bytes.starts_with(byte_order_mark)) {
        bytes.remove_prefix(byte_order_mark.size());
    }
    const char* wide = wide_encoding(bytes);
    std::optional<std::string> text = to_utf8(std::string(bytes), wide != nullptr ? wide : "UTF-8");
    if (!text && wide == nullptr) {
        text = from_code_page(bytes);
    }
    if (text) {
        // DOS ends a file with Ctrl-Z.
        text->erase(text->find_last_not_of(std::string_view("\x1a\0", 2)) + 1);
    }
    if (!text || text->find('\0') != std::string::npos) {
        throw InputError(fmt::format("{} is not a text file", name));
    }
    // A no-break space comes with anything copied from a slide or a web page.
    std::string clean = replace_all(std::move(*text), "\xc2\xa0", " ");
    clean = replace_all(replace_all(std::move(clean), "\r\r\n", "\n"), "\r\n", "\n");
    std::ranges::replace(clean, '\r', '\n');
    return clean;
}

std::string read_text_file(const fs::path& path, std::size_t most_bytes) {
    return decode_text(read_file(path, most_bytes), path.string());
}

std::string decode_name(std::string_view bytes) {
    std::optional<std::string> name = composed(bytes);
    return name ? std::move(*name) : from_code_page(bytes);
}

} // namespace espgrade
