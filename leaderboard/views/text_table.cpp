#include "leaderboard/views/text_table.hpp"

#include "leaderboard/views/plain_text.hpp"

namespace espgrade {

std::string text_table(const std::vector<Cells>& lines, std::string_view sides) {
    std::vector<std::size_t> widths(sides.size());
    for (const Cells& cells : lines) {
        for (std::size_t i = 0; i < sides.size(); ++i) {
            widths[i] = std::max(widths[i], display_width(cells.at(i)));
        }
    }
    std::string text;
    for (const Cells& cells : lines) {
        for (std::size_t i = 0; i < sides.size(); ++i) {
            const std::string padding(widths[i] - display_width(cells[i]), ' ');
            text += (sides[i] == 'l' ? cells[i] + padding : padding + cells[i]) + "  ";
        }
        text.erase(text.find_last_not_of(' ') + 1).push_back('\n');
    }
    return text;
}

} // namespace espgrade
