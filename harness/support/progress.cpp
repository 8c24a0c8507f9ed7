#include "harness/support/progress.hpp"

#include "harness/support/files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cmath>
#include <mutex>

namespace espgrade {
namespace {

bool can_draw_bar() { return isatty(STDERR_FILENO) != 0 && environment_variable("TERM") != "dumb"; }

/// Takes the bar off, writes `lines`, and draws `new_bar`, or else the same bar again.
void redraw_bar(std::string_view lines, std::optional<std::string> new_bar) {
    static std::mutex mutex;
    static std::string bar;
    const std::scoped_lock lock(mutex);
    const std::string_view erase = bar.empty() ? "" : "\r\x1b[K";
    bar = std::move(new_bar).value_or(bar);
    std::fputs(fmt::format("{}{}{}", erase, lines, bar).c_str(), stderr);
}

} // namespace

ProgressBar::~ProgressBar() { redraw_bar("", ""); }

void ProgressBar::show(std::size_t done, std::size_t total) {
    constexpr std::size_t width = 20;
    if (done >= total) {
        return redraw_bar("", "");
    }
    const Seconds spent = Clock::now() - start_;
    const std::string text = progress_text(done, total, spent);
    if (can_draw_bar()) {
        const std::string filled(width * done / total, '#');
        return redraw_bar("", fmt::format("{} [{:<{}}] {}", label_, filled, width, text));
    }
    // The gaps grow with the time, so that even an hour's work takes few lines.
    constexpr Seconds least_gap{15};
    if (Clock::now() - last_line_ >= std::max(least_gap, spent / 2)) {
        last_line_ = Clock::now();
        log_(fmt::format("{}: {}", label_, text));
    }
}

std::string progress_text(std::size_t done, std::size_t total, Seconds spent) {
    if (done == 0) {
        return fmt::format("{} of {}", done, total);
    }
    const double left =
        spent.count() * static_cast<double>(total - done) / static_cast<double>(done);
    const bool is_short = left < 90;
    return fmt::format("{} of {}, about {:.0f} {} left", done, total,
                       std::ceil(is_short ? left : left / 60), is_short ? "s" : "min");
}

void write_above_progress(std::string_view line) {
    redraw_bar(fmt::format("{}\n", line), std::nullopt);
}

} // namespace espgrade
