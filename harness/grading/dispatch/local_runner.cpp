#include "harness/grading/dispatch/runner.hpp"
#include "harness/support/subprocess.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

class LocalRunner : public Runner {
public:
    LocalRunner(fs::path folder, Words work, Words gpus)
        : folder_(std::move(folder)), work_(std::move(work)), gpus_(std::move(gpus)),
          lanes_(gpus_.size()) {}

    [[nodiscard]] std::size_t task_size(std::size_t submissions) const override {
        constexpr std::size_t most = 32;
        return std::min((submissions + gpus_.size() - 1) / gpus_.size(), most);
    }

    void start(std::size_t tasks) override {
        next_ = 0;
        tasks_ = tasks;
    }

    bool is_active() override {
        for (std::size_t i = 0; i < lanes_.size(); ++i) {
            std::optional<Subprocess>& lane = lanes_[i];
            if (lane && !lane->is_running()) {
                lane.reset();
            }
            if (!lane && next_ < tasks_) {
                const std::string number = std::to_string(next_++);
                lane.emplace(Words{"env", "CUDA_VISIBLE_DEVICES=" + gpus_[i]} + work_ +
                                 Words{task_file(folder_, "task", number), "--output",
                                       task_file(folder_, "result", number)},
                             task_file(folder_, "log", number));
            }
        }
        return std::ranges::any_of(lanes_, [](const auto& lane) { return lane.has_value(); });
    }

    void cancel() override {
        tasks_ = 0;
        for (std::optional<Subprocess>& lane : lanes_) {
            lane.reset();
        }
    }

private:
    fs::path folder_;
    Words work_;
    Words gpus_;
    std::vector<std::optional<Subprocess>> lanes_;
    std::size_t next_ = 0;
    std::size_t tasks_ = 0;
};

} // namespace

fs::path task_file(const fs::path& folder, std::string_view kind, std::string_view number) {
    return folder / fmt::format("{}-{}.{}", kind, number, kind == "log" ? "txt" : "json");
}

std::unique_ptr<Runner> local_runner(const fs::path& folder, Words work, Words gpus) {
    return std::make_unique<LocalRunner>(folder, std::move(work), std::move(gpus));
}

} // namespace espgrade
