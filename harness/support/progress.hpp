// Shows how far long work has got: as one bar on a terminal, and as a line now and then in a log.
#pragma once

#include "harness/support/clock.hpp"

#include <functional>
#include <string>

namespace espgrade {

class ProgressBar {
public:
    /// `log` gets the lines if stderr is no terminal.
    ProgressBar(std::string label, std::function<void(std::string_view)> log)
        : label_(std::move(label)), log_(std::move(log)) {}
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    /// Takes the bar off the terminal.
    ~ProgressBar();

    /// The bar goes away when all is done.
    void show(std::size_t done, std::size_t total);

private:
    std::string label_;
    std::function<void(std::string_view)> log_;
    Clock::time_point start_ = Clock::now();
    Clock::time_point last_line_ = start_;
};

/// "12 of 100, about 2 min left". The time is left out until there is something to go by.
std::string progress_text(std::size_t done, std::size_t total, Seconds spent);

/// Writes a line to stderr, above the bar if one is shown. Any thread may call.
void write_above_progress(std::string_view line);

} // namespace espgrade
