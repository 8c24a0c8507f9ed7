#include "harness/profile/timeline.hpp"

#include "harness/compile/compiled_kernels.hpp"
#include "harness/support/text.hpp"

#include <ranges>
#include <set>
#include <sstream>

namespace espgrade {
namespace {

std::optional<Activity> activity_of_function(std::string_view function) {
    if (function.starts_with("cudaMemcpy")) {
        return Activity::copy;
    }
    if (function.starts_with("cudaMalloc") || function.starts_with("cudaFree") ||
        function.starts_with("cudaHost")) {
        return Activity::allocation;
    }
    return std::nullopt;
}

/// What the lines of the file say, before it is summed up.
struct TracedSteps {
    std::vector<TimelineStep> steps;
    std::map<std::string, std::string> kernel_names;       ///< By their symbols.
    std::map<Activity, std::vector<HostCalls>> host_calls; ///< One for each call, in order.
    std::multimap<double, double> copy_seconds;            ///< On the card, by their start.
};

void add_kernel(TimelineStep step, std::istream& details, TracedSteps& traced, Timeline& timeline) {
    constexpr std::size_t most_kernels = 200;
    const std::string symbol = std::exchange(step.name, "another kernel");
    if (traced.kernel_names.size() < most_kernels && !traced.kernel_names.contains(symbol)) {
        traced.kernel_names[symbol] = plain_name(symbol);
    }
    if (const auto name = traced.kernel_names.find(symbol); name != traced.kernel_names.end()) {
        LaunchShape shape;
        details >> shape.blocks[0] >> shape.blocks[1] >> shape.blocks[2] >> shape.threads[0] >>
            shape.threads[1] >> shape.threads[2] >> shape.shared_bytes;
        timeline.launches[symbol].push_back({step.seconds, shape});
        step.name = name->second;
    }
    step.activity = Activity::kernel;
    traced.steps.push_back(std::move(step));
}

/// `details` is what follows the step's name on its line.
void add_traced_step(const std::string& kind, TimelineStep step, std::istream& details,
                     TracedSteps& traced, Timeline& timeline) {
    constexpr std::size_t longest_name = 40;
    if (kind == "kernel") {
        return add_kernel(std::move(step), details, traced, timeline);
    }
    std::uint64_t number = 0;
    details >> number;
    const std::string name = step.name.substr(0, longest_name);
    if (kind == "copy" && name == "fill") {
        // The driver fills memory with a kernel of its own.
        traced.steps.push_back({Activity::kernel, "cudaMemset", step.start, step.seconds});
    } else if (kind == "copy") {
        timeline.copies += 1;
        timeline.copied_bytes += static_cast<double>(number);
        traced.copy_seconds.emplace(step.start, step.seconds);
        traced.steps.push_back(
            {Activity::copy, "copy " + replace_all(name, "_", " the "), step.start, step.seconds});
    } else if (const std::optional<Activity> activity = activity_of_function(name)) {
        traced.host_calls[*activity].push_back({name, number, 1, step.seconds});
        traced.steps.push_back({*activity, name, step.start, step.seconds});
    } else {
        timeline.launched_at.try_emplace(step.name, number);
    }
}

/// A function that copies may wait for a kernel first, or return before the copy has begun. So the
/// copies on the card say better what each call costs, if there is one for each.
void use_times_on_card(const std::multimap<double, double>& copy_seconds,
                       std::vector<HostCalls>& calls) {
    if (copy_seconds.size() == calls.size()) {
        for (auto call = calls.begin(); const auto& [start, seconds] : copy_seconds) {
            (call++)->seconds = seconds;
        }
    }
}

std::vector<HostCalls> summed_by_place(const std::vector<HostCalls>& calls) {
    std::map<std::uint64_t, HostCalls> places;
    for (const HostCalls& call : calls) {
        HostCalls& sum =
            places.try_emplace(call.code_offset, HostCalls{call.function, call.code_offset})
                .first->second;
        sum.count += 1;
        sum.seconds += call.seconds;
    }
    std::vector<HostCalls> sums =
        mapped<HostCalls>(places, [](const auto& place) { return place.second; });
    std::ranges::stable_sort(sums, std::greater{}, &HostCalls::seconds);
    return sums;
}

/// Cuts the call into pieces that do not overlap. A copy or an allocation often only waits for a
/// kernel, so each moment goes to the first Activity that is under way.
std::vector<TimelineStep> steps_in_turn(const std::vector<TimelineStep>& steps, double seconds) {
    std::multimap<double, const TimelineStep*> edges{{seconds, nullptr}};
    for (const TimelineStep& step : steps) {
        edges.emplace(step.start, &step);
        edges.emplace(step.start + step.seconds, &step);
    }
    std::set<std::pair<Activity, const TimelineStep*>> under_way;
    std::vector<TimelineStep> pieces;
    double last_edge = 0;
    for (const auto& [time, step] : edges) {
        if (time > last_edge) {
            TimelineStep& piece = pieces.emplace_back(
                under_way.empty() ? TimelineStep() : *under_way.begin()->second);
            piece.start = last_edge;
            piece.seconds = time - last_edge;
            last_edge = time;
        }
        if (step != nullptr && under_way.erase({step->activity, step}) == 0) {
            under_way.emplace(step->activity, step);
        }
    }
    return pieces;
}

std::vector<TimelineStep> joined_for_drawing(const std::vector<TimelineStep>& pieces,
                                             double seconds) {
    constexpr std::size_t most_steps = 1000;
    const double least_gap = seconds / most_steps * (pieces.size() > most_steps ? 5 : 0.01);
    std::vector<TimelineStep> steps;
    std::map<Activity, std::size_t> latest;
    for (const TimelineStep& piece : pieces) {
        TimelineStep* before =
            latest.contains(piece.activity) ? &steps[latest[piece.activity]] : nullptr;
        if (before != nullptr && piece.start - (before->start + before->seconds) < least_gap &&
            (before->name == piece.name || pieces.size() > most_steps)) {
            before->seconds = piece.start + piece.seconds - before->start;
            before->name = before->name == piece.name ? piece.name : "several";
        } else {
            latest[piece.activity] = steps.size();
            steps.push_back(piece);
        }
    }
    return steps;
}

} // namespace

std::optional<Timeline> read_timeline(std::string_view text) {
    constexpr std::size_t most_lines = 250'000;
    Timeline timeline;
    TracedSteps traced;
    for (const std::vector<std::string_view> lines = split(text, '\n');
         const std::string_view line : lines | std::views::take(most_lines)) {
        std::istringstream words{std::string(line)};
        std::string kind;
        std::int64_t start_nanoseconds = 0;
        std::int64_t end_nanoseconds = 0;
        words >> kind >> start_nanoseconds >> end_nanoseconds;
        const double end = 1e-9 * static_cast<double>(end_nanoseconds);
        if (kind == "call" && timeline.seconds <= 0) {
            timeline.seconds = end;
        } else if (std::string name; words >> name && timeline.seconds > 0 && end > 0 &&
                                     end_nanoseconds > start_nanoseconds) {
            // The card's clock and the host's differ by a little, so a step may stick out.
            const double seconds =
                std::min(end - 1e-9 * static_cast<double>(start_nanoseconds), timeline.seconds);
            const double start = std::clamp(end - seconds, 0.0, timeline.seconds - seconds);
            add_traced_step(kind, {Activity::idle, name, start, seconds}, words, traced, timeline);
        }
    }
    if (timeline.seconds <= 0) {
        return std::nullopt;
    }
    for (auto& [activity, calls] : traced.host_calls) {
        if (activity == Activity::copy) {
            use_times_on_card(traced.copy_seconds, calls);
        }
        timeline.host_calls[activity] = summed_by_place(calls);
    }
    const std::vector<TimelineStep> pieces = steps_in_turn(traced.steps, timeline.seconds);
    for (const TimelineStep& piece : pieces) {
        timeline.totals[piece.activity] += piece.seconds;
    }
    timeline.steps = joined_for_drawing(pieces, timeline.seconds);
    return timeline;
}

double seconds_in(const std::vector<TracedLaunch>& launches) {
    double seconds = 0;
    for (const TracedLaunch& launch : launches) {
        seconds += launch.seconds;
    }
    return seconds;
}

std::vector<std::string> Timeline::costliest_kernels() const {
    std::multimap<double, std::string, std::greater<>> by_cost;
    for (const auto& [symbol, own] : launches) {
        by_cost.emplace(seconds_in(own), symbol);
    }
    return mapped(by_cost, [](const auto& kernel) { return kernel.second; });
}

} // namespace espgrade
