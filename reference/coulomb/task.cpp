#include "problem.h"

#include "reference/coulomb/causes/hypotheses.hpp"
#include "reference/coulomb/map/molecule.hpp"

#include <cstring>

namespace {

espgrade::MapProblem map_problem(const Problem& problem) {
    return {{problem.atoms.begin(), problem.atoms.end()}, {problem.gSize, problem.gs}};
}

} // namespace

void make_inputs(Problem& problem, Random& random) {
    // A real molecule comes as the bytes of its atoms, placed in the grid already.
    if (problem.file.size() == problem.atoms.size() * sizeof(sAtom)) {
        std::memcpy(problem.atoms.begin(), problem.file.begin(), problem.file.size());
        return;
    }
    std::ranges::copy(espgrade::random_molecule(problem.nAtoms, {problem.gSize, problem.gs},
                                                espgrade::Charges(problem.charges), random),
                      problem.atoms.begin());
}

void solve(const Problem& problem, Answer& answer) {
    const auto wanted = answer.grid.wanted();
    const espgrade::ExpectedMap values =
        wanted.empty()
            ? espgrade::exact_map(map_problem(problem))
            : espgrade::exact_points(map_problem(problem), {wanted.begin(), wanted.end()});
    for (std::size_t i = 0; i < values.size(); ++i) {
        answer.grid[wanted.empty() ? i : wanted[i]] = values[i];
    }
}

Cause likely_cause(const std::vector<Failure>& failures) {
    std::vector<espgrade::WrongMap> maps;
    maps.reserve(failures.size());
    for (const Failure& failure : failures) {
        maps.push_back({failure.case_name,
                        map_problem(failure.problem),
                        {&failure.expected.grid[0], failure.expected.grid.size()},
                        {failure.got.grid.begin(), failure.got.grid.end()}});
    }
    return espgrade::cause_of_wrong_maps(maps).value_or(Cause{});
}
