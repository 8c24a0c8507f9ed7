#include "harness/judge/patterns.hpp"

#include "harness/judge/wrong_answer_facts.hpp"

#include <fmt/format.h>

#include <cmath>
#include <ranges>
#include <set>

namespace espgrade {
namespace {

struct WrongOutput {
    explicit WrongOutput(const WrongAnswer& wrong)
        : view(*wrong.problem, wrong.outputs, wrong.mismatch.buffer), mismatch(wrong.mismatch),
          initial(std::move(initial_outputs(*wrong.problem)[mismatch.buffer])),
          shape(view.buffer.shape), name(view.buffer.name),
          subject(fmt::format("in case {}, {}", wrong.problem->test_case.name,
                              output_name(view.buffer))) {
        const Outputs before = initial_outputs(*wrong.problem);
        for (std::size_t b = 0; b < before.size(); ++b) {
            const CaseBuffer& other = wrong.problem->test_case.buffers[b];
            if (other.is_output() && wrong.outputs[b] != before[b]) {
                written_output = output_name(other);
            }
        }
    }

    /// Numbers that may hold anything fit every pattern.
    template <class Test> [[nodiscard]] bool all(Test test) const {
        return std::ranges::all_of(std::views::iota(std::size_t{0}, view.size()),
                                   [&](std::size_t i) { return view.is_free(i) || test(i); });
    }
    template <class Test> [[nodiscard]] bool all_wrong(Test test) const {
        return all([&](std::size_t i) { return view.is_right(i) || test(i); });
    }
    [[nodiscard]] double before(std::size_t i) const {
        return value_at(initial, view.buffer.type, i);
    }
    [[nodiscard]] bool is_untouched(std::size_t i) const {
        return !shape.empty() && view.got(i) == before(i);
    }
    /// With room for a different way of rounding.
    [[nodiscard]] double leeway(std::size_t i) const {
        return 2 * view.tolerance(i) +
               (view.buffer.type.is_real() ? 1e-5 * std::abs(view.got(i)) : 0);
    }

