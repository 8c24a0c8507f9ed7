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
    default:
        return fmt::format("x {}, y {}, z {}", along(2), along(1), along(0));
    }
}

std::string element_text(const CaseBuffer& buffer, std::size_t index) {
    const std::vector<std::size_t> place = buffer.place_of(index);
    switch (place.size()) {
    case 1:
        return fmt::format("{}[{}]", buffer.name, index);
    case 2:
        return fmt::format("in row {}, column {}", place[0], place[1]);
    default:
        return fmt::format("({}, {}, {})", place[2], place[1], place[0]);
    }
}

std::string values_text(const OutputView& output, std::size_t i) {
    const ElementType& type = output.buffer.type;
    const double allowed = output.tolerance(i);
    // Where nothing is allowed, the last digit may be the wrong one.
    const int digits = type.kind != ElementKind::real || type.bytes == sizeof(double) ? 17
                       : allowed > 1e-6 * std::abs(output.expected(i))                ? 7
                                                                                      : 9;
    return fmt::format("got {:.{}g}, expected {:.{}g}{}", output.got(i), digits, output.expected(i),
                       digits,
                       allowed > 0 ? fmt::format(", allowed ± {:.2g}", allowed) : " exactly");
}

} // namespace

std::string output_name(const CaseBuffer& buffer) {
    return buffer.role == BufferRole::returned ? "the returned value" : buffer.name;
}

std::string axis_noun(const CaseBuffer& buffer, std::size_t axis) {
    switch (buffer.shape.size()) {
    case 1:
        return "element";
    case 2:
        return axis == 0 ? "row" : "column";
    default:
        return fmt::format("slice along {}", "zyx"[axis]);
    }
}

void add_facts(const WrongAnswer& wrong, Feedback& feedback) {
    const Case& test_case = wrong.problem->test_case;
    const Mismatch& mismatch = wrong.mismatch;
    const OutputView output(*wrong.problem, wrong.outputs, mismatch.buffer);
    const CaseBuffer& buffer = output.buffer;
    const std::string start = fmt::format("Case {} ({})", test_case.name, test_case.description);
    if (buffer.role == BufferRole::returned) {
        feedback.add(
            NoteKind::fault, "wrong_value",
            fmt::format("{}: the returned value is wrong: {}.", start, values_text(output, 0)));
        return;
    }
    feedback.add(NoteKind::fault, "wrong_points",
                 fmt::format("{}: in {}, {} of {} wrong, at {}.", start, buffer.name,
                             mismatch.wrong_elements,
                             counted(output.size(), buffer.shape.size() == 3 ? "point" : "element"),
                             box_text(mismatch)));
    feedback.add(NoteKind::fault, "worst_point",
                 fmt::format("The worst is {}: {}.", element_text(buffer, mismatch.worst_index),
                             values_text(output, mismatch.worst_index)));
}

std::size_t slice_side(const WrongAnswer& wrong) {
    constexpr std::size_t widest = 65;
    const std::vector<std::size_t>& shape =
        wrong.problem->test_case.buffers[wrong.mismatch.buffer].shape;
    return shape.size() < 2 ? 0 : std::min({shape.back(), shape[shape.size() - 2], widest});
}

Slice worst_slice(const WrongAnswer& wrong) {
    const OutputView output(*wrong.problem, wrong.outputs, wrong.mismatch.buffer);
    const std::vector<std::size_t>& shape = output.buffer.shape;
    const std::size_t side = slice_side(wrong);
    const std::size_t across = shape.size() - 1;
    const std::size_t down = across - 1;
    std::vector<std::size_t> corner = output.buffer.place_of(wrong.mismatch.worst_index);
    for (const std::size_t axis : {down, across}) {
        corner[axis] =
            std::min(corner[axis] - std::min(corner[axis], side / 2), shape[axis] - side);
    }
    const std::string columns = fmt::format("{}–{}", corner[across], corner[across] + side - 1);
    const std::string rows = fmt::format("{}–{}", corner[down], corner[down] + side - 1);
    const std::string& name = wrong.problem->test_case.name;
    Slice slice{shape.size() == 2 ? fmt::format("Case {}, {}: columns {} across, rows {} down",
                                                name, output.buffer.name, columns, rows)
                                  : fmt::format("Case {}, slice z = {}: x {} across, y {} down",
                                                name, corner[0], columns, rows),
                static_cast<int>(side)};
    for (std::size_t cell = 0; cell < side * side; ++cell) {
        const std::size_t i =
            output.buffer.index_of(corner) + cell / side * shape[across] + cell % side;
        slice.expected.push_back(static_cast<float>(output.expected(i)));
        slice.got.push_back(static_cast<float>(output.got(i)));
        slice.error.push_back(static_cast<float>(output.error_ratio(i)));
    }
    return slice;
}

} // namespace espgrade
