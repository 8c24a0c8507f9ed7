#include "harness/judge/case_comparison.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <numeric>
#include <set>

namespace espgrade {
namespace {

/// The values that one size has in the right cases, and in the wrong ones.
struct SizeValues {
    std::string name;
    std::set<long> right{};
    std::set<long> wrong{};
};

/// "31, 33, 63 and 5 more"
std::string some_of(const std::set<long>& values) {
    constexpr std::size_t most_listed = 4;
    std::vector<long> listed(values.begin(), values.end());
    const std::size_t named = values.size() > most_listed ? most_listed - 1 : values.size() - 1;
    const std::string last = values.size() > most_listed
                                 ? fmt::format("{} more", values.size() - named)
                                 : std::to_string(listed.back());
    listed.resize(named);
    return listed.empty() ? last : fmt::format("{} and {}", fmt::join(listed, ", "), last);
}

std::set<long> with_remainder(const std::set<long>& values, long divisor, long remainder) {
    std::set<long> chosen;
    std::ranges::copy_if(values, std::inserter(chosen, chosen.end()),
                         [&](long value) { return value % divisor == remainder; });
    return chosen;
}

long common_divisor(const std::set<long>& values, long offset = 0) {
    return std::accumulate(values.begin(), values.end(), 0L, [&](long divisor, long value) {
        return std::gcd(divisor, value - offset);
    });
}

std::optional<SizeRule> right_up_to(const SizeValues& size) {
    if (*size.right.rbegin() >= *size.wrong.begin()) {
        return std::nullopt;
    }
    return SizeRule{
        fmt::format("The answer is right whenever {} is at most {}, and wrong from {} on.",
                    size.name, *size.right.rbegin(), *size.wrong.begin()),
        "Likely the code cannot handle more than a fixed size: look at a fixed array, a fixed "
        "count of threads, or a loop that does not go on to its second round."};
}

std::optional<SizeRule> wrong_only_when_small(const SizeValues& size) {
    if (*size.wrong.rbegin() >= *size.right.begin()) {
        return std::nullopt;
    }
    return SizeRule{fmt::format("The answer is right whenever {} is at least {}, and wrong for {}.",
                                size.name, *size.right.begin(), some_of(size.wrong)),
                    "Likely the code assumes a minimum size, such as one whole block or tile."};
}

std::optional<SizeRule> right_on_multiples(const SizeValues& size) {
    constexpr long largest_block = 1024;
    long block = 2;
    while (block <= largest_block && !with_remainder(size.wrong, block, 0).empty()) {
        block *= 2;
    }
    const std::set<long> multiples = with_remainder(size.right, block, 0);
    // Some other sizes may be right by luck, but most have to be wrong.
    if (block > largest_block || multiples.size() < 2 ||
        2 * (size.right.size() - multiples.size()) > size.wrong.size()) {
        return std::nullopt;
    }
    const long divisor = std::gcd(common_divisor(multiples), largest_block);
    return SizeRule{
        fmt::format("The answer is right whenever {} is {}, and wrong for {}.", size.name,
                    divisor == 2 ? "even" : fmt::format("a multiple of {}", divisor),
                    some_of(size.wrong)),
        divisor == 2 ? "Likely odd and even sizes are not both handled: an element without a "
                       "partner, or a result that is left in the other of two buffers."
                     : "Likely the last, partial block or tile is mishandled. Is a "
                       "count rounded down, or does a tile take in values past the end?",
        true};
}

std::optional<SizeRule> wrong_on_one_remainder(const SizeValues& size) {
    const std::array<std::pair<long, const char*>, 3> places{
        {{0, "a multiple"}, {1, "1 more than a multiple"}, {-1, "1 less than a multiple"}}};
    for (const auto& [offset, words] : places) {
        const long divisor = common_divisor(size.wrong, offset);
        // Two sizes often share some divisor by chance, but seldom a power of two alone.
        const bool may_be_chance =
            size.wrong.size() < 3 && !std::has_single_bit(static_cast<unsigned long>(divisor));
        // The least size is often a case of its own.
        if (divisor > 1 && !may_be_chance &&
            std::ranges::all_of(with_remainder(size.right, divisor, (divisor + offset) % divisor),
                                [&](long value) { return value < divisor; })) {
            return SizeRule{
                fmt::format("The answer is wrong only where {} is {} of {}: for {}.", size.name,
                            words, divisor, some_of(size.wrong)),
                "Likely a count of blocks or tiles is off by one there, or only those sizes take a "
                "faulty path.",
                true};
        }
    }
    return std::nullopt;
}

/// An amount that a launch may have to cover, such as a size or a buffer's elements.
struct Amount {
    std::string name;
    std::function<double(const Case&)> in;
};

std::vector<Amount> amounts_of(const Task& task) {
    std::vector<Amount> amounts;
    for (std::size_t i = 0; i < task.parameters.size(); ++i) {
        if (task.is_size(i)) {
            amounts.push_back(
                {task.parameters[i].name, [i](const Case& one) { return one.numbers[i]; }});
        }
    }
    for (std::size_t b = 0; b < task.buffers.size(); ++b) {
        if (const Words& shape = task.buffers[b].shape; shape.size() > 1) {
            const std::size_t last_two = shape.size() - 2;
            amounts.push_back({join(shape, " × "), [b](const Case& one) {
                                   return static_cast<double>(one.buffers[b].elements());
                               }});
            amounts.push_back({shape[last_two] + " × " + shape.back(), [=](const Case& one) {
                                   return static_cast<double>(one.buffers[b].shape[last_two] *
                                                              one.buffers[b].shape.back());
                               }});
        }
    }
    return amounts;
}

/// Returns a wrong case with a remainder, if the blocks along `axis` are always `amount` / `each`
/// rounded down. Some such cases may be right, as the lost elements may have needed no work.
const CaseFacts* case_with_lost_remainder(std::span<const CaseFacts> cases, const Amount& amount,
                                          std::size_t axis, double each) {
    const CaseFacts* shown = nullptr;
    std::set<double> counts;
    int wrong_less_right = 0;
    for (const CaseFacts& facts : cases) {
        const double blocks = facts.largest_launch.blocks.at(axis);
        const bool has_remainder = std::fmod(amount.in(facts.test_case), each) != 0;
        // A launch of no blocks fails, and is not recorded.
        if (blocks == 0 || amount.in(facts.test_case) < each) {
            continue;
        }
        if (blocks != std::floor(amount.in(facts.test_case) / each)) {
            return nullptr;
        }
        counts.insert(blocks);
        if (has_remainder) {
            wrong_less_right += facts.is_right ? -1 : 1;
            shown = shown == nullptr && !facts.is_right ? &facts : shown;
        }
    }
    return counts.size() > 1 && wrong_less_right > 0 ? shown : nullptr;
}

/// Whether the blocks along `axis` are `amount` over some share, rounded up. A few sizes can fit
/// another share that is rounded down as well, by chance.
bool is_rounded_up(std::span<const CaseFacts> cases, const Amount& amount, std::size_t axis) {
    double least_share = 1;
    double most_share = INFINITY;
    for (const CaseFacts& facts : cases) {
        if (const double blocks = facts.largest_launch.blocks.at(axis); blocks > 0) {
            least_share = std::max(least_share, std::ceil(amount.in(facts.test_case) / blocks));
            most_share = blocks > 1
                             ? std::min(most_share, (amount.in(facts.test_case) - 1) / (blocks - 1))
                             : most_share;
        } else if (!facts.is_right) {
            return false; // Rounding down has left it no block.
        }
    }
    // A real share is a round number.
    return std::exp2(std::ceil(std::log2(least_share))) <= most_share;
}

/// Roughly the terms of each output's sum.
double terms_in(const Case& test_case) {
    return test_case.work / static_cast<double>(test_case.output_elements());
}

} // namespace

CaseFacts facts_of(const Problem& problem, const Call& call, bool is_right) {
    constexpr std::size_t most_sampled = 1000;
    CaseFacts facts{problem.test_case, is_right, call.record.largest_launch};
    std::ranges::transform(call.findings, std::back_inserter(facts.finding_codes), &Finding::code);
    for (std::size_t b = 0; b < call.outputs.size(); ++b) {
        const OutputView output(problem, call.outputs, b);
        double error = 0;
        double size = 0;
        // A wrong output is read whole, since its error may lie in one element.
        const std::size_t step = is_right ? output.size() / most_sampled + 1 : 1;
        for (std::size_t i = 0; i < output.size(); i += step) {
            if (output.is_free(i)) {
                continue;
            }
            const double own = std::abs(output.got(i) - output.expected(i));
            if (std::isfinite(own)) {
                error = std::max(error, own);
                size = std::max(size, std::abs(output.expected(i)));
            } else if (!output.is_right(i)) {
                error = INFINITY;
            }
        }
        if (error > 0) {
            facts.relative_error = std::max(facts.relative_error,
                                            output.buffer.type.is_real() ? error / size : INFINITY);
        }
    }
    // The task's checker may have found a fault that has nothing to do with rounding.
    if (!is_right && problem.check) {
        facts.relative_error = INFINITY;
    }
    return facts;
}

std::optional<SizeRule> size_rule_of(const Task& task, std::span<const CaseFacts> cases) {
    std::vector<SizeValues> sizes;
    for (std::size_t i = 0; i < task.parameters.size(); ++i) {
        SizeValues size{task.parameters[i].name};
        for (const CaseFacts& facts : cases) {
            (facts.is_right ? size.right : size.wrong)
                .insert(std::lround(facts.test_case.numbers[i]));
        }
        // One wrong value fits too many rules.
        if (task.is_size(i) && !size.right.empty() && size.wrong.size() > 1) {
            sizes.push_back(std::move(size));
        }
    }
    for (const auto rule_for :
         {right_on_multiples, wrong_on_one_remainder, right_up_to, wrong_only_when_small}) {
        for (const SizeValues& size : sizes) {
            if (std::optional<SizeRule> rule =
                    size.right.size() > 1 ? rule_for(size) : std::nullopt) {
                return rule;
            }
        }
    }
    return std::nullopt;
}

std::optional<Note> rounded_down_grid(const Task& task, Track track,
                                      std::span<const CaseFacts> cases) {
    constexpr int most_for_a_thread = 64;
    const auto launched = std::ranges::find_if(
        cases, [](const CaseFacts& facts) { return facts.largest_launch.block_count() > 0; });
    if (launched == cases.end()) {
        return std::nullopt;
    }
    for (const Amount& amount : amounts_of(task)) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const int most = is_rounded_up(cases, amount, axis) ? 0 : most_for_a_thread;
            for (int for_a_thread = 1; for_a_thread <= most; ++for_a_thread) {
                const double each = 1.0 * for_a_thread * launched->largest_launch.threads.at(axis);
                if (const CaseFacts* shown = case_with_lost_remainder(cases, amount, axis, each)) {
                    const double whole = amount.in(shown->test_case);
                    return Note{
                        NoteKind::cause, "grid_rounded_down",
                        fmt::format(
                            "Likely the count of {0}s along {1} is rounded down: it is "
                            "{2} / {3:.0f}. In case {4}, that reaches only {5:.0f} of {6:.0f}. "
                            "Use ({2} + {7:.0f}) / {3:.0f}, and skip what lies outside.",
                            in_track_words(track, "block"), "xyz"[axis], amount.name, each,
                            shown->test_case.name, whole - std::fmod(whole, each), whole,
                            each - 1)};
                }
            }
        }
    }
    return std::nullopt;
}

