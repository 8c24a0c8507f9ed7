#pragma once

#include "leaderboard/records/named_enum.hpp"

#include <cstdint>

namespace espgrade {

enum class Verdict : std::uint8_t {
    accepted,
    compile_error,
    wrong_answer,
    runtime_error,
    memory_error,
    data_race,
    time_limit,
    not_parallel,
    missing,
    needs_gpu,
    machine_error,
};

template <>
inline constexpr std::array enum_names<Verdict>{
    "accepted",   "compile_error", "wrong_answer", "runtime_error", "memory_error", "data_race",
    "time_limit", "not_parallel",  "missing",      "needs_gpu",     "machine_error"};

/// A verdict as pages and sentences say it. The name for scripts comes from name_of.
constexpr std::string_view words_for(Verdict verdict) {
    constexpr std::array<std::string_view, enum_names<Verdict>.size()> words{
        "accepted",     "compile error", "wrong answer",        "runtime error",
        "memory error", "data race",     "over the time limit", "not parallel",
        "missing",      "needs a GPU",   "machine error"};
    return words.at(static_cast<std::size_t>(verdict));
}

/// False for the verdicts that are about the machine. They cost no points, and a later run replaces
/// them.
constexpr bool judges_student(Verdict verdict) {
    return verdict != Verdict::needs_gpu && verdict != Verdict::machine_error;
}

/// Where a submission runs.
enum class Target : std::uint8_t { gpu, emulated, cpu };

template <> inline constexpr std::array enum_names<Target>{"gpu", "emulated", "cpu"};

constexpr Target default_target = Target::cpu;

constexpr bool is_card(Target target) { return target == Target::gpu; }
constexpr bool is_processor(Target target) { return target == Target::cpu; }
/// The emulator gives no speeds, and its verdicts are provisional.
constexpr bool is_real_device(Target target) { return target != Target::emulated; }

} // namespace espgrade
