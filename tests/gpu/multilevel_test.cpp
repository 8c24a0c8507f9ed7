#include "tests/gpu/gpu_test.hpp"
#include "tests/support/reference_sources.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

TEST_F(Gpu, HasAMultilevelReferenceThatIsRightEverywhere) {
    std::vector<Case>& cases = judge.assignment.cases.checked;
    cases.insert(cases.end(), {coulomb_case("dense", 1'000'000, 33, 0.5, Charges::positive),
                               coulomb_case("sparse", 300, 255, 2.9, Charges::negative),
                               coulomb_case("odd", 20'000, 97, 0.3)});
    Random random(4);
    MapProblem outside{random_molecule(20'000, {110, 0.5F}, Charges::positive, random),
                       {101, 0.5F}};
    cases.push_back(coulomb_case("outside", outside));
    for (const char* name : {"1d30", "fas2", "barnase", "mache", "1AFS_chain", "achbp"}) {
        if (const fs::path file = molecule_folder() / fmt::format("{}.pqr", name);
            fs::exists(file)) {
            cases.push_back(coulomb_case(name, centred_in_grid(read_molecule(file), 256)));
        }
    }
    std::cout << cases.size() << " cases, and the timed ones\n";
    judge.expect_right("gpu-multilevel", all_cases(judge.assignment));
}

TEST_F(Gpu, FlagsOnlyWhatIsFasterThanEveryReference) {
    // On this case the bound makes the reference take a lattice that is finer than it pays to.
    desk.write("course.toml",
               "[timing]\nprocesses = 1\nextra_seconds = 0\n[cases]\n"
               "timed = [{ name = 'one', atoms = 8192, size = 64, spacing = 0.5 }]\n");
    for (const auto& [student, atom_count] : {std::pair("coarse", 8192), {"direct", 0}}) {
        for (const SourceFile& file : multilevel_solution(56, atom_count)) {
            desk.write(fs::path("class") / student / file.name, file.text);
        }
    }
    const Output output = desk.must({"grade", "class"});
    std::cout << output.out;
    EXPECT_THAT(output.err,
                testing::ContainsRegex("review +coarse.*faster than the device's peak"));
    EXPECT_THAT(output.err,
                testing::Not(testing::ContainsRegex("review +direct[^\n]*faster than the")));
}

} // namespace
} // namespace espgrade::test
