#include "harness/support/encoding.hpp"

#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

#include <fmt/core.h>
#include <iconv.h>
#include <uchardet/uchardet.h>
#include <utf8proc.h>

#include <algorithm>
#include <memory>

namespace espgrade {
namespace {

std::optional<std::string> to_utf8(std::string input, const char* encoding,
                                   Undecodable undecodable) {
    iconv_t converter =
        iconv_open(undecodable == Undecodable::drop ? "UTF-8//IGNORE" : "UTF-8", encoding);
    if (reinterpret_cast<std::intptr_t>(converter) == -1) {
        return std::nullopt;
    }
    std::string output(4 * input.size(), '\0');
    char* from = input.data();
    char* to = output.data();
    std::size_t from_left = input.size();
    std::size_t to_left = output.size();
    // The C library returns after each stretch in which it has dropped something.
    for (std::size_t before = 0; from_left > 0 && std::exchange(before, from_left) != from_left;) {
        iconv(converter, &from, &from_left, &to, &to_left);
    }
    iconv_close(converter);
    output.resize(output.size() - to_left);
    return from_left == 0 || undecodable == Undecodable::drop ? std::optional(std::move(output))
                                                              : std::nullopt;
}

/// Empty unless `text` is valid UTF-8.
std::optional<std::string> composed(std::string_view text) {
    utf8proc_uint8_t* mapped = nullptr;
    const auto size = utf8proc_map(
        reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
        static_cast<utf8proc_ssize_t>(text.size()), &mapped,
        static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE)); // NOLINT(*-range)
    const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(mapped, std::free);
    return size < 0 ? std::nullopt : std::optional(std::string(mapped, mapped + size));
}

/// uchardet is not asked about valid UTF-8, which it can take for a code page if it is short.
std::optional<std::string> as_utf8(std::string_view bytes, Undecodable undecodable) {
    if (composed(bytes)) {
        return std::string(bytes);
    }
    const std::unique_ptr<uchardet, void (*)(uchardet_t)> detector(uchardet_new(), uchardet_delete);
    uchardet_handle_data(detector.get(), bytes.data(), bytes.size());
    uchardet_data_end(detector.get());
    // It often gives this name to the Windows code page that nearly equals it, which loses Š and Ž.
    const std::string encoding =
        replace_all(uchardet_get_charset(detector.get()), "ISO-8859-2", "WINDOWS-1250");
    return to_utf8(std::string(bytes), encoding.c_str(), undecodable);
}

} // namespace

std::string decode_text(std::string_view bytes, std::string_view name, Undecodable undecodable) {
    constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
    while (bytes.starts_with(byte_order_mark)) {
        bytes.remove_prefix(byte_order_mark.size());
    }
    std::optional<std::string> text = as_utf8(bytes, undecodable);
    if (text) {
        // DOS ends a file with Ctrl-Z.
        text->erase(text->find_last_not_of(std::string_view("\x1a\0", 2)) + 1);
    }
    if (!text || text->find('\0') != std::string::npos) {
        throw InputError(fmt::format("{} is not a text file, or is in an unknown encoding such as "
                                     "UTF-16 without a byte-order mark; save it as UTF-8",
                                     name));
    }
    // A no-break space comes with anything copied from a slide or a web page.
    std::string clean = replace_all(std::move(*text), "\xc2\xa0", " ");
    clean = replace_all(replace_all(std::move(clean), "\r\r\n", "\n"), "\r\n", "\n");
    std::ranges::replace(clean, '\r', '\n');
    return clean;
}

bool is_unicode(std::string_view bytes) {
    return composed(bytes) || bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
}

std::string decode_as(std::string_view bytes, const char* encoding) {
    return to_utf8(std::string(bytes), encoding, Undecodable::refuse).value_or("");
}

std::string read_text_file(const fs::path& path, std::size_t most_bytes) {
    return decode_text(read_file(path, most_bytes), path.string());
}

std::string decode_name(std::string_view bytes) {
    if (std::optional<std::string> name = composed(bytes)) {
        return std::move(*name);
    }
    // Part by part, so that a folder gets the same name in the path of each of its files.
    std::string name;
    for (std::size_t length = 0; !bytes.empty(); bytes.remove_prefix(length)) {
        length = std::max<std::size_t>(std::min(bytes.find_first_of("/\\"), bytes.size()), 1);
        name += as_utf8(bytes.substr(0, length), Undecodable::drop).value_or("");
    }
    return name;
}

} // namespace espgrade
