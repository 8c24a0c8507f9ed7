#include "harness/task/added_cases.hpp"
#include "leaderboard/records/result.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <ranges>
#include <set>

namespace espgrade {
namespace {

/// One number for each of the task's parameters.
using CaseValues = std::vector<double>;

constexpr std::array usual_multiples{32, 64, 128, 256, 512, 1024};
/// No block or tile covers more than this along one size.
constexpr int largest_tile = 4096;
/// Enough for a product of matrices of 128 rows.
constexpr double most_added_work = 4.2e6;
constexpr std::size_t most_added_bytes = std::size_t{5} << 20;
/// Code that uses the task's macros is compiled again for each new set of their values.
constexpr std::size_t most_added_builds = 3;

enum class Side : std::int8_t { below = -1, at, above };

int largest_prime_factor(int number) {
    for (int factor = 2; factor <= number / factor; ++factor) {
        while (number % factor == 0 && number > factor) {
            number /= factor;
        }
    }
    return number;
}

class CaseAdder {
public:
    CaseAdder(const Task& task, Track track, const CaseSet& listed)
        : task_(task), track_(track), listed_(listed.checked) {
        for (const Case& timed : listed.timed) {
            listed_.emplace_back(timed).is_sanitized = false;
        }
        if (const std::optional<Case>& parallelism = task.on(track).parallelism) {
            listed_.push_back(*parallelism);
        }
        // A task whose least size is large still gets some cases.
        const auto cheapest = std::ranges::min_element(listed_, {}, &Case::work);
        most_work_ = std::max(most_work_, cheapest->work);
        most_bytes_ = std::max(most_bytes_, cheapest->stored_bytes());
        for (std::size_t parameter = 0; parameter < task.parameters.size(); ++parameter) {
            if (is_size(parameter)) {
                sizes_.push_back(parameter);
            }
        }
        for (const std::size_t size : sizes_) {
            backgrounds_[size] = backgrounds_for(size);
        }
    }

    /// Adds a case whose sizes divide those of `timed`. The size `kept` shrinks last.
    void add_like(const Case& timed, std::optional<std::size_t> kept) {
        const double most_work =
            info_of(track_).most_sanitized_work.value_or(kept ? most_work_ / 4 : most_work_);
        for (std::optional values = values_of(timed); values && !timed.file;
             values = divided(*values, kept)) {
            std::optional<Case> test_case = allowed_case(task_, *values);
            if (test_case && is_affordable(*test_case) && test_case->work <= most_work &&
                std::ranges::all_of(
                    sizes_, [&](std::size_t size) { return (*values)[size] <= largest_tile; })) {
                test_case->is_sanitized = true;
                return add(*test_case, fmt::format("like-{}{}", timed.name,
                                                   kept ? '-' + task_.parameters[*kept].key : ""));
            }
        }
    }

    /// Adds the allowed case that is nearest to `multiple` on that side. False if there is none.
    bool add_near(std::size_t size, int multiple, Side side) {
        const int step = static_cast<int>(side);
        return add_first_allowed(size, multiple + step, multiple + step * (multiple / 2 - 1));
    }

    /// The same for the largest multiple that has such a case.
    void add_near_largest(std::size_t size, Side side) {
        for (const int multiple : usual_multiples | std::views::reverse) {
            if (add_near(size, multiple, side)) {
                return;
            }
        }
    }

    void add_least(std::size_t size) {
        const int least = static_cast<int>(std::max(task_.parameters[size].least, 1.0));
        add_first_allowed(size, least, std::max(least, usual_multiples.back()));
    }

    /// The parameters that change how much there is to do, and that differ among the listed cases.
    [[nodiscard]] const std::vector<std::size_t>& sizes() const { return sizes_; }
    std::vector<Case> take() { return std::move(added_); }

private:
    [[nodiscard]] CaseValues values_of(const Case& test_case) const {
        return {test_case.numbers.begin(),
                test_case.numbers.begin() + std::ssize(task_.parameters)};
    }
    [[nodiscard]] bool is_size(std::size_t parameter) const {
        return task_.is_size(parameter) && std::ranges::any_of(listed_, [&](const Case& test_case) {
                   return test_case.numbers[parameter] != listed_.front().numbers[parameter];
               });
    }

    [[nodiscard]] bool is_affordable(const Case& test_case) const {
        return test_case.is_small && test_case.work <= most_work_ &&
               test_case.stored_bytes() <= most_bytes_;
    }

    [[nodiscard]] int special_choices(const Case& test_case) const {
        int count = 0;
        for (std::size_t i = 0; i < task_.parameters.size(); ++i) {
            count += !task_.parameters[i].choices.empty() && test_case.numbers[i] != 0 ? 1 : 0;
        }
        return count;
    }

    /// The other parameters' values for the cases in which `size` varies, the best choice first.
    [[nodiscard]] std::vector<CaseValues> backgrounds_for(std::size_t size) const {
        // The other sizes should be small, but a size of 1 or 2 hides most mistakes in an index.
        // Any choice but the first may be a special kind of input, such as zeros, which hides them
        // too.
        std::multimap<std::tuple<int, int, double>, CaseValues> best_first;
        for (const Case& test_case : listed_) {
            int tiny_sizes = 0;
            double product = 1;
            for (const std::size_t other : sizes_) {
                tiny_sizes += other != size && test_case.numbers[other] <= 2 ? 1 : 0;
                product *= other != size ? test_case.numbers[other] : 1;
            }
            // A case's file was made for that case's sizes.
            if (!test_case.file) {
                best_first.emplace(std::tuple(special_choices(test_case), tiny_sizes, product),
                                   values_of(test_case));
            }
        }
        std::vector<CaseValues> backgrounds;
        for (CaseValues& values : best_first | std::views::values) {
            values[size] = 0;
            if (std::ranges::count(backgrounds, values) == 0) {
                backgrounds.push_back(values);
            }
        }
        return backgrounds;
    }

