#include "leaderboard/site/charts.hpp"

#include "leaderboard/views/plain_text.hpp"
#include "leaderboard/views/svg.hpp"

#include <fmt/core.h>

#include <cmath>

namespace espgrade {
namespace {

/// Without the zeros that speed_text adds to show its precision.
std::string tick_text(double value) {
    return value >= 1000 ? speed_text(value) : fmt::format("{:g}", value);
}

/// Dots that would cover each other are piled up. Gives the height that they take.
double draw_dots(std::span<const double> values, double most, std::string& svg) {
    constexpr double tallest = 84;
    std::map<long, int> by_student;
    int deepest = 0;
    for (const double value : values) {
        deepest = std::max(deepest, ++by_student[std::lround(50 * value / most)]);
    }
    const double step = std::min(10.0, tallest / deepest);
    const double floor = 26 + step * deepest;
    svg += svg_text(0, 14, "start", "The class, one dot each");
    for (const double value : values) {
        const long own = std::lround(50 * value / most);
        // A tall pile would lean, if each dot kept its exact place.
        const double percent = deepest > 3 ? 2.0 * static_cast<double>(own) : 100 * value / most;
        svg += svg_dot("first", percent, floor - step * --by_student[own],
                       values.size() > 60 ? 3 : 4.5);
    }
    svg += svg_line("rule", 0, floor + 8, 100, floor + 8);
    for (const double tick : round_ticks(most)) {
        const double percent = 100 * tick / most;
        svg += svg_line("rule", percent, floor + 8, percent, floor + 13) +
               svg_text(percent, floor + 26,
                        tick == 0      ? "start"
                        : percent > 99 ? "end"
                                       : "middle",
                        tick_text(tick));
    }
    return floor + 38;
}

} // namespace

std::vector<double> round_ticks(double most) {
    constexpr double most_steps = 5;
    constexpr double slack = 1 - 1e-9; // 0.3 / 0.1 is a little over or under 3.
    const double power = std::pow(10.0, std::floor(std::log10(most / most_steps)));
    double step = 10 * power;
    for (const double factor : {5, 2, 1}) {
        step = factor * power * most_steps >= most * slack ? factor * power : step;
    }
    std::vector<double> ticks{0};
    while (ticks.back() < most * slack) {
        ticks.push_back(step * static_cast<double>(ticks.size()));
    }
    return ticks;
}

std::string bar_chart(std::string_view title, std::span<const Bar> bars,
                      std::span<const double> dots, double mark) {
    constexpr double row_height = 34;
    double most = dots.empty() ? 1e-30 : std::ranges::max(dots);
    for (const Bar& bar : bars) {
        most = std::max(most, bar.value);
    }
    most = dots.empty() ? most : round_ticks(most).back();
    std::string svg;
    double y = dots.empty() ? 0 : draw_dots(dots, most, svg);
    if (mark > 0 && !dots.empty()) {
        svg += svg_line("second dashed", 100 * mark / most, 20, 100 * mark / most, y - 30);
    }
    for (const Bar& bar : bars) {
        svg += svg_text(0, y + 14, "start", bar.label) +
               svg_text(100, y + 14, "end", bar.value_text) +
               fmt::format(R"(<rect class="{}" y="{:.1f}" width="{:.2f}%" height="7" rx="2"/>)",
                           bar.stands_out ? "second" : "plain", y + 19,
                           bar.value > 0 ? std::max(100 * bar.value / most, 0.4) : 0);
        y += row_height;
    }
    return svg_frame(title, y, svg);
}

std::string progress_chart(std::span<const Milestone> milestones) {
    constexpr double floor = 250;
    constexpr double height = 200;
    const Milestone& first = milestones.front();
    const Milestone& last = milestones.back();
    const auto x_of = [&](const Milestone& one) {
        return last.day > first.day ? 14 + 84 * (one.day - first.day) / (last.day - first.day) : 50;
    };
    const std::vector<double> ticks = round_ticks(last.best);
    const auto y_of = [&](double speed) { return floor - height * speed / ticks.back(); };

    std::string svg = svg_line("first", 0, 10, 6, 10) +
                      svg_text(8, 14, "start", "best: " + speed_text(last.best)) +
                      svg_line("second dashed", 45, 10, 51, 10) +
                      svg_text(53, 14, "start", "median: " + speed_text(last.median));
    for (const double tick : ticks) {
        svg += svg_line("rule", 0, y_of(tick), 100, y_of(tick)) +
               svg_text(0, y_of(tick) - 5, "start", tick_text(tick));
    }
    for (const auto& [style, series] :
         {std::pair("second dashed", &Milestone::median), {"first", &Milestone::best}}) {
        for (std::size_t i = 1; i < milestones.size(); ++i) {
            svg += svg_line(style, x_of(milestones[i - 1]), y_of(milestones[i - 1].*series),
                            x_of(milestones[i]), y_of(milestones[i].*series));
        }
        svg += svg_dot(style, x_of(last), y_of(last.*series), 4.5);
    }
    svg += milestones.size() == 1 ? svg_text(50, floor + 18, "middle", last.date)
                                  : svg_text(14, floor + 18, "start", first.date) +
                                        svg_text(100, floor + 18, "end", last.date);
    return svg_frame("The best and the median speed over the semester", floor + 24, svg);
}

// Uploads come in bursts, so they stand at even distances, and not by their times.
std::string own_speeds_chart(std::span<const TimedUpload> uploads, double full_speed) {
    constexpr double floor = 220;
    constexpr double height = 170;
    const double fastest = std::ranges::max(uploads, {}, &TimedUpload::speed).speed;
    // A far higher line would press the student's own steps flat.
    const bool shows_full = full_speed > 0 && full_speed < 5 * fastest;
    const std::vector<double> ticks = round_ticks(std::max(fastest, shows_full ? full_speed : 0));
    const auto x_of = [&](std::size_t i) {
        return uploads.size() > 1
                   ? 14 + 84 * static_cast<double>(i) / static_cast<double>(uploads.size() - 1)
                   : 50;
    };
    const auto y_of = [&](double speed) { return floor - height * speed / ticks.back(); };

    std::string svg = svg_dot("first", 1.5, 10, 5) + svg_text(4, 14, "start", "hand-in") +
                      svg_dot("plain", 28, 10, 4) + svg_text(30.5, 14, "start", "trial");
    for (const double tick : ticks) {
        svg += svg_line("rule", 0, y_of(tick), 100, y_of(tick)) +
               svg_text(0, y_of(tick) - 5, "start", tick_text(tick));
    }
    if (shows_full) {
        svg += svg_line("second dashed", 52, 10, 58, 10) +
               svg_text(60, 14, "start", "full points") +
               svg_line("second dashed", 0, y_of(full_speed), 100, y_of(full_speed));
    }
    for (std::size_t i = 1; i < uploads.size(); ++i) {
        svg += svg_line("path", x_of(i - 1), y_of(uploads[i - 1].speed), x_of(i),
                        y_of(uploads[i].speed));
    }
    for (std::size_t i = 0; i < uploads.size(); ++i) {
        const TimedUpload& upload = uploads[i];
        svg += svg_dot(upload.is_hand_in ? "first" : "plain", x_of(i), y_of(upload.speed),
                       upload.is_hand_in ? 5.5 : 4);
    }
    svg += uploads.size() == 1 ? svg_text(50, floor + 18, "middle", uploads.front().date)
                               : svg_text(14, floor + 18, "start", uploads.front().date) +
                                     svg_text(100, floor + 18, "end", uploads.back().date);
    return svg_frame("The speed of each upload, oldest first", floor + 24, svg);
}

} // namespace espgrade
