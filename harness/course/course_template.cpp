#include "harness/course/course_template.hpp"

#include "harness/course/molecule_cases.hpp"
#include "harness/support/toml_library.hpp"
#include "harness/task/case_table.hpp"

#include <fmt/format.h>
#include <ranges>
#include <sstream>

namespace espgrade {
namespace {

constexpr const char* zone_and_encoding =
    R"toml(time_zone = "UTC"  # Of the deadlines, and of times that name none. For example "Europe/Prague".
encoding = ""  # Of tables, and of names in archives, that are not UTF-8. For example "windows-1250".
)toml";

constexpr const char* late_policy = R"toml([late]
points_per_day = 2  # Off each part for being right or for speed, for each started day.
# percent_per_day = 25  # In place of that.
# last_day = 3  # Work that is more days late earns nothing.
slip_days = 0  # Late days that cost nothing, for each student over the whole course.
grace_minutes = 0
)toml";

constexpr const char* site_and_machines = R"toml([publish]
names = "pseudonym"  # Or "nickname", from the roster, or "real".
top = 0  # Show only the first ranks; 0 shows all.
leave_out = []  # Students who are not to appear in public.
url = ""  # Where the site will be, for the list of private addresses.

[serve]
url = ""  # Where students reach `espgrade serve`, for login links and the starter kit.
hand_ins_per_day = 30  # For each student, from midnight in the time zone above.
trials_per_day = 100
profiles_per_day = 20  # Trials with a profile. Each takes the GPU for a few seconds.
idle_seconds = 30  # Close ranks are timed again once the queue has been empty for so long.
user_header = ""  # For single sign-on: the header in which a proxy names the user,
proxies = []      # the addresses that may set it, or "unix" for a Unix socket,
staff = []        # the users who are instructors,
assistants = []   # and the teaching assistants.

[slurm]
partition = ""
account = ""
# gres = "gpu:1"  # By default this, or none on the CPU track.
cores = 4
minutes = 60  # For one task.
submissions_per_task = 20
options = []  # Further arguments for sbatch.

)toml";

} // namespace

std::string toml_text(const std::string& text) {
    std::ostringstream quoted;
    quoted << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
    return quoted.str();
}

std::string course_template(const Assignment& assignment) {
    const Task& task = *assignment.task;
    std::string timed;
    for (const Case& test_case : assignment.cases.timed) {
        timed += fmt::format("#     {},\n", case_as_toml(task, test_case));
    }
    Case example =
        *std::ranges::find_if(assignment.cases.checked | std::views::reverse, &Case::is_small);
    example.name = "mine";
    Words flags;
    std::ranges::transform(assignment.flags, std::back_inserter(flags), toml_text);
    return fmt::format(
        R"toml(# An espgrade course. Every key has a default, and this file holds no secret.
# A change of the task, or under [build], [checks], [limits] or [cases], makes `grade` judge everything again.
# Any other change takes effect at once.

title = {title}
task = {task}  # A name from `espgrade task list`, or the path of a task's folder.
track = "{track}"  # "cuda" (kernel.cu), "cpu" (kernel.cpp) or "opencl" (kernel.cl and host.cpp)
{opencl_device}{languages}
{zone}# files = ["report.pdf"]  # What students hand in beside the code.
# For other parts than the three below, and for further assignments, see the manual's course-toml.md.

[working]
points = 25
# deadline = 2027-03-21  # A date alone means the end of that day.

[efficient]
points = 25
# deadline = 2027-04-18 18:00:00
full_share = {full_share}  # This share of the yardstick's speed earns all the points,
zero_share = {zero_share}  # and this one none.
# full_speed = 2500  # Or a speed in {unit} that earns all; two thirds of it earn none.

[bonus]
points = 20
# deadline = 2027-05-09  # The bonus accepts nothing late.
# "proportional": by speed, as a share of the fastest entrant's. This holds if no rule is given.
# "capped": the same until someone passes the yardstick. Then the yardstick's speed earns nine tenths
# of the points, so that one brilliant entrant does not take everyone else's bonus.
# "rank": from all the points down to 1, by rank, for those at or above the mean speed. Beware: good
# kernels lie close together, so that noise moves many points, and getting faster can cost some.
rule = "capped"
tie_share = 0.005  # Speeds this close tie.

{late}
[exam]
points = 50

[grades]  # The least total for each, under any names. Passing is decided without the bonus.
A = 92
B = 86
C = 78
D = 72
E = 66
colloquium = 50

{shared}# To grade on several kinds of machine, name each. The lowest efficiency score then counts, and the
# bonus goes by the sum of the speeds. Each may have the three thresholds of [efficient].
# [[machines]]
# name = "old"
# device = "GTX 1080"  # A part of the device's name.
# full_speed = 400

[build]
flags = [{flags}]
{dialect}
[checks]
# Invalid accesses and races that leave the outputs right: "fail", "advise" or "off".
sanitizer = "fail"
trust_emulator = false  # With `timed = []`, true makes the verdicts of a machine without a GPU final.

[limits]
compile_seconds = 60
small_case_seconds = 5   # For one call. Slower than this fails.
large_case_seconds = 5   # For one call. Slower than this keeps the working points, but has no speed.
memory_mib = 4096
files_mib = 256
output_mib = 64
threads = 1024
managed_mib = 1024  # cudaMallocManaged; never more than half of the card's free memory.

[timing]
processes = {processes}  # Each entrant is timed in at least so many, unless its calls are slow.
steady = 0.001  # It gets further ones until its speed is known to this share,
extra_seconds = {extra}  # or until those of all entrants together have taken this long.
drift = {drift}  # If the yardstick moves by more than this share, the timing is taken again.
allow_other_programs = false  # Time even while another program has the GPU open.
keeper = true  # false times single calls by the host's clock, in place of the card's own.
card_mib = 0  # Plan as if the GPU had only this much memory. 0 stands for all of it.
device = ""  # A part of the name of the device whose results count. By default, the first used.

[cases]
added = true  # espgrade adds small cases of other sizes that the task allows. Results keep counting.
{molecules}# `extra` adds to the task's cases, `checked` replaces them, and `timed` replaces the timed ones.
# extra = [{example}]
# timed = [
{timed}# ]
)toml",
        fmt::arg("title", toml_text(assignment.title)),
        fmt::arg("task", toml_text(assignment.task_setting)), fmt::arg("unit", task.unit),
        fmt::arg("molecules", task.takes_molecules ? molecule_settings : ""),
        fmt::arg("example", case_as_toml(task, example)),
        fmt::arg("track", name_of(assignment.track)), fmt::arg("flags", join(flags, ", ")),
        fmt::arg("processes", assignment.timing.processes),
        fmt::arg("drift", assignment.timing.drift),
        fmt::arg("extra", assignment.timing.extra.count()), fmt::arg("timed", timed),
        fmt::arg("opencl_device", info_of(assignment.track).has_host_file()
                                      ? "opencl_device = \"\"  # A part of a name that `espgrade "
                                        "doctor` lists. By default, the first GPU.\n"
                                      : ""),
        fmt::arg("languages",
                 assignment.track == Track::cuda
                     ? "# languages = [\"cuda\", \"python\"]  # Also take a kernel.py, "
                       "with Triton, Numba, CuPy or PyCUDA.\n"
                     : ""),
        fmt::arg("dialect", info_of(assignment.track).uses_nvcc
                                ? "# The starter kit gets these two from the grading machine, "
                                  "unless you set them.\n"
                                  "# architecture = \"sm_75\"\n# standard = \"c++17\"\n"
                                : ""),
        fmt::arg("full_share", assignment.rubric.threshold.full_share),
        fmt::arg("zero_share", assignment.rubric.threshold.zero_share),
        fmt::arg("shared", site_and_machines), fmt::arg("zone", zone_and_encoding),
        fmt::arg("late", late_policy));
}

