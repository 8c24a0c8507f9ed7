#include "leaderboard/views/plain_text.hpp"

#include <cmath>
#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <span>
#include <utf8proc.h>

namespace espgrade {
namespace {

/// Calls `visit(bytes, code_point)` for each character; an invalid byte has the code point -1.
template <class Visit> void for_each_character(std::string_view text, Visit visit) {
    while (!text.empty()) {
        utf8proc_int32_t code_point = -1;
        const auto length =
            utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                             static_cast<utf8proc_ssize_t>(text.size()), &code_point);
        const std::size_t size = length > 0 ? static_cast<std::size_t>(length) : 1;
        visit(text.substr(0, size), code_point);
        text.remove_prefix(size);
    }
}

bool steers_display(utf8proc_int32_t code_point) {
    const bool sets_direction = (code_point >= 0x202a && code_point <= 0x202e) ||
                                (code_point >= 0x2066 && code_point <= 0x2069);
    return code_point < 0 || utf8proc_category(code_point) == UTF8PROC_CATEGORY_CC ||
           sets_direction;
}

std::string spelled_out(std::string_view text, std::string_view kept) {
    std::string result;
    for_each_character(text, [&](std::string_view bytes, utf8proc_int32_t code_point) {
        if (!steers_display(code_point) || kept.find(bytes) != std::string_view::npos) {
            result += bytes;
            return;
        }
        for (const char byte : bytes) {
            result += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
        }
    });
    return result;
}

} // namespace

std::string printable_lines(std::string_view text) { return spelled_out(text, "\n\t"); }

std::string printable(std::string_view text) { return spelled_out(text, ""); }

std::size_t display_width(std::string_view text) {
    std::size_t width = 0;
    for_each_character(text, [&](std::string_view, utf8proc_int32_t code_point) {
        width += static_cast<std::size_t>(utf8proc_charwidth(code_point));
    });
    return width;
}

std::string wrapped(std::string_view text, std::size_t indent) {
    constexpr std::size_t line_width = 100;
    std::string result;
    std::size_t column = indent;
    char separator = 0;
    while (!text.empty()) {
        // A command has to stay on one line, to be copied.
        const bool is_command = text.starts_with("Repeat it: ");
        const std::string_view word = text.substr(0, text.find_first_of(is_command ? "\n" : " \n"));
        const std::size_t width = display_width(word);
        if (separator == '\n' || (separator == ' ' && column + 1 + width > line_width)) {
            result += '\n' + std::string(indent, ' ');
            column = indent;
        } else if (separator == ' ') {
            result += ' ';
            ++column;
        }
        result += word;
        column += width;
        separator = word.size() < text.size() ? text[word.size()] : '\0';
        text.remove_prefix(std::min(word.size() + 1, text.size()));
    }
    return result;
}

std::string csv_field(std::string_view text) {
    std::string field;
    // A spreadsheet that splits at semicolons starts a cell after each, whatever the quotes say.
    bool starts_cell = true;
    for (const char character : printable(text)) {
        if (starts_cell && std::string_view("=+-@").find(character) != std::string_view::npos) {
            field += '\'';
        }
        field += character;
        starts_cell = character == ';' || (starts_cell && (character == ' ' || character == '"'));
    }
    if (field.find_first_of(",;\"") == std::string::npos) {
        return field;
    }
    std::string quoted = "\"";
    for (const char character : field) {
        quoted.append(character == '"' ? 2 : 1, character);
    }
    return quoted + '"';
}

std::string speed_text(double speed) {
    if (speed < 99.95) {
        return fmt::format("{:#.3g}", speed);
    }
    std::string digits = std::to_string(std::llround(speed));
    for (std::size_t position = digits.size(); position > 3;) {
        digits.insert(position -= 3, ",");
    }
    return digits;
}

std::string days_text(int days) { return fmt::format("{} day{}", days, days == 1 ? "" : "s"); }

std::string text_table(const std::vector<Cells>& lines, std::string_view sides) {
    std::vector<std::size_t> widths(sides.size());
    for (std::size_t i = 0; i < sides.size(); ++i) {
        for (const Cells& cells : std::span(lines).subspan(1)) {
            widths[i] = std::max(widths[i], display_width(cells.at(i)));
        }
        widths[i] = widths[i] == 0 ? 0 : std::max(widths[i], display_width(lines.front().at(i)));
    }
    std::string text;
    for (const Cells& cells : lines) {
        for (std::size_t i = 0; i < sides.size(); ++i) {
            if (widths[i] == 0) {
                continue;
            }
            const std::string padding(widths[i] - display_width(cells[i]), ' ');
            text += (sides[i] == 'l' ? cells[i] + padding : padding + cells[i]) + "  ";
        }
        text.erase(text.find_last_not_of(' ') + 1).push_back('\n');
    }
    return text;
}

std::string objects_as_csv(const Json& model, const Json& objects) {
    std::string text;
    for (const auto& column : model.items()) {
        text += csv_field(column.key()) + ',';
    }
    text.back() = '\n';
    for (const Json& object : objects) {
        for (const Json& value : object) {
            if (!value.is_null()) {
                text += value.is_string() ? csv_field(value.get<std::string>()) : value.dump();
            }
            text += ',';
        }
        text.back() = '\n';
    }
    return text;
}

std::string duration_text(std::optional<double> seconds) {
    if (!seconds) {
        return "";
    }
    return *seconds < 1e-3 ? speed_text(*seconds * 1e6) + " µs"
           : *seconds < 1  ? speed_text(*seconds * 1e3) + " ms"
                           : speed_text(*seconds) + " s";
}

std::string percent_text(double share) { return fmt::format("{:.0f}%", 100 * share); }

std::string as_words(std::string_view identifier) {
    std::string words(identifier);
    std::ranges::replace(words, '_', ' ');
    return words;
}

} // namespace espgrade
