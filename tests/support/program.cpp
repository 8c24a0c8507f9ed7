#include "tests/support/program.hpp"

#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

#include <SQLiteCpp/SQLiteCpp.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>

#include <csignal>

namespace espgrade::test {

Child::Child(const Words& command, const fs::path& folder) {
    std::vector<char*> arguments;
    for (const std::string& word : command) {
        arguments.push_back(const_cast<char*>(word.c_str()));
    }
    arguments.push_back(nullptr);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 0, "/dev/null", O_RDONLY, 0);
    for (const auto& [descriptor, name] : {std::pair(1, "out"), {2, "err"}}) {
        posix_spawn_file_actions_addopen(&actions, descriptor, (captures_.path() / name).c_str(),
                                         O_WRONLY | O_CREAT, 0600);
    }
    posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
    errno = posix_spawnp(&id_, arguments[0], &actions, nullptr, arguments.data(), environ);
    if (errno != 0) {
        throw_system_failure("start " + command.front());
    }
    posix_spawn_file_actions_destroy(&actions);
}

Child::~Child() {
    if (id_ != 0) {
        kill(id_, SIGKILL);
        waitpid(id_, nullptr, 0);
    }
}

bool Child::is_running() const {
    siginfo_t state{};
    return waitid(P_PID, id_, &state, WEXITED | WNOHANG | WNOWAIT) == 0 && state.si_pid == 0;
}

std::string Child::captured(const char* name) const {
    return read_file(captures_.path() / name, 256 * mebibyte);
}

bool Child::says(std::string_view text) const {
    while (is_running() && !contains(captured("err"), text)) {
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    return contains(captured("err"), text);
}

Output Child::wait() {
    int status = 0;
    waitpid(std::exchange(id_, 0), &status, 0);
    return {WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status), captured("out"),
            captured("err")};
}

pid_t descendant_named(pid_t ancestor, const std::string& name) {
    std::map<pid_t, pid_t> parents;
    std::vector<pid_t> named;
    for (const fs::path& process : list_folder("/proc")) {
        const std::string status = read_untrusted_file(process / "stat", mebibyte).value_or("");
        // "ID (NAME) STATE PARENT ...". A regular expression is too slow to catch a brief process.
        const std::size_t name_end = status.rfind(") ");
        if (name_end == std::string::npos || status.at(name_end + 2) == 'Z') {
            continue;
        }
        const pid_t id = std::stoi(status);
        parents[id] = std::stoi(status.substr(name_end + 4));
        if (status.starts_with(fmt::format("{} ({}) ", id, name))) {
            named.push_back(id);
        }
    }
    for (const pid_t candidate : named) {
        pid_t next = candidate;
        while (next != 0 && next != ancestor) {
            next = parents[next];
        }
        if (next == ancestor) {
            return candidate;
        }
    }
    return 0;
}

bool eventually(const std::function<bool()>& is_true) {
    for (const Clock::time_point end = after(Seconds(60)); !is_true(); wait_for(Seconds(0.03))) {
        if (Clock::now() > end) {
            return false;
        }
    }
    return true;
}

fs::path espgrade_program() {
    return fs::read_symlink("/proc/self/exe").parent_path() / "espgrade";
}

fs::path data_folder() {
    const fs::path beside = espgrade_program().parent_path();
    return fs::exists(beside / "submissions") ? beside : ESPGRADE_SOURCE_DIR;
}

fs::path molecule_folder() {
    const std::string chosen = environment_variable("ESPGRADE_MOLECULES");
    return chosen.empty() ? data_folder() / "../shared/molecules" : fs::absolute(chosen);
}

void Desk::write(const fs::path& name, std::string_view content) const {
    fs::create_directories((*this / name).parent_path());
    write_file(*this / name, content);
}

std::string Desk::read(const fs::path& name) const {
    return read_file(*this / name, 256 * mebibyte);
}

Output Desk::run(const Words& command) const { return Child(command, scratch_.path()).wait(); }

Output Desk::espgrade(const Words& arguments) const {
    return run(Words{espgrade_program()} + arguments);
}

Output Desk::make(const fs::path& folder, const Words& arguments) const {
    const std::string path =
        espgrade_program().parent_path().string() + ':' + environment_variable("PATH");
    return run(Words{"env", "PATH=" + path, "make", "-C", folder} + arguments);
}

Output Desk::must(const Words& arguments) const {
    Output output = espgrade(arguments);
    if (output.status != 0) {
        throw std::runtime_error(fmt::format("espgrade {} exited with {}:\n{}{}",
                                             join(arguments, " "), output.status, output.out,
                                             output.err));
    }
    return output;
}

std::map<std::string, Json> Desk::rows(const Words& options) const {
    const Json board = must(Words{"leaderboard", "--format", "json"} + options).json();
    std::map<std::string, Json> by_student;
    for (const Json& row : board.at("rows")) {
        by_student[row.at("student")] = row;
    }
    return by_student;
}

std::string Desk::query(const std::string& sql) const {
    return SQLite::Database((*this / "espgrade.db").string(), SQLite::OPEN_READWRITE, 60'000)
        .execAndGet(sql)
        .getString();
}

std::string quick_course(std::string_view track, std::string_view more) {
    return fmt::format(R"(track = "{}"
timing = {{ processes = 1, extra_seconds = 0, drift = 1000, allow_other_programs = true }}
{}
[cases]
timed = [{{ name = "timed", atoms = 1000, size = 32, spacing = 0.5 }}]
)",
                       track, more);
}

std::string tiny_course(std::string_view track, std::string_view more) {
    return replace_all(quick_course(track, more), "atoms = 1000, size = 32",
                       "atoms = 50, size = 16") +
           "added = false\n"
           "checked = [{ name = \"small\", atoms = 5, size = 9, spacing = 0.7 }]\n";
}

std::string cpu_solution(std::string_view prologue, std::string_view preamble) {
    return fmt::format(R"(#include <unistd.h>
{}
void coulomb(const sAtom* atoms, int n, float gs, int size, float* grid) {{
    {}
    for (int i = 0; i < size * size * size; ++i)
        for (int a = 0; a < n; ++a) {{
            float x = i % size * gs - atoms[a].x, y = i / size % size * gs - atoms[a].y,
                  z = i / size / size * gs - atoms[a].z;
            grid[i] += atoms[a].w / sqrtf(x * x + y * y + z * z);
        }}
}}
)",
                       preamble, prologue);
}

std::vector<std::string> note_codes(const Json& result, std::string_view kind) {
    std::vector<std::string> codes;
    for (const Json& note : result.at("notes")) {
        if (kind.empty() || note.at("kind") == kind) {
            codes.push_back(note.at("code"));
        }
    }
    return codes;
}

} // namespace espgrade::test