    OutputView view;
    const Mismatch& mismatch;
    std::vector<std::byte> initial;
    const std::vector<std::size_t>& shape;
    const std::string& name;
    std::string subject;
    std::string written_output; ///< Any one that the call has changed.
};

using Pattern = std::optional<Note>(const WrongOutput&);

template <class... Values>
Note cause(const char* code, fmt::format_string<Values...> text, Values&&... values) {
    return {NoteKind::cause, code, fmt::format(text, std::forward<Values>(values)...)};
}

std::optional<Note> untouched(const WrongOutput& output) {
    if (!output.all([&](std::size_t i) { return output.is_untouched(i); })) {
        return std::nullopt;
    }
    if (!output.written_output.empty()) {
        return cause("output_unwritten",
                     "Likely one output is forgotten: {} is still as it was before the call, "
                     "though {} is written.",
                     output.subject, output.written_output);
    }
    return cause("nothing_written",
                 "Likely nothing ran, or the result was stored elsewhere: {} is still as it was "
                 "before the call.",
                 output.subject);
}

std::optional<Note> not_finite(const WrongOutput& output) {
    if (!output.all_wrong([&](std::size_t i) { return !std::isfinite(output.view.got(i)); })) {
        return std::nullopt;
    }
    return cause("not_finite",
                 "Likely there is a division by zero, the root of a negative number, or memory "
                 "that was never written: {} is NaN or infinite wherever it is wrong.",
                 output.subject);
}

std::optional<Note> added_to_rubbish(const WrongOutput& output) {
    const OutputView& view = output.view;
    const auto excess = [&](std::size_t i) {
        const double difference = view.got(i) - view.expected(i);
        const double wrap = std::ldexp(1, static_cast<int>(8 * view.buffer.type.bytes));
        return view.buffer.type.is_real() ? difference : std::remainder(difference, wrap);
    };
    // The sum may have been scaled afterwards, as a mean is, so any one amount counts. Each
    // addition to a large value loses some digits.
    std::size_t first = 0;
    while (view.is_free(first)) {
        ++first;
    }
    const double amount = excess(first);
    const auto has_that_excess = [&](std::size_t i) {
        return std::abs(excess(i) - amount) <= 10 * output.leeway(i) + 2 * view.tolerance(first);
    };
    const bool is_large = std::abs(amount) > 100 * output.leeway(first) && std::abs(amount) > 1;
    const bool is_the_rubbish = std::abs(amount / output.before(first) - 1) < 1e-3;
    if (view.buffer.role != BufferRole::output ||
        (!is_the_rubbish && (!is_large || view.size() == 1)) || !output.all(has_that_excess)) {
        return std::nullopt;
    }
    return cause("added_to_rubbish",
                 "Likely the result is added to what was there: {} is off by {:.6g} everywhere. "
                 "The buffer holds rubbish on entry, so store into it, or clear it first.",
                 output.subject, amount);
}

std::optional<Note> transposed(const WrongOutput& output) {
    if (output.shape.size() != 2 || output.view.buffer.type.lanes > 1) {
        return std::nullopt;
    }
    const std::size_t rows = output.shape[0];
    const std::size_t columns = output.shape[1];
    const auto lies_transposed = [&](std::size_t i) {
        return std::abs(output.view.got(i % columns * rows + i / columns) -
                        output.view.expected(i)) <= 2 * output.view.tolerance(i);
    };
    if (!output.all(lies_transposed)) {
        return std::nullopt;
    }
    return cause(
        "transposed",
        "Likely rows and columns are swapped: {} is the right answer, transposed. Row r and "
        "column c belong in {}[r*{} + c].",
        output.subject, output.name, columns);
}

std::optional<Note> constant_factor(const WrongOutput& output) {
    const OutputView& view = output.view;
    const std::size_t clearest =
        std::ranges::max(std::views::iota(std::size_t{0}, view.size()), {},
                         [&](std::size_t i) { return std::abs(view.expected(i)); });
    const double factor = view.got(clearest) / view.expected(clearest);
    // One number is always some multiple of another, so there only a simple factor says anything.
    const auto is_simple = [&](double ratio) {
        const double square = ratio * ratio;
        return std::abs(square - std::round(square)) < 1e-3 && square > 0.5 && square < 1100;
    };
    const auto fits = [&](std::size_t i) {
        return std::abs(view.got(i) - factor * view.expected(i)) <=
               2 * std::abs(factor) * view.tolerance(i) + 2 * output.leeway(i) +
                   1e-9 * std::abs(view.got(i));
    };
    if (!std::isnormal(factor) || std::abs(factor - 1) < 0.002 || !output.all(fits) ||
        (view.size() < 3 && !is_simple(factor) && !is_simple(1 / factor))) {
        return std::nullopt;
    }
    return cause("constant_factor",
                 "Likely a factor is missing, or there is one too many: {} is the right answer "
                 "times {:.4g}.",
                 output.subject, factor);
}

std::optional<Note> only_the_rim(const WrongOutput& output) {
    const std::vector<std::size_t>& shape = output.shape;
    // Where elements may hold anything, the part that counts has a rim of its own.
    const auto is_free = [&](std::size_t i) { return output.view.is_free(i); };
    if (shape.empty() || std::ranges::min(shape) < 5 ||
        std::ranges::any_of(std::views::iota(std::size_t{0}, output.view.size()), is_free)) {
        return std::nullopt;
    }
    // A filter's rim is as wide as its radius. A few wrong elements may lie that near it by chance.
    constexpr std::size_t widest = 16;
    const bool are_many =
        2 * output.mismatch.wrong_elements >= output.view.size() / std::ranges::max(shape);
    const std::size_t width =
        are_many ? std::clamp<std::size_t>(std::ranges::min(shape) / 8, 1, widest) : 1;
    const auto is_on_rim = [&](std::size_t i) {
        const std::vector<std::size_t> place = output.view.buffer.place_of(i);
        return !std::ranges::equal(place, shape, [&](std::size_t at, std::size_t extent) {
            return at >= width && at + width < extent;
        });
    };
    if (!output.all_wrong(is_on_rim)) {
        return std::nullopt;
    }
    return cause(
        "rim_wrong",
        "Likely the edges are mishandled: {} is wrong only on its rim, and right everywhere "
        "inside.",
        output.subject);
}

/// The wrong elements all lie beyond a right box that starts at the first element.
std::optional<Note> only_the_tail(const WrongOutput& output) {
    const CaseBuffer& buffer = output.view.buffer;
    std::vector<std::size_t> right_extent;
    for (std::size_t axis = 0; axis < output.shape.size(); ++axis) {
        std::vector<std::size_t> place(output.shape.size());
        while (place[axis] < output.shape[axis] && output.view.is_right(buffer.index_of(place))) {
            ++place[axis];
        }
        right_extent.push_back(place[axis]);
    }
    std::size_t beyond = 0;
    const bool is_right_inside = output.all([&](std::size_t i) {
        const bool is_inside = std::ranges::equal(buffer.place_of(i), right_extent, std::less{});
        beyond += is_inside ? 0 : 1;
        return !is_inside || output.view.is_right(i);
    });
    if (!is_right_inside || beyond == output.view.size() ||
        10 * output.mismatch.wrong_elements < 9 * beyond) {
        return std::nullopt;
    }
    const bool is_untouched =
        output.all_wrong([&](std::size_t i) { return output.is_untouched(i); });
    const std::string facts =
        fmt::format("{} is right in the first {} of its {} elements, and {} beyond", output.subject,
                    fmt::join(right_extent, " × "), fmt::join(output.shape, " × "),
                    is_untouched ? "untouched" : "wrong");
    // Rounding down to whole blocks keeps more than half of each axis.
    if (std::ranges::equal(right_extent, output.shape, [](std::size_t right, std::size_t extent) {
            return 2 * right > extent;
        })) {
        return cause("tail_wrong",
                     "Likely the last elements are mishandled: {}. Is a count of blocks or "
                     "steps rounded down, or is a bound too small?",
                     facts);
    }
    if (!is_untouched) {
        return std::nullopt;
    }
    return cause("elements_unwritten",
                 "Likely there are too few blocks, threads or steps to reach every element: {}.",
                 facts);
}

std::optional<Note> partly_untouched(const WrongOutput& output) {
    if (!output.all_wrong([&](std::size_t i) { return output.is_untouched(i); })) {
        return std::nullopt;
    }
    return cause("elements_unwritten",
                 "Likely some elements are never written: {} is still as it was before the call "
                 "wherever it is wrong.",
                 output.subject);
}

/// The one pattern that needs no expected values, for an answer that the task's checker rejects.
std::optional<Note> all_untouched(const WrongAnswer& wrong) {
    const Outputs before = initial_outputs(*wrong.problem);
    Words names;
    for (std::size_t b = 0; b < before.size(); ++b) {
        if (const CaseBuffer& buffer = wrong.problem->test_case.buffers[b];
            buffer.is_output() && !buffer.is_return_value()) {
            if (wrong.outputs[b] != before[b]) {
                return std::nullopt;
            }
            names.push_back(buffer.name);
        }
    }
    if (names.empty()) {
        return std::nullopt;
    }
    return cause("nothing_written",
                 "Likely nothing ran, or the result was stored elsewhere: in case {}, the call has "
                 "not changed {}.",
                 wrong.problem->test_case.name, join(names, " or "));
}

/// At every size, also a round one, only the first or only the last index along one axis is wrong.
std::optional<Note> off_by_one(std::span<const WrongAnswer> failures) {
    constexpr std::size_t least_extent = 4;
    const std::size_t b = failures.back().mismatch.buffer;
    const CaseBuffer& buffer = failures.back().problem->test_case.buffers[b];
    for (std::size_t side = 0; side < 2 * buffer.shape.size(); ++side) {
        const std::size_t axis = side / 2;
        const bool is_last = side % 2 == 0;
        std::set<std::size_t> extents;
        const bool fits = std::ranges::all_of(failures, [&](const WrongAnswer& wrong) {
            const Mismatch& mismatch = wrong.mismatch;
            const std::size_t extent = wrong.problem->test_case.buffers[b].shape[axis];
            extents.insert(extent);
            return extent < least_extent ||
                   (mismatch.buffer == b &&
                    (is_last ? mismatch.first[axis] + 1 == extent : mismatch.last[axis] == 0));
        });
        if (fits && extents.size() > 2 &&
            std::ranges::any_of(extents, [](std::size_t extent) { return extent % 32 == 0; })) {
            return cause(
                "off_by_one",
                "Likely a bound is off by one: at every size, only the {} {} of {} is wrong.",
                is_last ? "last" : "first", axis_noun(buffer, axis), buffer.name);
        }
    }
    return std::nullopt;
}

} // namespace

std::optional<Note> pattern_of(const WrongAnswer& wrong) {
    if (!wrong.mismatch.objection.empty()) {
        return all_untouched(wrong);
    }
    const WrongOutput output(wrong);
    for (Pattern* pattern : {untouched, not_finite, added_to_rubbish, transposed, constant_factor,
                             only_the_tail, only_the_rim, partly_untouched}) {
        if (std::optional<Note> note = pattern(output)) {
            return note;
        }
    }
    return std::nullopt;
}

std::optional<Note> pattern_of(std::span<const WrongAnswer> failures, bool depends_on_remainder) {
    const auto is_by_checker = [](const WrongAnswer& wrong) {
        return !wrong.mismatch.objection.empty();
    };
    if (std::optional<Note> note =
            std::ranges::any_of(failures, is_by_checker) ? std::nullopt : off_by_one(failures)) {
        return note;
    }
    // A pattern in a few elements may be chance, so the largest outputs are asked first.
    constexpr std::size_t telling_elements = 16;
    const auto elements_of = [](const WrongAnswer* wrong) {
        return wrong->problem->test_case.buffers[wrong->mismatch.buffer].elements();
    };
    std::vector<const WrongAnswer*> largest_first;
    std::ranges::transform(failures, std::back_inserter(largest_first),
                           [](const WrongAnswer& wrong) { return &wrong; });
    std::ranges::reverse(largest_first);
    // An output that is only a few elements wide is all rim, however long it is.
    const auto is_wide = [](const WrongAnswer* wrong) {
        const std::vector<std::size_t>& shape =
            wrong->problem->test_case.buffers[wrong->mismatch.buffer].shape;
        return std::ranges::all_of(
            shape, [](std::size_t extent) { return extent >= 2 * telling_elements; });
    };
    std::ranges::stable_sort(largest_first, std::greater{}, [&](const WrongAnswer* wrong) {
        return std::pair(is_wide(wrong), elements_of(wrong));
    });
    constexpr std::size_t most_asked = 6;
    std::vector<Note> notes;
    for (const WrongAnswer* wrong : largest_first | std::views::take(most_asked)) {
        if (notes.empty() || elements_of(wrong) >= telling_elements) {
            notes.push_back(pattern_of(*wrong).value_or(Note{}));
        }
    }
    for (const Note& note : notes) {
        // A pattern in only one of several cases may be chance too.
        const bool is_shared =
            notes.size() <= 2 || std::ranges::count(notes, note.code, &Note::code) > 1;
        if (!note.code.empty() && is_shared &&
            !(depends_on_remainder && note.code == "rim_wrong")) {
            return note;
        }
    }
    return std::nullopt;
}

} // namespace espgrade
