// Real processes for the tests, espgrade above all.
#pragma once

#include "harness/compile/platform.hpp"
#include "leaderboard/records/feedback_json.hpp"

#include <nlohmann/json.hpp>

namespace espgrade::test {

struct Output {
    int status = 0; ///< 128 and the signal, if one ended it.
    std::string out;
    std::string err;

    [[nodiscard]] Json json() const { return Json::parse(out); }
};

class Child {
public:
    Child(const Words& command, const fs::path& folder);
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    ~Child();

    [[nodiscard]] pid_t id() const { return id_; }
    [[nodiscard]] bool is_running() const;
    /// False if it ends before its stderr holds `text`.
    [[nodiscard]] bool says(std::string_view text) const;
    [[nodiscard]] std::string said() const { return captured("err"); }
    Output wait();

private:
    [[nodiscard]] std::string captured(const char* name) const;

    ScratchFolder captures_;
    pid_t id_ = 0;
};

/// The process that has this name and descends from `ancestor`, or 0.
pid_t descendant_named(pid_t ancestor, const std::string& name);

/// False if it is not true within a minute.
bool eventually(const std::function<bool()>& is_true);

fs::path espgrade_program();
/// Holds submissions/ and tests/: the source tree, or the folder that the tests were copied with.
fs::path data_folder();
/// Real PQR files, which may be absent.
fs::path molecule_folder();

/// A folder to work in, as a user would.
class Desk {
public:
    [[nodiscard]] fs::path operator/(const fs::path& name) const { return scratch_.path() / name; }
    void write(const fs::path& name, std::string_view content) const;
    [[nodiscard]] std::string read(const fs::path& name) const;

    [[nodiscard]] Output run(const Words& command) const;
    [[nodiscard]] Output espgrade(const Words& arguments) const;
    /// Runs make in a folder of the desk, with espgrade on PATH.
    [[nodiscard]] Output make(const fs::path& folder, const Words& arguments) const;
    /// Throws unless it exits with 0.
    Output must(const Words& arguments) const; // NOLINT(modernize-use-nodiscard)
    /// The leaderboard's rows, by student.
    [[nodiscard]] std::map<std::string, Json> rows(const Words& options = {}) const;
    [[nodiscard]] std::string query(const std::string& sql) const;

private:
    ScratchFolder scratch_;
};

/// course.toml with one short timed case, and no demands on the machine's steadiness. `more` has
/// further sections.
std::string quick_course(std::string_view track, std::string_view more = "");
/// The same with a single small case, and no added ones.
std::string tiny_course(std::string_view track, std::string_view more = "");

/// A right solution for the CPU track. `prologue` starts its function.
std::string cpu_solution(std::string_view prologue = "", std::string_view preamble = "");

std::vector<std::string> note_codes(const Json& result, std::string_view kind = "");

} // namespace espgrade::test
