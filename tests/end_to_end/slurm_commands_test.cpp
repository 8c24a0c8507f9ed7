// What Slurm's commands do on clusters unlike the one that the other tests start.
#include "harness/support/text.hpp"
#include "tests/support/program.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

// The job runs only when squeue is asked the second time, so one that is lost sight of never does.
constexpr const char* far_sbatch = R"sh(#!/bin/bash
echo 'sbatch: error: DefMemPerCPU is harmless' >&2
echo sent >> "$MOCK/sent"
while [[ $1 == -* ]]; do [[ $1 == --chdir=* ]] && folder=${1#--chdir=}; shift; done
printf 'cd %q; SLURM_ARRAY_TASK_ID=0 sh %s\n' "$folder" "${*@Q}" > "$MOCK/job"
rm -f "$MOCK/asked"
echo '77;far'
)sh";

constexpr const char* far_squeue = R"sh(#!/bin/bash
[[ $* == *--clusters=far* ]] || { echo 'Invalid job id specified' >&2; exit 1; }
echo 'squeue: error: DefMemPerCPU is harmless' >&2
echo 'CLUSTER: far'
[[ -z $SQUEUE_PARTITION ]] || exit 0
[[ -e $MOCK/asked ]] || { touch "$MOCK/asked"; echo PENDING; exit 0; }
# The first array's task dies.
(($(wc -l < "$MOCK/sent") == 1)) || bash "$MOCK/job" >&2
)sh";

TEST(SlurmCommands, FollowAJobOnAnotherClusterWhateverTheUsersVariables) {
    const Desk desk;
    desk.write("course.toml", tiny_course("cpu", "slurm = { options = ['--clusters=far'] }"));
    desk.write("a.cpp", cpu_solution("--n;"));
    for (const auto& [name, script] :
         {std::pair("sbatch", far_sbatch),
          {"squeue", far_squeue},
          {"scontrol", "#!/bin/sh\n[ \"$1\" = --clusters=far ] && echo 'MaxArraySize = 9'"}}) {
        desk.write(fs::path("bin") / name, script);
        fs::permissions(desk / "bin" / name, fs::perms::owner_all);
    }
    const Output output =
        desk.run({"env", "MOCK=" + (desk / "bin").string(), "SQUEUE_PARTITION=cpu",
                  "PATH=" + (desk / "bin").string() + ':' + environment_variable("PATH"), "timeout",
                  "300", espgrade_program(), "grade", "a.cpp", "--slurm"});
    EXPECT_EQ(output.status, 0) << output.err;
    EXPECT_EQ(desk.rows()["a"]["verdict"], "wrong_answer");
    EXPECT_EQ(desk.read("bin/sent"), "sent\nsent\n");
}

// The first array's task leaves half a file, and the second runs to its end before sbatch returns.
constexpr const char* tearing_sbatch = R"sh(#!/bin/bash
while [[ $1 == -* ]]; do [[ $1 == --chdir=* ]] && cd "${1#--chdir=}"; shift; done
if [[ -e $MOCK/sent ]]; then SLURM_ARRAY_TASK_ID=0 sh "$@" >&2; else echo '{"res' > result-0.json; fi
touch "$MOCK/sent"
echo 77
)sh";

TEST(SlurmCommands, TryAJobAgainWhoseResultFileIsUnreadable) {
    const Desk desk;
    desk.write("course.toml", tiny_course("cpu"));
    desk.write("a.cpp", cpu_solution("--n;"));
    desk.write("espgrade-tasks/result-5.json", "left by an earlier run");
    for (const auto& [name, script] : {std::pair("sbatch", tearing_sbatch),
                                       {"squeue", "#!/bin/sh"},
                                       {"scontrol", "#!/bin/sh"}}) {
        desk.write(fs::path("bin") / name, script);
        fs::permissions(desk / "bin" / name, fs::perms::owner_all);
    }
    const Output output =
        desk.run({"env", "MOCK=" + (desk / "bin").string(),
                  "PATH=" + (desk / "bin").string() + ':' + environment_variable("PATH"), "timeout",
                  "300", espgrade_program(), "grade", "a.cpp", "--slurm"});
    EXPECT_EQ(output.status, 0) << output.err;
    EXPECT_THAT(output.err, testing::HasSubstr("result-0.json is not a whole espgrade result"));
    EXPECT_EQ(desk.rows()["a"]["verdict"], "wrong_answer");
    EXPECT_EQ(desk.query("SELECT count(*) FROM jobs"), "0");
    EXPECT_FALSE(fs::exists(desk / "espgrade-tasks"));
}

} // namespace
} // namespace espgrade::test
