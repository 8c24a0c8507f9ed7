#include "harness/cli/commands.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/compile/platform.hpp"
#include "harness/course/molecule_cases.hpp"
#include "harness/run/task_program.hpp"
#include "harness/run/worker_process.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"
#include "leaderboard/views/colour_scale.hpp"
#include "reference/coulomb/map/open_dx.hpp"
#include "reference/coulomb/multilevel/near_field.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

/// Of one e/Å, in the order of Units. kT/e is at 298.15 K.
constexpr std::array unit_factors{1.0F, 14.39965F, 560.456F};

void require_room_for(const Placement& placement) {
    constexpr int most_size = 1024;
    constexpr double bytes_a_point = 36; // The map, its copy, and its text twice.
    const double needed = std::pow(placement.size, 3) * bytes_a_point;
    const double present =
        static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
    if (placement.size > most_size || needed > present) {
        throw InputError(fmt::format("a grid of {}³ needs {:.0f} GB of memory; this machine has "
                                     "{:.0f} GB, and the limit is {}³. Give a wider --spacing or a "
                                     "smaller --size",
                                     placement.size, needed / 1e9, present / 1e9, most_size));
    }
}

bool is_multilevel_faster(const MapProblem& problem, const multilevel::Costs& costs) {
    const auto outside = std::ranges::count_if(problem.atoms, [&](const sAtom& atom) {
        return !multilevel::is_in_grid(multilevel::in_grid_steps(atom, problem.grid.spacing),
                                       problem.grid.size);
    });
    return multilevel::quickest_lattice(costs, static_cast<int>(problem.atoms.size()),
                                        problem.grid.size, static_cast<int>(outside))
        .has_value();
}

std::vector<float> map_by_fastest_reference(const MapProblem& problem, bool must_be_exact) {
    Assignment assignment = default_assignment(Track::cuda);
    std::optional<Platform> platform(std::in_place, assignment, PlatformChoice{});
    const bool has_gpu = platform->target() == Target::gpu;
    if (!has_gpu) {
        assignment = default_assignment(Track::cpu);
        platform.emplace(assignment, PlatformChoice{});
    }
    const bool is_exact =
        must_be_exact ||
        !is_multilevel_faster(problem, has_gpu ? multilevel::gpu_costs : multilevel::cpu_costs);
    const char* name = is_exact ? (has_gpu ? "gpu-fastest" : "cpu-parallel")
                                : (has_gpu ? "gpu-multilevel" : "cpu-multilevel");
    const Case test_case = coulomb_case("map", problem);
    tell(fmt::format("Computing it with {} on: {}{}", name, platform->machine.setup.device,
                     is_exact && !has_gpu && test_case.work > 1e11
                         ? ". That takes a while; twice the --spacing takes an eighth of it."
                         : ""));
    WorkerProcess worker(*platform, assignment.limits, platform->reference(name), {&test_case, 1});
    const Problem inputs = TaskProgram(*platform, assignment.limits).make_inputs(test_case, 0);
    const Call call = call_reference(worker, inputs, false);
    tell(fmt::format("The sum took {:.3g} s.", call.until_computed.count()));
    const auto* first = reinterpret_cast<const float*>(call.outputs.back().data());
    return {first, first + problem.grid.points()};
}

} // namespace

Exit run_map(const MapOptions& options) {
    const std::vector<sAtom> atoms = read_molecule(options.molecule);
    for (const fs::path& output : {options.output, options.picture}) {
        require_distinct(output, options.molecule);
        if (!output.empty()) {
            require_writable(output);
        }
    }
    const Placement placement = place_grid(atoms, options.spacing, options.size);
    require_room_for(placement);
    const int slice = options.slice.value_or(placement.size / 2);
    if (slice >= placement.size) {
        throw InputError(fmt::format("--slice {}: the last is {}", slice, placement.size - 1));
    }
    double charge = 0;
    for (const sAtom& atom : atoms) {
        charge += atom.w;
    }
    print_result(fmt::format("{}, net charge {:.3f} e; grid {}³ at {:.4g} Å, from ({:.3f}, {:.3f}, "
                             "{:.3f})\n",
                             counted(atoms.size(), "atom"), std::abs(charge) < 5e-4 ? 0 : charge,
                             placement.size, placement.spacing, placement.origin[0],
                             placement.origin[1], placement.origin[2]));

    std::vector<float> map =
        map_by_fastest_reference(placed_problem(atoms, placement), options.is_exact);
    mend_points_at_atoms(atoms, placement, map);
    for (float& value : map) {
        value *= unit_factors.at(static_cast<std::size_t>(options.units));
    }
    write_output(options.output, open_dx_text(map, placement, name_of(options.units)));
    if (!options.picture.empty()) {
        const std::size_t points = map.size() / placement.size;
        write_output(options.picture,
                     square_as_png(std::span(map).subspan(slice * points, points), placement.size));
    }
    return Exit::done;
}

} // namespace espgrade
