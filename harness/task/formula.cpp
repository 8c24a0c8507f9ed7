#include "harness/task/formula.hpp"

#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>

namespace espgrade {
namespace {

struct Operator {
    std::string_view sign;
    int precedence;
    double (*apply)(double, double);
};

constexpr int comparing = 3; ///< The precedence of <, == and their like.

constexpr double truth(bool holds) { return holds ? 1 : 0; }

// A sign comes before any that it starts with.
constexpr std::array operators{
    Operator{"or", 1, [](double a, double b) { return truth(a != 0 || b != 0); }},
    Operator{"and", 2, [](double a, double b) { return truth(a != 0 && b != 0); }},
    Operator{"==", comparing, [](double a, double b) { return truth(a == b); }},
    Operator{"!=", comparing, [](double a, double b) { return truth(a != b); }},
    Operator{"<=", comparing, [](double a, double b) { return truth(a <= b); }},
    Operator{">=", comparing, [](double a, double b) { return truth(a >= b); }},
    Operator{"<", comparing, [](double a, double b) { return truth(a < b); }},
    Operator{">", comparing, [](double a, double b) { return truth(a > b); }},
    Operator{"+", 4, [](double a, double b) { return a + b; }},
    Operator{"-", 4, [](double a, double b) { return a - b; }},
    Operator{"*", 5, [](double a, double b) { return a * b; }},
    Operator{"//", 5, [](double a, double b) { return std::floor(a / b); }},
    Operator{"/", 5, [](double a, double b) { return a / b; }},
    Operator{"%", 5, [](double a, double b) { return std::fmod(a, b); }}};

class FormulaReader {
public:
    FormulaReader(std::string_view formula, const NamedValues& names)
        : rest_(formula), names_(names) {}

    double whole() {
        const double value = above(0);
        if (!trimmed(rest_).empty()) {
            refuse("an operator (+ - * / // % < <= > >= == != and or)");
        }
        return value;
    }

private:
    [[noreturn]] void refuse(std::string_view wanted) const {
        throw InputError(fmt::format("needs {} {}", wanted,
                                     rest_.empty() ? "at its end" : fmt::format("at '{}'", rest_)));
    }

    bool take(std::string_view sign) {
        rest_ = trimmed(rest_);
        const bool is_there = rest_.starts_with(sign);
        rest_.remove_prefix(is_there ? sign.size() : 0);
        return is_there;
    }

    /// Reads on as long as the operators bind more tightly than `precedence`.
    double above(int precedence) {
        // In a chain such as 1 <= n <= 100, each comparison goes on from the last one's right side.
        std::optional<double> last_compared;
        for (double value = operand();;) {
            rest_ = trimmed(rest_);
            const auto* next = std::ranges::find_if(
                operators, [&](const Operator& known) { return rest_.starts_with(known.sign); });
            if (next == operators.end() || next->precedence <= precedence) {
                return value;
            }
            take(next->sign);
            const double right = above(next->precedence);
            const bool compares = next->precedence == comparing;
            value = compares && last_compared
                        ? truth(value != 0 && next->apply(*last_compared, right) != 0)
                        : next->apply(value, right);
            last_compared = compares ? std::optional(right) : std::nullopt;
        }
    }

    double operand() {
        if (take("-")) {
            return -operand();
        }
        if (take("(")) {
            const double value = above(0);
            if (!take(")")) {
                refuse("')'");
            }
            return value;
        }
        const std::string_view name(rest_.begin(), std::ranges::find_if(rest_, [](unsigned char c) {
                                        return std::isalnum(c) == 0 && c != '_';
                                    }));
        if (const auto known = names_.find(name); known != names_.end()) {
            take(name);
            return known->second;
        }
        double number = 0;
        const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), number);
        if (error != std::errc() || std::isalpha(static_cast<unsigned char>(rest_.front())) != 0) {
            refuse(fmt::format("a number or a name ({})",
                               join(mapped(names_, &NamedValues::value_type::first), ", ")));
        }
        rest_ = {end, rest_.end()};
        return number;
    }

    std::string_view rest_;
    const NamedValues& names_;
};

} // namespace

double evaluate(std::string_view formula, const NamedValues& names) {
    // It also bounds the reader's recursion.
    constexpr std::size_t longest = 1000;
    if (formula.size() > longest) {
        throw InputError(fmt::format("is longer than {} characters", longest));
    }
    return FormulaReader(formula, names).whole();
}

} // namespace espgrade
