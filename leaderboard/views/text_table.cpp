#include "leaderboard/views/text_table.hpp"

#include "leaderboard/views/plain_text.hpp"

#include <nlohmann/json.hpp>

#include <span>

namespace espgrade {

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
        text += column.key() + ',';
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

} // namespace espgrade
