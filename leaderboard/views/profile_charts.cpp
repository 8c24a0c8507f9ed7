#include "leaderboard/views/profile_charts.hpp"

#include "leaderboard/views/plain_text.hpp"
#include "leaderboard/views/svg.hpp"

#include <cmath>
#include <fmt/core.h>

namespace espgrade {
namespace {

/// Maps a range of values to a range of places, by their logarithms.
struct LogAxis {
    double least;
    double most;
    double start;
    double end;

    [[nodiscard]] double place_of(double value) const {
        return start + (end - start) * std::log(value / least) / std::log(most / least);
    }

    /// Powers of ten, and their multiples of 2 and 5 where the range is short.
    [[nodiscard]] std::vector<double> ticks() const {
        const double decades = std::log10(most / least);
        std::vector<double> values;
        for (auto power = static_cast<int>(std::floor(std::log10(least)));
             power <= std::log10(most); power += 1 + static_cast<int>(decades / 5)) {
            for (const double multiple : {1, 2, 5}) {
                if (const double value = multiple * std::pow(10, power);
                    value >= least && value <= most && (multiple == 1 || decades < 2)) {
                    values.push_back(value);
                }
            }
        }
        return values;
    }
};

std::string roofline_grid(const LogAxis& across, const LogAxis& up) {
    const auto label = [](double value) {
        return value >= 1000 ? speed_text(value) : fmt::format("{:g}", value);
    };
    std::string svg;
    for (const double tick : up.ticks()) {
        svg += svg_line("rule", across.start, up.place_of(tick), across.end, up.place_of(tick)) +
               svg_text(across.start - 1.5, up.place_of(tick) + 4, "end", label(tick));
    }
    for (const double tick : across.ticks()) {
        svg += svg_line("rule", across.place_of(tick), up.start, across.place_of(tick), up.end) +
               svg_text(across.place_of(tick), up.start + 17, "middle", label(tick));
    }
    return svg;
}

} // namespace

std::string label_of(Activity activity) {
    constexpr std::array labels{"Kernels", "Copies", "Allocations", "Idle"};
    return labels.at(static_cast<std::size_t>(activity));
}

std::string timeline_chart(const Profile& profile) {
    constexpr std::array styles{"first", "second", "third", "plain"};
    constexpr double row_height = 44;
    const double call = profile.call_seconds.value_or(0);
    if (profile.timeline.empty() || call <= 0) {
        return "";
    }
    std::string svg;
    double top = 0;
    for (const auto& [activity, seconds] : profile.totals) {
        svg +=
            svg_text(0, top + 14, "start", label_of(activity)) +
            svg_text(100, top + 14, "end",
                     fmt::format("{}, {}", duration_text(seconds), percent_text(seconds / call))) +
            svg_bar("track", 0, top + 20, 100, 16, "");
        for (const TimelineStep& step : profile.timeline) {
            if (const double width = std::max(100 * step.seconds / call, 0.15);
                step.activity == activity) {
                svg += svg_bar(styles.at(static_cast<std::size_t>(activity)),
                               std::min(100 * step.start / call, 100 - width), top + 20, width, 16,
                               fmt::format("{}: {}", step.name.empty() ? "idle" : step.name,
                                           duration_text(step.seconds)));
            }
        }
        top += row_height;
    }
    svg += svg_text(0, top + 10, "start", "0") +
           svg_text(50, top + 10, "middle", duration_text(call / 2)) +
           svg_text(100, top + 10, "end", duration_text(call));
    return svg_frame("The timeline of one call", top + 16, svg);
}

std::string load_chart(std::span<const UnitLoad> units) {
    constexpr double row_height = 36;
    std::string svg;
    double top = 0;
    for (const auto& [name, share] : units) {
        const bool is_busiest = share == std::ranges::max(units, {}, &UnitLoad::share).share;
        svg += svg_text(0, top + 14, "start", name) +
               svg_text(100, top + 14, "end", percent_text(share)) +
               svg_bar("track", 0, top + 19, 100, 10, "") +
               svg_bar(is_busiest ? "second" : "plain", 0, top + 19, 100 * share, 10, name);
        top += row_height;
    }
    return units.empty() ? "" : svg_frame("How busy each part of the card is", top, svg);
}

std::string roofline_chart(const Roofline& roofline, const std::string& unit) {
    const double yardstick = roofline.yardstick_speed.value_or(roofline.speed);
    for (const double value : {roofline.bandwidth, roofline.arithmetic_speed, roofline.intensity,
                               roofline.speed, roofline.best_intensity, yardstick}) {
        if (!std::isfinite(value) || value < 1e-12 || value > 1e12) {
            return "";
        }
    }
    // The flat roof starts where the sloping one meets it.
    const double ridge = roofline.arithmetic_speed / roofline.bandwidth;
    const LogAxis up{std::min({roofline.speed, yardstick, roofline.arithmetic_speed}) / 3,
                     2 * std::max({roofline.speed, yardstick, roofline.arithmetic_speed}), 215, 26};
    const LogAxis across{std::min(up.least / roofline.bandwidth, roofline.intensity / 2),
                         3 * std::max(up.most / roofline.bandwidth, roofline.best_intensity), 15,
                         99};
    const auto line = [&](std::string_view style, double x1, double y1, double x2, double y2) {
        return svg_line(style, across.place_of(x1), up.place_of(y1), across.place_of(x2),
                        up.place_of(y2));
    };
    // All dots lie below the slope, so a label has room at its right unless the chart ends there.
    const auto dot = [&](std::string_view style, double intensity, double speed, const char* name,
                         bool is_upper) {
        const double x = across.place_of(intensity);
        const double y = up.place_of(speed);
        const std::string label = fmt::format("{}, {}", name, speed_text(speed));
        return svg_dot(style, x, y, 6) +
               (x < 65 ? svg_text(x + 3, y + (is_upper ? 0 : 12), "start", label)
                       : svg_text(std::min(x + 10, 99.0), y + (is_upper ? -12 : 22), "end", label));
    };
    std::string svg = roofline_grid(across, up) + svg_text(0, 14, "start", "Speed, in " + unit) +
                      svg_text(99, up.start + 36, "end", "Work for each byte of memory traffic") +
                      line("roof", up.least / roofline.bandwidth, up.least,
                           up.most / roofline.bandwidth, up.most) +
                      line("roof dashed", ridge, roofline.arithmetic_speed, across.most,
                           roofline.arithmetic_speed);
    const bool is_ahead = roofline.speed > yardstick;
    if (roofline.yardstick_speed) {
        svg += dot("first", roofline.best_intensity, yardstick, "yardstick", !is_ahead);
    }
    return svg_frame("The roofline", up.start + 44,
                     svg + dot("second", roofline.intensity, roofline.speed, "yours", is_ahead));
}

} // namespace espgrade
