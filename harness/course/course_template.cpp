#include "harness/course/course_file.hpp"
#include "harness/support/text.hpp"

#include <fmt/core.h>

namespace espgrade {

std::string course_template(Track track) {
    const Course course = default_course(track);
    std::string timed;
    for (const Case& recipe : course.cases.timed) {
        timed += fmt::format("#     {{ name = \"{}\", atoms = {}, size = {}, spacing = {} }},\n",
                             recipe.name, recipe.atom_count, recipe.grid.size, recipe.grid.spacing);
    }
    return fmt::format(
        R"toml(# An espgrade course. Every key has a default, and this file holds no secret.
# A change under [build], [checks], [limits] or [cases] makes `grade` judge everything again.
# Any other change takes effect at once.

title = "{title}"
track = "{track}"  # "cuda" (kernel.cu) or "cpu" (kernel.cpp)

[working]
points = 25

[efficient]
points = 25
full_share = 0.75  # This share of the yardstick's speed earns all the points,
zero_share = 0.5   # and this one none.
# full_speed = 2500  # Or a speed in Gevals/s that earns all; two thirds of it earn none.

[bonus]
points = 20
# "proportional": by speed, as a share of the fastest entrant's.
# "rank": from all the points down to 1, by rank, for those at or above the mean speed. Beware: good
# kernels lie close together, so that noise moves many points, and getting faster can cost some.
rule = "proportional"
tie_share = 0.005  # Speeds this close tie.

[build]
flags = ["{flags}"]

[checks]
# Invalid accesses and races that leave the map right: "fail", "advise" or "off". CUDA track only.
sanitizer = "fail"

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
processes = 3
calls = 5  # For each process and case, after a warm-up.
drift = {drift}  # If the yardstick moves by more than this share, the timing is taken again.
allow_other_programs = false  # Time even while another program has the GPU open.
device = ""  # The grading device's name. On any other, `check` calls its points an estimate.

[cases]
molecules = []  # PQR files, relative to this folder, each checked as one more case.
molecule_size = 49  # Their grids' size.
# `extra` adds to the built-in cases, `checked` replaces them, and `timed` replaces the timed ones.
# extra = [{{ name = "mine", atoms = 100, size = 20, spacing = 0.5, charges = "mixed" }}]
# timed = [
{timed}# ]
)toml",
        fmt::arg("title", course.title), fmt::arg("track", name_of(track)),
        fmt::arg("flags", join(course.flags, "\", \"")), fmt::arg("drift", course.timing.drift),
        fmt::arg("timed", timed));
}

} // namespace espgrade
