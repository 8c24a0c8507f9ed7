#include "harness/profile/timeline.hpp"

#include "harness/compile/compiled_kernels.hpp"
#include "harness/support/text.hpp"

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

void add_host_call(Activity activity, const HostCalls& call, Timeline& timeline) {
    constexpr std::size_t most_places = 100;
    std::vector<HostCalls>& calls = timeline.host_calls[activity];
    const auto same = std::ranges::find(calls, call.code_offset, &HostCalls::code_offset);
    if (same != calls.end()) {
        same->count += 1;
        same->seconds += call.seconds;
    } else if (calls.size() < most_places) {
        calls.push_back(call);
    }
}

/// `details` is what follows the step's name on its line.
void add_traced_step(const std::string& kind, TimelineStep step, std::istream& details,
                     Timeline& timeline) {
    if (kind == "kernel") {
        LaunchShape shape;
        details >> shape.blocks[0] >> shape.blocks[1] >> shape.blocks[2] >> shape.threads[0] >>
            shape.threads[1] >> shape.threads[2] >> shape.shared_bytes;
        timeline.launches[step.name].push_back({step.seconds, shape});
        timeline.steps.push_back(
            {Activity::kernel, plain_name(step.name), step.start, step.seconds});
        return;
    }
    std::uint64_t number = 0;
    details >> number;
    if (kind == "copy") {
        timeline.copies += 1;
        timeline.copied_bytes += static_cast<double>(number);
        timeline.steps.push_back(
            {Activity::copy,
             step.name == "fill" ? "fill" : "copy " + replace_all(step.name, "_", " the "),
             step.start, step.seconds});
    } else if (const std::optional<Activity> activity = activity_of_function(step.name)) {
        add_host_call(*activity, {step.name, number, 1, step.seconds}, timeline);
        step.activity = *activity;
        timeline.steps.push_back(std::move(step));
    } else {
        timeline.launched_at.try_emplace(step.name, number);
    }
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
    Timeline timeline;
    for (const std::string_view line : split(text, '\n')) {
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
            add_traced_step(kind, {Activity::idle, name, start, seconds}, words, timeline);
        }
    }
    if (timeline.seconds <= 0) {
        return std::nullopt;
    }
    for (auto& [activity, calls] : timeline.host_calls) {
        std::ranges::stable_sort(calls, std::greater{}, &HostCalls::seconds);
    }
    const std::vector<TimelineStep> pieces = steps_in_turn(timeline.steps, timeline.seconds);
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

} // namespace espgrade
