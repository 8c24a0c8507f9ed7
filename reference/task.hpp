// What a task's code is written against. It gets this through problem.h, which espgrade generates
// from task.toml. docs/writing-a-task.md is the guide.
#pragma once

#include "reference/interval.hpp"
#include "reference/random.hpp"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <exception>
#include <mutex>
#include <string>
#include <thread>
#include <type_traits>
#include <vector>

namespace espgrade {

/// Calls `work` with each index below `count`, on all cores if that pays. `cost` is roughly how
/// many operations one call takes.
template <class Work> void parallel_for(std::size_t count, double cost, Work work) {
    constexpr double worth_a_thread = 1e6;
    const auto step = static_cast<std::size_t>(std::max(1.0, 1e4 / std::max(cost, 1.0)));
    std::atomic<std::size_t> next{0};
    std::mutex mutex;
    std::exception_ptr failure;
    const auto take_part = [&] {
        try {
            for (std::size_t first = 0; (first = next.fetch_add(step)) < count;) {
                for (std::size_t i = first; i < std::min(first + step, count); ++i) {
                    work(i);
                }
            }
        } catch (...) {
            const std::scoped_lock lock(mutex);
            failure = std::current_exception();
        }
    };
    std::vector<std::thread> helpers(
        static_cast<std::size_t>(std::min(std::max(std::thread::hardware_concurrency(), 1U) - 1.0,
                                          static_cast<double>(count) * cost / worth_a_thread)));
    std::generate(helpers.begin(), helpers.end(), [&] { return std::thread(take_part); });
    take_part();
    std::for_each(helpers.begin(), helpers.end(), [](std::thread& helper) { helper.join(); });
    if (failure) {
        std::rethrow_exception(failure);
    }
}

/// Throws, since a write past the end would silently spoil the problem's next buffer.
[[noreturn]] inline void refuse_index(std::size_t index, std::size_t size) {
    throw std::out_of_range("it used index " + std::to_string(index) + " of a buffer of " +
                            std::to_string(size) + " elements");
}

/// A buffer's elements, row by row.
template <class Element> class Array {
public:
    Array() = default;
    ESPGRADE_HOST_DEVICE Array(void* memory, std::size_t bytes)
        : data_(static_cast<Element*>(memory)), size_(bytes / sizeof(Element)) {}

    [[nodiscard]] ESPGRADE_HOST_DEVICE std::size_t size() const { return size_; }
    [[nodiscard]] ESPGRADE_HOST_DEVICE bool empty() const { return size_ == 0; }
    [[nodiscard]] ESPGRADE_HOST_DEVICE Element* begin() const { return data_; }
    [[nodiscard]] ESPGRADE_HOST_DEVICE Element* end() const { return data_ + size_; }

    ESPGRADE_HOST_DEVICE Element& operator[](std::size_t index) const {
#ifndef __CUDACC__
        if (index >= size_) {
            refuse_index(index, size_);
        }
#endif
        return data_[index];
    }

private:
    Element* data_ = nullptr;
    std::size_t size_ = 0;
};

/// What an output has to hold: an interval for each float or double, and else the very value.
template <class Element> class Expected {
public:
    static constexpr bool is_real = std::is_floating_point_v<Element>;
    using Stored = std::conditional_t<is_real, Interval<Element>, Element>;

    Expected() = default;
    Expected(void* memory, std::size_t bytes, Array<const std::size_t> wanted = {})
        : stored_(memory, bytes), wanted_(wanted) {}

    [[nodiscard]] ESPGRADE_HOST_DEVICE std::size_t size() const { return stored_.size(); }
    ESPGRADE_HOST_DEVICE Stored& operator[](std::size_t index) const { return stored_[index]; }

    /// Accepts this value alone. An integer that does not fit wraps around.
    template <class Value> ESPGRADE_HOST_DEVICE void set(std::size_t index, Value exact) const {
        if constexpr (is_real) {
            set(index, exact, 0);
        } else {
            static_assert(std::is_integral_v<Value>, "an integer output needs an integer");
            stored_[index] = static_cast<Element>(exact);
        }
    }

    /// Accepts whatever is within `tolerance` of `exact`.
    ESPGRADE_HOST_DEVICE void set(std::size_t index, double exact, double tolerance) const {
        static_assert(is_real, "integers are compared exactly, and take no tolerance");
        stored_[index] = accepted_interval<Element>(exact, tolerance);
    }

    /// If it is not empty, espgrade looks only at these elements, to hold expected.cu to them.
    [[nodiscard]] Array<const std::size_t> wanted() const { return wanted_; }

    /// Calls `work` with each index that espgrade will look at, as parallel_for does.
    template <class Work> void for_each(double cost, Work work) const {
        parallel_for(wanted_.empty() ? size() : wanted_.size(), cost,
                     [&](std::size_t i) { work(wanted_.empty() ? i : wanted_[i]); });
    }

private:
    Array<Stored> stored_;
    Array<const std::size_t> wanted_;
};

/// Why an answer is wrong. With an empty code, the task has no idea.
struct Cause {
    std::string code;
    std::string text;
};

} // namespace espgrade
