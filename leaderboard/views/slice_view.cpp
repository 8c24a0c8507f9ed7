#include "leaderboard/views/slice_view.hpp"

#include "leaderboard/views/colour_scale.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/core.h>

#include <cmath>

namespace espgrade {
namespace {

enum class Panel : std::uint8_t { expected, got, error };
constexpr std::array all_panels{Panel::expected, Panel::got, Panel::error};
constexpr std::array panel_titles{"expected", "got", "error"};

class Painter {
public:
    explicit Painter(const Slice& slice) : slice_(slice), scale_(slice.expected) {}

    /// A cell of a picture `side` cells wide shows the worst point that it covers.
    [[nodiscard]] Shade shade(Panel panel, int column, int row, int side, int rows) const {
        const auto edge = [&](int cell, int cells) { return cell * slice_.side / cells; };
        std::size_t worst = index(edge(column, side), edge(row, rows));
        for (int y = edge(row, rows); y < edge(row + 1, rows); ++y) {
            for (int x = edge(column, side); x < edge(column + 1, side); ++x) {
                const float error = slice_.error[index(x, y)];
                if (error > std::max(slice_.error[worst], 1.0F) || std::isnan(error)) {
                    worst = index(x, y);
                }
            }
        }
        if (panel == Panel::error) {
            return error_shade(slice_.error[worst]);
        }
        const float value = (panel == Panel::got ? slice_.got : slice_.expected)[worst];
        return slice_.is_image ? image_shade(value) : scale_.shade(value);
    }

private:
    [[nodiscard]] std::size_t index(int x, int y) const {
        return static_cast<std::size_t>(y) * slice_.side + x;
    }

    static Shade image_shade(float packed) {
        constexpr std::string_view dark_to_bright = " .:-=+*#";
        const int colour = packed > 0 && packed < 0x1p24F ? static_cast<int>(packed) : 0;
        const int red = colour >> 16;
        const int green = colour >> 8 & 255;
        const int blue = colour & 255;
        return {dark_to_bright[(red + 2 * green + blue) / 128], red, green, blue};
    }

    static Shade error_shade(float ratio) {
        if (ratio <= 1) {
            return {'.', 232, 232, 232};
        }
        return ratio <= 100 ? Shade{'x', 190, 150, 215} : Shade{'X', 94, 30, 140};
    }

    const Slice& slice_;
    ColourScale scale_;
};

std::string legend_for(const Slice& slice, Colour colour) {
    if (colour == Colour::on) {
        return fmt::format("{}error: grey right, purple wrong",
                           slice.is_image ? ""
                                          : "blue negative, orange positive, black not finite; ");
    }
    return fmt::format("{}; error: . right, x wrong, X over 100 times",
                       slice.is_image ? "blank black, # white"
                                      : "= - , negative, . + # positive, blank zero, ? not finite");
}

} // namespace

std::string slice_for_terminal(const Slice& slice, Colour colour) {
    const int rows = std::min(slice.side, 10);
    const int columns = std::max(2 * rows, 10);
    const Painter painter(slice);
    std::string text =
        fmt::format("  {}\n  {:<{}}{:<{}}{}\n", printable(slice.title), panel_titles[0],
                    columns + 3, panel_titles[1], columns + 3, panel_titles[2]);
    for (int row = 0; row < rows; ++row) {
        text += "  ";
        for (const Panel panel : all_panels) {
            for (int column = 0; column < columns; ++column) {
                const Shade shade = painter.shade(panel, column, row, columns, rows);
                text += colour == Colour::on ? fmt::format("\x1b[48;2;{};{};{}m \x1b[0m", shade.red,
                                                           shade.green, shade.blue)
                                             : std::string(1, shade.glyph);
            }
            text += panel == Panel::error ? "\n" : " | ";
        }
    }
    return fmt::format("{}  {}\n", text, legend_for(slice, colour));
}

std::string slice_for_page(const Slice& slice) {
    const Painter painter(slice);
    std::string html = "<div class=\"panels\">";
    for (const Panel panel : all_panels) {
        const char* title = panel_titles.at(static_cast<std::size_t>(panel));
        html += fmt::format(R"(<figure><svg viewBox="0 0 {0} {0}" role="img" aria-label="{1}" )"
                            R"(shape-rendering="crispEdges">)",
                            slice.side, title);
        for (int y = 0; y < slice.side; ++y) {
            for (int x = 0; x < slice.side; ++x) {
                const Shade shade = painter.shade(panel, x, y, slice.side, slice.side);
                html += fmt::format(R"(<path d="M{} {}h1v1h-1z" fill="#{:02x}{:02x}{:02x}"/>)", x,
                                    y, shade.red, shade.green, shade.blue);
            }
        }
        html += fmt::format("</svg><figcaption>{}</figcaption></figure>", title);
    }
    return fmt::format("{}</div><p>{}</p>", html, legend_for(slice, Colour::on));
}

} // namespace espgrade
