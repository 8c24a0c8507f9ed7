#include "harness/run/kept_problems.hpp"

namespace espgrade {

Layout layout_of(const Case& recipe) { return Layout({recipe.atom_count, recipe.grid.size}); }

std::size_t stored_bytes_of(const Case& recipe) {
    return recipe.atom_count * sizeof(sAtom) + recipe.grid.points() * sizeof(Interval);
}

void KeptProblems::add(const SharedProblem& solved) {
    if (plans_.contains(solved)) {
        return;
    }
    const Layout layout = layout_of(solved->recipe);
    const std::array buffers{KeptBuffer{.offset = Layout::atoms,
                                        .bytes = layout.atoms_end - Layout::atoms,
                                        .input = std::as_bytes(std::span(solved->problem.atoms))},
                             KeptBuffer{.offset = layout.map,
                                        .bytes = layout.map_end - layout.map,
                                        .afterwards = Afterwards::expected_floats,
                                        .expected = std::as_bytes(std::span(solved->expected))}};
    plans_[solved] = keeper.store(buffers, layout.end);
}

} // namespace espgrade
