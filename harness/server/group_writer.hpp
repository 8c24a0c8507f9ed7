#pragma once

#include <functional>
#include <future>
#include <mutex>
#include <span>
#include <vector>

namespace espgrade {

/// Writes items for many threads. The thread whose turn it is also writes the items of all waiting
/// threads, so a rush costs few flushes of the disk.
template <class Item, class Answer> class GroupWriter {
public:
    /// Stores the items in one transaction, and returns an answer for each.
    using WriteAll = std::function<std::vector<Answer>(std::span<const Item* const>)>;

    explicit GroupWriter(WriteAll write_all) : write_all_(std::move(write_all)) {}

    /// Returns once the item is on the disk. Throws what writing its group has thrown.
    Answer write(const Item& item) {
        std::future<Answer> own;
        {
            const std::scoped_lock lock(waiting_mutex_);
            waiting_.items.push_back(&item);
            own = waiting_.answers.emplace_back().get_future();
        }
        const std::scoped_lock turn(writing_);
        if (own.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
            write_waiting();
        }
        return own.get();
    }

private:
    struct Group {
        std::vector<const Item*> items;
        std::vector<std::promise<Answer>> answers;
    };

    void write_waiting() {
        Group group;
        {
            const std::scoped_lock lock(waiting_mutex_);
            std::swap(group, waiting_);
        }
        try {
            std::vector<Answer> answers = write_all_(group.items);
            for (std::size_t i = 0; i < answers.size(); ++i) {
                group.answers[i].set_value(std::move(answers[i]));
            }
        } catch (const std::exception&) {
            for (std::promise<Answer>& answer : group.answers) {
                answer.set_exception(std::current_exception());
            }
        }
    }

    WriteAll write_all_;
    std::mutex writing_;
    std::mutex waiting_mutex_;
    Group waiting_;
};

} // namespace espgrade
