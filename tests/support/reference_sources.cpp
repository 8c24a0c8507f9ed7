#include "tests/support/reference_sources.hpp"

#include "harness/support/tokens.hpp"
#include "tests/support/program.hpp"

#include <fmt/core.h>

namespace espgrade::test {

Sources with_reference_headers(const std::string& kernel) {
    Sources sources{{"kernel.cu", kernel}};
    for (std::size_t i = 0; i < sources.size(); ++i) {
        const std::string text = sources[i].text;
        for (const auto& [name, is_quoted] : includes_in(text)) {
            if (is_quoted && std::ranges::count(sources, name, &SourceFile::name) == 0) {
                sources.push_back({std::string(name), read_file(data_folder() / name, mebibyte)});
            }
        }
    }
    return sources;
}

Sources multilevel_solution(int lattice_size, int atom_count) {
    return with_reference_headers(fmt::format(R"(
        #include "reference/coulomb/kernels/gpu_direct_sum.cuh"
        #include "reference/coulomb/multilevel/gpu_summation.cuh"
        void coulomb(const sAtom* atoms, int n, float gs, int size, float* grid) {{
            using namespace espgrade::multilevel;
            if (n != {}) return mixed_roots::add_map(atoms, n, gs, size, grid);
            static GpuSummation summation(lattice_of_size({}, size), n, size);
            summation.add_map(atoms, gs, grid);
        }})",
                                              atom_count, lattice_size));
}

} // namespace espgrade::test