std::string course_template() {
    return fmt::format(
        R"toml(# An espgrade course. Each assignment has a file in the folder `assignments`.
# Every key has a default, a change takes effect at once, and these files hold no secret.

title = "GPU programming"
{}
{}
[exam]
points = 0

# The least total for each grade, under any names. The one with 0 fails. Without any, there are only points.
[grades]
# A = 90
# B = 80
# C = 70
# F = 0

{})toml",
        zone_and_encoding, late_policy, site_and_machines);
}

std::string assignment_template(const Assignment& assignment, const std::string& opens) {
    return fmt::format(
        R"toml(# The assignment {name}. It can also have [build], [checks], [limits], [timing], [cases] and its own
# [late], as the manual's course-toml.md describes. Paths start from the course's folder.

title = {title}
task = {task}  # A name from `espgrade task list`, or the path of a task's folder.
track = "{track}"
{opens}  # Until then, students learn nothing of it.
# deadline = 2027-03-21  # Of every part. A date alone means the end of that day.
# weight = 2  # Its points count so many times in the total.
# files = ["report.pdf"]  # What students hand in beside the code.

# Without [[parts]], it has 25 points for working, 25 for efficient and a bonus of 20. To set your own,
# list them all. The cases are: {cases}
#
# [[parts]]
# name = "right"
# kind = "correct"  # Or "speed", "contest" (speed against classmates) or "manual".
# points = 8
# partial = true  # Each case earns an equal share by itself.

[efficient]  # For every part for speed.
full_share = {full_share}  # This share of the yardstick's speed earns all the points,
zero_share = {zero_share}  # and this one none.

[bonus]  # For a contest.
rule = "capped"
)toml",
        fmt::arg("name", assignment.name), fmt::arg("title", toml_text(assignment.title)),
        fmt::arg("task", toml_text(assignment.task_setting)),
        fmt::arg("track", name_of(assignment.track)),
        fmt::arg("opens", opens.empty() ? "# opens = 2027-03-07" : "opens = " + toml_text(opens)),
        fmt::arg("cases",
                 join(mapped(listed_cases(assignment),
                             [](const Case& test_case) { return toml_text(test_case.name); }),
                      ", ")),
        fmt::arg("full_share", assignment.rubric.threshold.full_share),
        fmt::arg("zero_share", assignment.rubric.threshold.zero_share));
}

} // namespace espgrade
