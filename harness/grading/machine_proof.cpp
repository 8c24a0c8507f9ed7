#include "harness/grading/machine_proof.hpp"

#include "harness/run/worker_process.hpp"
#include "harness/support/digest.hpp"
#include "harness/timing/quiet_device.hpp"

#include <fmt/core.h>

#include <fstream>

namespace espgrade {
namespace {

Module compile_test_program(const Platform& platform, const Assignment& assignment) {
    const Sources sources =
        program_sources("test-program" + source_suffix(assignment.track),
                        [](const std::string& name) { return embedded_file("proof/" + name); });
    // As a further build, it spares the emulator's nvcc, whose code does not run there.
    Build build = platform.backend->compile({.platform = platform,
                                             .assignment = assignment,
                                             .sources = sources,
                                             .is_solution = false,
                                             .is_further_build = true});
    if (const auto* fault = std::get_if<Fault>(&build)) {
        const std::string& log = fault->feedback.compiler_log;
        throw MachineError(fmt::format(
            "a program that is known to be right does not compile with the flags '{}': {:.600}",
            platform.machine.flags, log.empty() ? fault->message : trimmed(log)));
    }
    return std::get<Module>(std::move(build));
}

/// Empty if it gives the right answer.
std::string failure_of_test_program(const Platform& platform, const Module& program) {
    std::array<int, 128> given{};
    std::array<Interval<int>, given.size()> tripled{};
    for (std::size_t i = 0; i < given.size(); ++i) {
        given[i] = static_cast<int>(i + 1);
        tripled[i] = {3 * given[i], 3 * given[i]};
    }
    const ElementType type{"int", sizeof(int), NumberFormat::int32};
    const Problem problem{{.name = "test",
                           .buffers = {{"given", type, BufferRole::input, {given.size()}},
                                       {"tripled", type, BufferRole::zeroed, {given.size()}}}},
                          {std::as_bytes(std::span(given)), {}},
                          {{}, std::as_bytes(std::span(tripled))}};
    // A course's tight limits are meant for its students.
    const Limits usual_limits;
    WorkerProcess worker(platform, usual_limits, program, {&problem.test_case, 1},
                         {.is_timed = false});
    const Call call = worker.call(problem, Seconds(30));
    const std::string failure = failure_of(call);
    return failure.empty() && compare(problem, call.outputs) ? "its answer is wrong" : failure;
}

/// An empty file that says that the program has passed. The path is empty if there is no cache.
fs::path record_of_pass(const Platform& platform) {
    const Machine& machine = platform.machine;
    const fs::path folder = user_cache_folder();
    return folder.empty()
               ? folder
               : folder / (digest_of({machine.setup.device, machine.setup.settings, machine.driver,
                                      machine.compiler, platform.host_compiler.program,
                                      platform.toolkit.value_or(CudaToolkit{}).nvcc,
                                      environment_variable("LD_LIBRARY_PATH"),
                                      std::string(name_of(platform.sandbox.protection())),
                                      std::string(embedded_file("worker"))}) +
                           ".passed");
}

} // namespace

void MachineProof::require() {
    const std::scoped_lock lock(mutex_);
    if (has_passed_) {
        return;
    }
    const DeviceLock turn(platform_, LockMode::shared, [](std::string_view) {});
    if (!program_) {
        program_ = compile_test_program(platform_, assignment_);
    }
    if (const std::string failure = failure_of_test_program(platform_, *program_);
        !failure.empty()) {
        std::error_code ignored;
        fs::remove(record_of_pass(platform_), ignored);
        throw MachineError("a program that is known to be right fails on this machine: " + failure);
    }
    has_passed_ = true;
    std::ofstream(record_of_pass(platform_)).flush();
}

void MachineProof::require_now_or_earlier() {
    if (std::error_code ignored; !fs::exists(record_of_pass(platform_), ignored)) {
        require();
    }
}

} // namespace espgrade
