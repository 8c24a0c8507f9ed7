// How a task's compiled code is called. It has plain data only, since an instructor's task is built
// by another compiler than espgrade was.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace espgrade {

/// Starter kits hold compiled tasks. Raise this with any change to the data below.
constexpr int task_call_version = 2;

/// Of one task, its returned value among them.
constexpr std::size_t most_buffers = 16;
constexpr std::size_t most_parameters = 15;

/// A case's parameters, which a double holds exactly. The last is the case's least traffic.
using Numbers = std::array<double, most_parameters + 1>;

/// A part of the memory that the harness shares with the task's process.
struct MemoryPart {
    std::uint64_t offset = 0;
    std::uint64_t bytes = 0;
};

using BufferParts = std::array<MemoryPart, most_buffers>;

/// One problem. The shared memory starts with one or more of these.
struct TaskFrame {
    Numbers numbers{};
    std::uint64_t seed = 0;
    BufferParts inputs{};
    BufferParts expected{};
    BufferParts got{};
    MemoryPart case_name{};
    MemoryPart file{};
    MemoryPart photograph{}; ///< The decoded file, with four bytes for each pixel.
    std::uint64_t photograph_width = 0;
    MemoryPart wanted{}; ///< Indices. If there are any, only those elements need an expected value.
};

/// `describe` runs none of the task's code. It gets the traits, and the fields of one buffer.
enum class TaskStep : std::uint8_t { make_inputs, solve, find_cause, check, describe };

/// How a task judges outputs.
struct TaskTraits {
    bool has_solve = true;
    /// It has a `check`, or outputs of structures. Every output then has to be shown to its code.
    bool judges_in_code = false;
};

struct TaskRequest {
    TaskStep step = TaskStep::make_inputs;
    std::uint32_t frames = 1;
    std::uint32_t described_buffer = most_buffers;
};

/// Where one number lies in an element.
struct FieldPlace {
    std::uint32_t offset = 0;
    std::uint32_t bytes = 0; ///< 0 past the last field.
    bool is_real = false;
};

struct TaskReply {
    TaskTraits traits{};
    bool has_failed = false; ///< `text` then says why.
    std::array<char, 64> code{};
    std::array<char, 1000> text{};
    std::array<FieldPlace, 32> fields{}; ///< The first ones of a plain structure.
};

using TaskEntry = void(const TaskRequest* request, std::byte* memory, TaskReply* reply);
constexpr const char* task_entry_name = "espgrade_task";

} // namespace espgrade