std::optional<Note> rounding_in_long_sum(std::span<const CaseFacts> cases) {
    constexpr double one_rounding = 0x1p-24;
    constexpr double least_terms = 1000;
    constexpr double most_error = 0.05;
    // The error of a sum is a matter of chance, so this much is allowed around its trend.
    constexpr double scatter = 8;
    double most_right_terms = 0;
    for (const CaseFacts& facts : cases) {
        most_right_terms =
            std::max(most_right_terms, facts.is_right ? terms_in(facts.test_case) : 0);
    }
    const CaseFacts* noisiest = nullptr;
    const CaseFacts* worst = nullptr;
    for (const CaseFacts& facts : cases) {
        // A trend that starts from a short sum would allow almost any error in a long one.
        if (facts.is_right && terms_in(facts.test_case) < most_right_terms / scatter) {
            continue;
        }
        const CaseFacts*& known = facts.is_right ? noisiest : worst;
        known = known == nullptr || facts.relative_error > known->relative_error ? &facts : known;
    }
    if (noisiest == nullptr || worst == nullptr ||
        noisiest->relative_error < scatter * one_rounding) {
        return std::nullopt;
    }
    const auto follows_trend = [&](const CaseFacts& facts) {
        const double terms = terms_in(facts.test_case);
        const double growth = terms / terms_in(noisiest->test_case);
        return facts.is_right ||
               (terms >= least_terms && growth >= 1 / scatter &&
                facts.relative_error <=
                    std::min({most_error, terms * one_rounding,
                              scatter * noisiest->relative_error * std::pow(growth, 1.5)}));
    };
    if (!std::ranges::all_of(cases, follows_trend)) {
        return std::nullopt;
    }
    return Note{
        NoteKind::cause, "long_sum_rounding",
        fmt::format(
            "Likely rounding errors pile up in a long sum: the error grows with the "
            "size, and is only {:.2g}% in case {}. A float has seven digits, so a large total "
            "swallows small terms. Add up short parts first, or keep the total in a double.",
            100 * worst->relative_error, worst->test_case.name)};
}

std::optional<Note> remark_behind_wrong_answers(const Feedback& remarks,
                                                std::span<const CaseFacts> cases) {
    const auto right_count = std::ranges::count_if(cases, &CaseFacts::is_right);
    for (const char* code : {"global_race", "stray_read", "source_outside_mask",
                             "divergent_barrier", "host_writes_symbol"}) {
        const auto count_with_code = [&](bool is_right) {
            return std::ranges::count_if(cases, [&](const CaseFacts& facts) {
                return facts.is_right == is_right &&
                       std::ranges::count(facts.finding_codes, code) > 0;
            });
        };
        if (const Note* remark = remarks.find(code);
            remark != nullptr && count_with_code(false) == std::ssize(cases) - right_count &&
            2 * count_with_code(true) <= right_count) {
            return Note{NoteKind::cause, code, remark->text};
        }
    }
    return std::nullopt;
}

} // namespace espgrade
