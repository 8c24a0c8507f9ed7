#include "harness/support/encoding.hpp"
#include "reference/coulomb/map/pqr.hpp"
#include "tests/support/program.hpp"

#include <gmock/gmock.h>

namespace espgrade {
namespace {

TEST(Pqr, ReadsFieldsThatRunTogether) {
    const std::vector<sAtom> atoms = parse_pqr(
        "REMARK 1.0\nHETATM10662  O   HOH A 12B    -51.730-160.850 100.250 -0.834 1.7 O\n");
    ASSERT_EQ(atoms.size(), 1);
    EXPECT_THAT((std::array{atoms[0].x, atoms[0].y, atoms[0].z, atoms[0].w}),
                testing::ElementsAre(-51.730F, -160.850F, 100.250F, -0.834F));
}

TEST(Pqr, TakesAChargeOfOneWithMoreDecimals) {
    EXPECT_EQ(
        parse_pqr("ATOM      1  NA   NA     1       0.000   0.000   0.000  1.0000  1.87\n").at(0).w,
        1);
}

TEST(Pqr, TakesFreeIonsThatFitTheColumnsOfPdb) {
    const std::string ion = "ATOM      1  K   ION     1      -4.000   0.000   0.000  1.00  1.00\n";
    EXPECT_EQ(parse_pqr(ion).at(0).w, 1);
    EXPECT_EQ(
        parse_pqr(ion + "ATOM      2  NA  ION     2       4.000   0.000   0.000  1.00  1.87\n")
            .size(),
        2);
}

TEST(Pqr, NamesWhatIsWrong) {
    for (const auto& [text, cause] :
         {std::pair("ATOM 1 N ALA 1 1.0 2.0 3.0 0.5 1.5\nATOM 2 C ALA 1 1.0 2.", "line 2"),
          {"ATOM      1  N   ALA A   1      11.104   6.134  -6.504  1.00 20.00           N\n",
           "PDB"},
          {"ATOM      1  N   ALA     1       0.000   0.000   0.000  1.00  1.87\n"
           "ATOM      2  CA  ALA     1       1.458   0.000   0.000  1.00  1.90\n",
           "more decimals"},
          {"ATOM      1  CA  ALA     1       0.000   0.000   0.000  1.00  0.00\n", "PDB"},
          {"REMARK radii first\nATOM 1 O WAT 1 0.000 0.000 0.000 1.600 -0.834\n",
           "line 2: the radius -0.834 is negative"},
          {"ATOM 1 N ALA 1 1.0 2.0 3.0 0.5 1.5\n\x1b[31mATOM\x1b[0m 2 C ALA 1 4.0 5.0 6.0 0.1 "
           "1.5\n",
           "line 2: it holds a terminal's colour codes"},
          {"", "no ATOM"}}) {
        EXPECT_THAT([input = text] { parse_pqr(input); },
                    testing::ThrowsMessage<PqrError>(testing::HasSubstr(cause)));
    }
}

TEST(Pqr, LosesNoAtomToAnInvisibleMark) {
    const std::string atom = "ATOM 1 N ALA 1 1.0 2.0 3.0 0.5 1.5\n";
    for (const char* mark : {"\uFEFF", "\u200B", "\u200E  ", "\x1a"}) {
        const std::vector<sAtom> atoms = parse_pqr(std::string(atom).append(mark).append(atom));
        ASSERT_EQ(atoms.size(), 2U);
        EXPECT_EQ(atoms.back().x, 1);
    }
    EXPECT_EQ(parse_pqr(atom + "#" + atom).size(), 1U);
}

TEST(Pqr, ReadsRealMolecules) {
    if (!fs::exists(test::molecule_folder() / "born-ion.pqr")) {
        GTEST_SKIP() << "the real molecules are absent";
    }
    for (const auto& [name, count, charge] : {std::tuple("born-ion", 1, 1.0),
                                              {"dmso-min", 10, 0},
                                              {"1d30", 796, -20},
                                              {"fas2", 906, 4.053},
                                              {"barnase", 1730, 2},
                                              {"mache", 8279, -10.004},
                                              {"1AFS_chain", 10524, 2},
                                              {"achbp", 16090, -49.67},
                                              {"fpocket_glued", 5, 0}}) {
        const std::vector<sAtom> atoms = parse_pqr(
            read_text_file(test::molecule_folder() / (name + std::string(".pqr")), 9 * mebibyte));
        double sum = 0;
        for (const sAtom& atom : atoms) {
            sum += atom.w;
        }
        EXPECT_EQ(atoms.size(), count) << name;
        EXPECT_NEAR(sum, charge, 1e-4) << name;
    }
}

} // namespace
} // namespace espgrade
