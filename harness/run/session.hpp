#pragma once

#include "harness/build/workshop.hpp"
#include "harness/run/region.hpp"
#include "reference/problem.hpp"

namespace espgrade {

template <std::size_t Size> std::string text_of(const FixedText<Size>& field) {
    return {field.begin(), std::ranges::find(field, '\0')};
}

/// Something that the worker or the emulator said.
struct Finding {
    std::string code;
    std::string text;
    std::array<std::uint64_t, 2> code_offsets{};
};

/// The worker ended, or was ended, before the call was through.
struct Stop {
    Ending ending;
    std::optional<Finding> last_words;
};

struct Call {
    std::optional<Stop> stop;
    std::vector<Finding> findings;
    CallRecord record;
    bool was_refused_memory = false; ///< By the device, and not by the course's limits.

    // The rest holds only without a stop.
    /// As it stood when the worker said that it was delivered.
    std::vector<float> map;
    bool map_changed_late = false;
    Seconds until_computed{};
    Seconds until_delivered{};
    std::optional<std::string> stray_write;
    std::optional<std::size_t> changed_atom;
};

struct SessionOptions {
    int floats_per_point = 1;
    /// A compute-sanitizer command line to run the worker under.
    Words sanitizer{};
};

/// One worker process with one module, in the sandbox. All student code and every reference runs
/// this way. The clock is this process's.
class Session {
public:
    /// `cases` are all that it will be called with. Throws a MachineError if no worker starts.
    Session(const Platform& platform, const Limits& limits, const Module& module,
            std::span<const Case> cases, SessionOptions options = {});

    /// Not to be used again after a stop.
    Call call(const Problem& problem, Seconds limit, CallOptions options = {});

    /// Ends the worker, and gives it `patience` to go by itself.
    Ending finish(Seconds patience = Seconds(0));

private:
    enum class Wait : std::uint8_t { sleeping, spinning };

    std::optional<Report> receive(Clock::time_point deadline, Wait wait);
    /// False if the call has stopped.
    bool await(Step step, Clock::time_point deadline, Call& call, Wait wait = Wait::sleeping);
    template <class Message> void send_message(const Message& message);

    const Limits& limits_;
    SessionOptions options_;
    Wait timed_wait_;
    Scratch scratch_;
    Region region_;
    Descriptor channel_;
    std::unique_ptr<Process> process_;
    std::optional<Ending> ending_;
    bool is_loaded_ = false;
};

} // namespace espgrade
