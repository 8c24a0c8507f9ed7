#include "leaderboard/views/svg.hpp"

#include "leaderboard/views/page.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/core.h>

namespace espgrade {

std::string svg_text(double percent, double y, std::string_view anchor, const std::string& text) {
    return fmt::format(R"(<text x="{:.2f}%" y="{:.1f}" text-anchor="{}">{}</text>)", percent, y,
                       anchor, escaped(printable(text)));
}

std::string svg_line(std::string_view style, double x1, double y1, double x2, double y2) {
    return fmt::format(R"(<line class="{}" x1="{:.2f}%" y1="{:.1f}" x2="{:.2f}%" y2="{:.1f}"/>)",
                       style, x1, y1, x2, y2);
}

std::string svg_dot(std::string_view style, double percent, double y, double radius) {
    return fmt::format(R"(<circle class="{}" cx="{:.2f}%" cy="{:.1f}" r="{}"/>)", style, percent, y,
                       radius);
}

std::string svg_frame(std::string_view title, double height, const std::string& content) {
    return fmt::format(
        R"(<svg class="chart" width="100%" height="{:.0f}" role="img" aria-label="{}">{}</svg>)",
        height, escaped(title), content);
}

std::string svg_bar(std::string_view style, double percent, double y, double width, double height,
                    const std::string& title) {
    return fmt::format(
        R"(<rect class="{}" x="{:.2f}%" y="{:.1f}" width="{:.2f}%" height="{:.1f}" rx="2"><title>{}</title></rect>)",
        style, percent, y, width, height, escaped(printable(title)));
}

} // namespace espgrade
