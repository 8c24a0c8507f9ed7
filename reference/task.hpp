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
    [[nodiscard]] ESPGRADE_HOST_DEVICE Element* data() const { return data_; }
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

/// One point of a photograph. Each channel goes from 0 to 255.
struct PhotographPixel {
    unsigned char red, green, blue, alpha;
};

/// The bytes of a case's `file`, and its pixels if it is a photograph.
class DataFile : public Array<const char> {
public:
    DataFile() = default;
    DataFile(Array<const char> bytes, Array<const PhotographPixel> pixels, std::size_t columns)
        : Array(bytes), width(static_cast<int>(columns)),
          height(columns > 0 ? static_cast<int>(pixels.size() / columns) : 0), pixels_(pixels) {}

    /// The file as an array of numbers or structures, from the byte `start` on.
    template <class Element> [[nodiscard]] Array<const Element> as(std::size_t start = 0) const {
        if (start > size() || (size() - start) % sizeof(Element) != 0) {
            throw std::out_of_range("it read a file of " + std::to_string(size()) +
                                    " bytes as elements of " + std::to_string(sizeof(Element)) +
                                    " bytes, from byte " + std::to_string(start) + " on");
        }
        return {const_cast<char*>(begin() + start), size() - start};
    }

    /// Past its edges the photograph repeats, so that it serves a case of any size.
    [[nodiscard]] PhotographPixel pixel(long x, long y) const {
        if (pixels_.empty()) {
            throw std::out_of_range("it asked for a pixel, but the case has no photograph");
        }
        return pixels_[(y % height + height) % height * width + (x % width + width) % width];
    }

    int width = 0; ///< Both are 0 unless the file is a photograph.
    int height = 0;

private:
    Array<const PhotographPixel> pixels_;
};

/// What it means if `solve` leaves an element unset. With a `check`, the element is left to that.
enum class Unset : std::uint8_t { is_a_mistake, is_free };

/// What all members of a task's Answer have, whatever their elements are.
class ExpectedOutput {
public:
    ExpectedOutput() = default;
    ExpectedOutput(std::size_t size, Array<const std::size_t> wanted)
        : size_(size), wanted_(wanted) {}

    [[nodiscard]] ESPGRADE_HOST_DEVICE std::size_t size() const { return size_; }

    /// If it is not empty, espgrade looks only at these elements, to hold expected.cu to them.
    [[nodiscard]] Array<const std::size_t> wanted() const { return wanted_; }

    /// Calls `work` with each index that espgrade will look at, as parallel_for does.
    template <class Work> void for_each(double cost, Work work) const {
        parallel_for(wanted_.empty() ? size() : wanted_.size(), cost,
                     [&](std::size_t i) { work(wanted_.empty() ? i : wanted_[i]); });
    }

private:
    std::size_t size_ = 0;
    Array<const std::size_t> wanted_;
};

/// Why an answer is wrong. With an empty code, the task has no idea.
struct Cause {
    std::string code;
    std::string text;
};

} // namespace espgrade
