#include "harness/course/molecule_cases.hpp"

#include "harness/course/course_file.hpp"
#include "harness/support/encoding.hpp"
#include "harness/support/toml_section.hpp"
#include "reference/coulomb/map/pqr.hpp"

#include <fmt/core.h>

namespace espgrade {

Case coulomb_case(std::string name, int atom_count, int size, double spacing, Charges charges) {
    return make_case(*built_in_task(default_task_name), std::move(name),
                     {static_cast<double>(atom_count), static_cast<double>(size), spacing,
                      static_cast<double>(charges)});
}

Case coulomb_case(std::string name, const MapProblem& problem) {
    const std::vector<sAtom>& atoms = problem.atoms;
    Case test_case = coulomb_case(std::move(name), static_cast<int>(atoms.size()),
                                  problem.grid.size, problem.grid.spacing);
    test_case.file = std::make_shared<const std::string>(
        reinterpret_cast<const char*>(atoms.data()), atoms.size() * sizeof(sAtom));
    return test_case;
}

void read_molecule_cases(TomlSection& section, const fs::path& folder, Assignment& assignment) {
    int grid_size = 49;
    Words molecules;
    section.read("molecule_size", grid_size, {1, 512});
    section.read("molecules", molecules);
    for (const std::string& molecule : molecules) {
        const fs::path& path = assignment.molecule_files.emplace_back(folder / molecule);
        try {
            assignment.cases.checked.push_back(
                coulomb_case(path.stem(), centred_in_grid(read_molecule(path), grid_size)));
        } catch (const InputError& error) {
            section.refuse("molecules", fmt::format("cannot be used: {}", error.what()));
        }
    }
}

std::vector<sAtom> read_molecule(const fs::path& path) {
    try {
        std::vector<sAtom> atoms = parse_pqr(read_source_file(path, 256 * mebibyte));
        if (std::ranges::all_of(atoms, [](const sAtom& atom) { return atom.w == 0; })) {
            throw PqrError("every charge is zero");
        }
        return atoms;
    } catch (const PqrError& error) {
        throw InputError(fmt::format("{}: {}", path.string(), error.what()));
    }
}

} // namespace espgrade
