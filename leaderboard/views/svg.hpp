// The pieces of an inline chart. Horizontal places are percentages, so a chart fits a phone while
// its text keeps its size. Each `style` is a class of the page's style sheet.
#pragma once

#include <string>
#include <string_view>

namespace espgrade {

std::string svg_text(double percent, double y, std::string_view anchor, const std::string& text);
std::string svg_line(std::string_view style, double x1, double y1, double x2, double y2);
std::string svg_dot(std::string_view style, double percent, double y, double radius);
/// A browser shows `title` when the pointer rests on the bar.
std::string svg_bar(std::string_view style, double percent, double y, double width, double height,
                    const std::string& title);
std::string svg_frame(std::string_view title, double height, const std::string& content);

} // namespace espgrade