    /// The first allowed case as `size` goes from `first` towards `last`.
    [[nodiscard]] std::optional<Case> first_allowed(std::size_t size, int first, int last) const {
        const auto largest_listed = [&](std::size_t parameter) {
            return std::ranges::max(listed_ | std::views::transform([&](const Case& test_case) {
                                        return test_case.numbers[parameter];
                                    }));
        };
        const double most = largest_listed(size);
        std::vector<CaseValues> backgrounds = backgrounds_.at(size);
        const int step = last < first ? -1 : 1;
        for (int value = first; value != last + step && value <= most && !backgrounds.empty();
             value += step) {
            for (CaseValues& values : backgrounds) {
                values[size] = value;
                if (std::optional<Case> test_case = allowed_case(task_, values)) {
                    return test_case;
                }
            }
            // A promise may tie the sizes together, as in "rows == columns".
            CaseValues all_equal = backgrounds.front();
            for (const std::size_t other : sizes_) {
                all_equal[other] = std::min<double>(value, largest_listed(other));
            }
            if (std::optional<Case> test_case = allowed_case(task_, all_equal)) {
                return test_case;
            }
        }
        return std::nullopt;
    }

    /// Divides the largest size that the promises let shrink. Its factors of two go last.
    [[nodiscard]] std::optional<CaseValues> divided(CaseValues values,
                                                    std::optional<std::size_t> kept) const {
        constexpr double least_telling_size = 8;
        std::vector<std::size_t> order = sizes_;
        std::ranges::stable_sort(order, std::greater{}, [&](std::size_t size) {
            return std::tuple(values[size] > largest_tile,
                              size != kept && values[size] > least_telling_size, values[size]);
        });
        for (const std::size_t size : order) {
            const int factor = largest_prime_factor(static_cast<int>(values[size]));
            CaseValues smaller = values;
            smaller[size] /= factor;
            if (factor > 1 && allowed_case(task_, smaller)) {
                return smaller;
            }
            // Sizes that a promise ties together have to shrink together.
            for (const std::size_t other : sizes_) {
                smaller[other] = values[other] == values[size] ? smaller[size] : values[other];
            }
            if (factor > 1 && allowed_case(task_, smaller)) {
                return smaller;
            }
        }
        return std::nullopt;
    }

    bool add_first_allowed(std::size_t size, int first, int last) {
        const std::optional<Case> test_case = first_allowed(size, first, last);
        if (!test_case || !is_affordable(*test_case)) {
            return false;
        }
        add(*test_case,
            fmt::format("{}-{:.0f}", task_.parameters[size].key, test_case->numbers[size]));
        return true;
    }

    void add(Case test_case, const std::string& name) {
        test_case.name = std::string(added_case_prefix) + name;
        test_case.is_added = true;
        const auto makes_it_needless = [&](const Case& known) {
            return known.name == test_case.name || (known.numbers == test_case.numbers &&
                                                    known.is_sanitized >= test_case.is_sanitized);
        };
        const auto has_same_build = [&](const Case& known) {
            return known.macros == test_case.macros;
        };
        if (std::ranges::any_of(listed_, makes_it_needless) ||
            std::ranges::any_of(added_, makes_it_needless)) {
            return;
        }
        if (std::ranges::none_of(listed_, has_same_build) &&
            !added_builds_.contains(test_case.macros)) {
            if (added_builds_.size() == most_added_builds) {
                return;
            }
            added_builds_.insert(test_case.macros);
        }
        added_.push_back(std::move(test_case));
    }

    const Task& task_;
    Track track_;
    std::vector<Case> listed_;
    std::vector<std::size_t> sizes_;
    std::map<std::size_t, std::vector<CaseValues>> backgrounds_;
    double most_work_ = most_added_work;
    std::size_t most_bytes_ = most_added_bytes;
    std::vector<Case> added_;
    std::set<std::string> added_builds_;
};

} // namespace

std::vector<Case> added_cases(const Task& task, Track track, const CaseSet& listed) {
    CaseAdder adder(task, track, listed);
    // The most telling cases come first, as a task with macros has room for only a few. A size of
    // 1,025 is just past every one of the multiples.
    for (const Case& timed : listed.timed) {
        adder.add_like(timed, std::nullopt);
    }
    for (const std::size_t size : adder.sizes()) {
        adder.add_near_largest(size, Side::above);
    }
    for (const std::size_t size : adder.sizes()) {
        const auto power_of_two_in = [&](const Case& timed) {
            return std::gcd(static_cast<int>(timed.numbers[size]), largest_tile);
        };
        if (adder.sizes().size() > 1 && !listed.timed.empty()) {
            adder.add_like(*std::ranges::max_element(listed.timed, {}, power_of_two_in), size);
        }
    }
    for (const std::size_t size : adder.sizes()) {
        adder.add_near_largest(size, Side::below);
        adder.add_least(size);
        for (const int multiple : usual_multiples) {
            for (const Side side : {Side::below, Side::at, Side::above}) {
                adder.add_near(size, multiple, side);
            }
        }
    }
    return adder.take();
}

} // namespace espgrade
