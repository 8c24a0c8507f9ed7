#include "harness/judge/wrong_answer_facts.hpp"

#include <fmt/format.h>

namespace espgrade {
namespace {

std::string range_text(std::size_t first, std::size_t last) {
    return first == last ? std::to_string(first) : fmt::format("{}–{}", first, last);
}

std::string box_text(const Mismatch& mismatch) {
    const auto along = [&](std::size_t axis) {
        return range_text(mismatch.first[axis], mismatch.last[axis]);
    };
    switch (mismatch.first.size()) {
    case 1:
        return "index " + along(0);
    case 2:
        return fmt::format("row {}, column {}", along(0), along(1));
    case 3:
        return fmt::format("x {}, y {}, z {}", along(2), along(1), along(0));
    default:
        return fmt::format("[{}][{}][{}][{}]", along(0), along(1), along(2), along(3));
    }
}

std::string element_text(const CaseBuffer& buffer, std::size_t index) {
    const std::vector<std::size_t> place = buffer.place_of(index);
    const std::string lane =
        buffer.type.lanes > 1 ? fmt::format(".{}", "xyzw"[index % buffer.type.lanes]) : "";
    const std::string lane_of = lane.empty() ? "" : lane + ' ';
    switch (place.size()) {
    case 0:
        return buffer.name + lane;
    case 2:
        return fmt::format("{}in row {}, column {}", lane_of, place[0], place[1]);
    case 3:
        return fmt::format("{}({}, {}, {})", lane_of, place[2], place[1], place[0]);
    default:
        return fmt::format("{}[{}]{}", buffer.name, fmt::join(place, "]["), lane);
    }
}

std::string values_text(const OutputView& output, std::size_t i) {
    const ElementType& type = output.buffer.type;
    const double allowed = output.tolerance(i);
    if (!type.is_real() && allowed > 0) {
        return fmt::format("got {:.0f}, expected {:.0f} to {:.0f}", output.got(i),
                           output.expected(i) - allowed, output.expected(i) + allowed);
    }
    // Where nothing is allowed, the last digit may be the wrong one.
    const int digits = !type.is_real() || type.bytes == sizeof(double) ? 17
                       : type.bytes == 2                               ? 5
                       : allowed > 1e-6 * std::abs(output.expected(i)) ? 7
                                                                       : 9;
    return fmt::format("got {:.{}g}, expected {:.{}g}{}", output.got(i), digits, output.expected(i),
                       digits,
                       allowed > 0 ? fmt::format(", allowed ± {:.2g}", allowed) : " exactly");
}

} // namespace

std::string output_name(const CaseBuffer& buffer) {
    return buffer.is_return_value() ? "the returned value" : buffer.name;
}

std::string axis_noun(const CaseBuffer& buffer, std::size_t axis) {
    switch (buffer.shape.size()) {
    case 1:
        return "element";
    case 2:
        return axis == 0 ? "row" : "column";
    case 3:
        return fmt::format("slice along {}", "zyx"[axis]);
    default:
        return fmt::format("slice along dimension {}", axis + 1);
    }
}

void add_facts(const WrongAnswer& wrong, Feedback& feedback) {
    const Case& test_case = wrong.problem->test_case;
    const Mismatch& mismatch = wrong.mismatch;
    const OutputView output(*wrong.problem, wrong.outputs, mismatch.buffer);
    const CaseBuffer& buffer = output.buffer;
    const std::string start = fmt::format("Case {} ({})", test_case.name, test_case.description);
    if (!mismatch.objection.empty()) {
        return feedback.add(NoteKind::fault, "checker",
                            fmt::format("{}: {}", start, mismatch.objection));
    }
    if (buffer.is_return_value()) {
        feedback.add(NoteKind::fault, "wrong_value",
                     fmt::format("{}: the returned value is wrong: {}.", start,
                                 values_text(output, mismatch.worst_index)));
        return;
    }
    feedback.add(NoteKind::fault, "wrong_points",
                 fmt::format("{}: in {}, {} of {} wrong, at {}.", start, buffer.name,
                             mismatch.wrong_elements,
                             counted(output.size(), buffer.type.lanes > 1      ? "number"
                                                    : buffer.shape.size() == 3 ? "point"
                                                                               : "element"),
                             box_text(mismatch)));
    feedback.add(NoteKind::fault, "worst_point",
                 fmt::format("The worst is {}: {}.", element_text(buffer, mismatch.worst_index),
                             values_text(output, mismatch.worst_index)));
}

} // namespace espgrade
