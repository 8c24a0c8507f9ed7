// What a task's folder says. docs/writing-a-task.md describes the files.
#pragma once

#include "harness/support/errors.hpp"
#include "harness/task/case.hpp"
#include "harness/task/languages.hpp"
#include "leaderboard/rubric/threshold.hpp"

#include <map>

namespace espgrade {

/// A task's files, by their paths in its folder. Its samples are not among them. All are UTF-8,
/// except for binary files in `data`.
using TaskFiles = std::map<std::string, std::string>;

constexpr const char* task_file_name = "task.toml";
/// What a starter kit has in place of task.cpp, which holds a solution.
constexpr const char* compiled_task_name = "task.compiled";

/// A number that each case sets.
struct TaskParameter {
    std::string name; ///< In C++ and in formulas.
    std::string key;  ///< In a case.
    std::string type = "int";
    double least = 1;
    double most = 0;
    Words choices{}; ///< If there are any, the value is the index of one.
    std::optional<double> fallback{};
    std::string macro{};
    int line = 0;
};

struct TaskBuffer {
    CaseBuffer unsized;
    Words shape{}; ///< Formulas.
    int line = 0;
    std::string opencl_type{}; ///< What a structure is to an OpenCL kernel.
};

/// The function that students write.
struct TaskFunction {
    std::string signature;
    std::string name{};
    std::string returned_type{};
    Words parameter_names{};
    Words arguments{}; ///< In C++, over the names of the buffers and the task's parameters.
    int line = 0;

    /// Whether the signature has that parameter, and it gets exactly this argument.
    [[nodiscard]] bool passes(const std::string& parameter, const std::string& argument) const;
    /// The line that ends a definition which does nothing.
    [[nodiscard]] std::string empty_return() const;
};

struct TaskTrack {
    TaskFunction function;
    Words flags{};
    CaseSet cases{};
    std::optional<Case> parallelism{};
    Threshold threshold{}; ///< What a new course starts with.
    std::optional<TaskFunction> set_up{};
};

struct LectureStep {
    std::string name;
    double speed = 0;
};

struct Task {
    std::string name;
    std::string title;
    std::string header = "interface.h";
    std::string result = "result"; ///< What messages call all that a call gives.
    TaskFunction function;         ///< With pointers. Each track has its own form of it.
    /// A second function, which gets the sizes before the clock runs.
    std::optional<TaskFunction> set_up;
    Words forbidden; ///< Headers, libraries and Python's modules that no solution may use.
    /// What an assignment on the CUDA track takes, unless it says otherwise.
    Languages languages{Language::cpp};
    /// A solution's other source files are compiled and linked too.
    bool takes_several_sources = false;
    std::vector<TaskParameter> parameters;
    std::vector<TaskBuffer> buffers;

    std::string unit;
    double unit_size = 1e9; ///< The work in a second at a speed of 1.
    std::string work_means;
    /// The costs that are worth pointing out in this task, even when nothing has measured them.
    Words hints;
    std::vector<LectureStep> lecture; ///< Slowest first.

    // Formulas.
    std::string work;
    std::string traffic; ///< Empty unless the task is bound by bandwidth.
    Words promises;
    std::string small = "work <= 2e7 and outputs <= 400000";
    std::string sanitized = "work <= 2e6";
    std::string description; ///< A case's, with {name} for its parameters.

    std::map<Track, TaskTrack> tracks;
    TaskFiles files;
    /// Its code is compiled into espgrade, and `files` lacks the sources but for OpenCL's.
    bool is_built_in = false;
    /// Whether a course may add PQR files as cases.
    bool takes_molecules = false;
    /// Note codes that were released under another name for this task, by their usual name.
    std::map<std::string, std::string> renamed_notes;
    /// The first release had only one task, so its settings digest does not name the task, and
    /// writes a case in a shorter form. That task keeps this form, so that stored results count.
    bool has_short_digest = false;
    /// Of all but its cases that can change a verdict or a speed.
    std::string digest;
    /// Release 1.0 left out included files that are not called *.h, *.hpp or *.cuh. A course keeps
    /// such a digest, and so its results, until the task's code changes.
    bool digest_has_includes = true;

    /// Empty if there is no such file.
    [[nodiscard]] std::string_view file(const std::string& path) const;
    /// The code that a note has for this task.
    [[nodiscard]] std::string note_code(const std::string& usual) const {
        return renamed_notes.contains(usual) ? renamed_notes.at(usual) : usual;
    }
    /// "a, b and c", of the buffers in that memory. Empty if there are none.
    [[nodiscard]] std::string buffer_names(BufferMemory memory) const;
    [[nodiscard]] bool has_host_buffers() const;
    /// The interface and the headers that it includes, as one text.
    [[nodiscard]] std::string whole_interface() const;
    /// "cuda and cpu"
    [[nodiscard]] std::string track_names(std::string_view separator = " and ") const;
    /// Null if there is none.
    [[nodiscard]] const TaskBuffer* buffer_named(std::string_view wanted) const;
    /// Whether the parameter is a whole number on which the work or a buffer's shape depends.
    [[nodiscard]] bool is_size(std::size_t parameter) const;
    /// Throws an InputError if the task is not set on that track.
    [[nodiscard]] const TaskTrack& on(Track track) const;
};

using SharedTask = std::shared_ptr<const Task>;

/// A case that the task's own promises rule out.
class BrokenPromise : public InputError {
public:
    using InputError::InputError;
};

/// The task's code does not compile, or has crashed, hung or given nonsense. It would do so again.
class TaskFailure : public MachineError {
public:
    using MachineError::MachineError;
};

/// Throws an InputError with the file and the line. Messages put `folder` before the file's name.
Task read_task(TaskFiles files, const fs::path& folder, bool is_built_in = false);

/// A copy, with Task::digest_has_includes set and the digest to match.
SharedTask with_digest_of_includes(const Task& task, bool has_includes);

/// The task's headers that these of its files include, directly or not.
TaskFiles included_headers(const Task& task, Words names);

/// The source of each reference that a task may have: "gpu-tuned" is yardstick.cu.
std::map<std::string, std::string> reference_sources(const TaskFiles& files);

/// A case's macros, as "-DN=512".
Words as_define_flags(std::string_view macros);

/// `values` has one number for each parameter. Throws an InputError that completes "The case ...".
Case make_case(const Task& task, std::string name, const std::vector<double>& values);

/// A case without a name. Returns nothing if the task does not allow these values.
std::optional<Case> allowed_case(const Task& task, const std::vector<double>& values);

} // namespace espgrade
