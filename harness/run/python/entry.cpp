// Joins the worker to espgrade_host.py.
#include "harness/run/python/python_worker.hpp"

#include <optional>
#include <utility>

namespace espgrade::python {
namespace {

const void* last_stream = nullptr;

void call_python(const CallArguments* arguments, const CallOptions* call_options,
                 CallRecord* call_record) {
    static std::optional<Numbers> called_sizes;
    given = *arguments;
    options = *call_options;
    record = {};
    // A library compiles a kernel when it first meets it with new sizes.
    const bool is_set_up = given.set_up != nullptr;
    const bool may_compile =
        is_set_up || std::exchange(called_sizes, given.numbers) != given.numbers;
    record.returned = callbacks.call(is_set_up ? 1 : 0, given.buffers.data(), given.bytes.data(),
                                     given.numbers.data(), may_compile);
    // Otherwise the interpreter's work on the next call would hide behind this call's kernels.
    record.needs_wait = true;
    *call_record = record;
}

/// Wrapping the buffers takes 0.1 ms longer while the processor's caches are cold, and that is not
/// the student's work.
void rehearse_python(const CallArguments& arguments) {
    callbacks.rehearse(arguments.buffers.data(), arguments.bytes.data(), arguments.numbers.data());
}

class PythonLoader : public Loader {
public:
    void prepare() override { callbacks.prepare(); }
    [[nodiscard]] bool starts_compilers() const override { return true; }

    SolutionCode load(const char* path, Buffers& all_buffers) override {
        buffers = &all_buffers;
        callbacks.load(path);
        // call_python() only looks at whether there is a set-up function. espgrade_host.py does
        // nothing for a task that has none.
        return {call_python, [](const double* /*numbers*/) {}, rehearse_python};
    }
};

} // namespace

bool count_launch(const LaunchShape& shape, const void* stream) {
    record.streams += std::exchange(last_stream, stream) != stream || record.streams == 0 ? 1 : 0;
    const bool is_parallel = record.is_parallel(shape);
    if (options.emulation == Emulation::without_kernels ||
        (is_parallel && options.skip_parallel_launches)) {
        return false;
    }
    record.count_launch(shape, is_parallel);
    return true;
}

ESPGRADE_EXPORT void espgrade_serve(int count, char** arguments, const Callbacks* given_callbacks) {
    const CommandLine command{{arguments, static_cast<std::size_t>(count)}};
    callbacks = *given_callbacks;
    is_simulated = command.has("host");
    if (!is_simulated) {
        hook_driver(command.driver());
    }
    PythonLoader loader;
    run_worker(command, loader);
}

ESPGRADE_EXPORT void espgrade_note_compiling(unsigned milliseconds) {
    send_finding(false, compiling_code, "", {milliseconds, 0});
}

/// Returns when the device has done all its work, or has failed. A failure is reported later.
ESPGRADE_EXPORT void espgrade_wait() {
    try {
        buffers->wait();
    } catch (const DriverError&) {
        return;
    }
}

} // namespace espgrade::python
