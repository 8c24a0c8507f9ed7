#include "harness/support/text.hpp"
#include "reference/random.hpp"
#include "tests/support/program.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <sstream>

namespace espgrade::test {
namespace {

using testing::HasSubstr;

std::vector<double> values_in(const std::string& open_dx) {
    std::istringstream data(open_dx.substr(open_dx.find("follows") + 7));
    return {std::istream_iterator<double>(data), {}};
}

/// A map of 5³ points, 1 Å apart, read as OpenDX lays it out.
class Map : public testing::Test {
protected:
    void compute(const std::string& pqr, const Words& options = {}) {
        desk.write("in.pqr", pqr);
        summary = desk.must(Words{"map", "in.pqr", "--output", "out.dx", "--size", "5", "--spacing",
                                  "1"} +
                            options)
                      .out;
        text = desk.read("out.dx");
        values = values_in(text);
        ASSERT_EQ(values.size(), 125);
    }

    [[nodiscard]] double at(int x, int y, int z) const { return values.at((x * 5 + y) * 5 + z); }

    Desk desk;
    std::string summary;
    std::string text;
    std::vector<double> values;
};

TEST_F(Map, OfAnIonFollowsCoulombsLawInEachUnit) {
    const std::string ion = "ATOM 1 I ION 1 10.0 20.0 -30.0 1.0 2.0\n";
    compute(ion, {"--png", "slice.png"});
    EXPECT_THAT(summary, HasSubstr("1 atom, net charge 1.000 e"));
    EXPECT_THAT(text, HasSubstr("origin 8.000000 18.000000 -32.000000\ndelta 1 0 0\n"));
    EXPECT_EQ(at(2, 2, 2), 0);
    EXPECT_NEAR(at(2, 2, 4), 0.5, 1e-5);
    EXPECT_NEAR(at(0, 1, 4), 1.0 / 3, 1e-5);
    EXPECT_THAT(desk.read("slice.png"), testing::StartsWith("\x89PNG"));
    compute(ion, {"--units", "V"});
    EXPECT_NEAR(at(2, 2, 3), 14.39965, 1e-4);
    compute(ion, {"--units", "kT/e"});
    EXPECT_NEAR(at(2, 2, 3), 560.456, 1e-2);
}

TEST_F(Map, OfADipoleKeepsItsAxis) {
    compute("ATOM 1 A X 1 -1.0 0.0 0.0 1.0 1.0\nATOM 2 B X 1 1.0 0.0 0.0 -1.0 1.0\n");
    EXPECT_NEAR(at(0, 2, 2), 1 - 1.0 / 3, 1e-5);
    EXPECT_NEAR(at(2, 0, 4), 0, 1e-5);
    EXPECT_NEAR(at(1, 2, 2), -0.5, 1e-6); // On the first atom, only the second counts.
}

TEST_F(Map, OfAnAsymmetricMoleculeHasEveryAxisInPlace) {
    compute("ATOM 1 A X 1 -0.25 -0.5 -0.75 1.0 1.0\nATOM 2 B X 1 0.25 0.5 0.75 -0.3 1.0\n");
    EXPECT_NEAR(at(0, 3, 4), 1 / std::hypot(1.75, 1.5, 2.75) - 0.3 / std::hypot(2.25, 0.5, 1.25),
                1e-5);
}

TEST_F(Map, OfManyAtomsIsByMultilevelSummationUnlessToldOtherwise) {
    Random random(1);
    std::string pqr;
    for (int i = 1; i <= 6000; ++i) {
        // A hundredth of them lie on points of the grid.
        const auto place = [&] {
            return i % 100 == 0 ? 0.5 * static_cast<double>(random.below(40))
                                : random.between(0, 20);
        };
        pqr += fmt::format("ATOM {} A X 1 {:.3f} {:.3f} {:.3f} {:.3f} 1.0\n", i, place(), place(),
                           place(), random.between(-1, 1));
    }
    desk.write("in.pqr", pqr + "ATOM 6001 A X 1 0.0 0.0 0.0 1.0 1.0\n"
                               "ATOM 6002 A X 1 20.0 20.0 20.0 1.0 1.0\n");
    const auto map_by = [&](const char* reference, const Words& options) {
        EXPECT_THAT(
            desk.must(Words{"map", "in.pqr", "--output", "out.dx", "--size", "101"} + options).err,
            testing::ContainsRegex(reference));
        return values_in(desk.read("out.dx"));
    };
    const std::vector<double> quick = map_by("pu-multilevel", {"--spacing", "0.5"});
    const std::vector<double> exact =
        map_by("gpu-fastest|cpu-parallel", {"--spacing", "0.5", "--exact"});
    ASSERT_EQ(quick.size(), 101 * 101 * 101);
    ASSERT_EQ(exact.size(), quick.size());
    // The bound is never below 0.002 here, and far more beside an atom.
    EXPECT_TRUE(std::ranges::equal(quick, exact, [](double one, double other) {
        return std::abs(one - other) < 0.002 + 1e-3 * std::abs(other);
    }));
}

TEST_F(Map, NamesWhatIsWrongAndWritesNothing) {
    desk.write("ion.pqr", "ATOM 1 I ION 1 0.0 0.0 0.0 1.0 2.0\n");
    desk.write("neutral.pqr", "ATOM 1 I ION 1 0.0 0.0 0.0 0.0 2.0\n");
    for (const auto& [arguments, cause] : {std::pair(Words{"neutral.pqr"}, "every charge is zero"),
                                           {{"ion.pqr", "--spacing", "0.002"}, "GB of memory"},
                                           {{"ion.pqr", "--png", "ion.pqr"}, "overwrite"},
                                           {{"ion.pqr", "--spacing", "nan"}, "--spacing"}}) {
        const Output output = desk.espgrade(Words{"map", "--output", "out.dx"} + arguments);
        EXPECT_EQ(output.status, 2);
        EXPECT_THAT(output.err, HasSubstr(cause));
    }
    EXPECT_FALSE(fs::exists(desk / "out.dx"));
}

TEST(Bench, ListsTheStepsInOrder) {
    const Json rows = Desk().must({"bench", "--json"}).json()["rows"];
    const Words on_cpu{"cpu-naive", "cpu-cached", "cpu-vector", "cpu-parallel"};
    const Words steps = rows.size() == 5
                            ? on_cpu + Words{"cpu-multilevel"}
                            : on_cpu + Words{"gpu-naive",      "gpu-tuned",      "gpu-fastest",
                                             "gpu-rsqrt-peak", "cpu-multilevel", "gpu-multilevel"};
    ASSERT_EQ(rows.size(), steps.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
        EXPECT_EQ(rows[i]["name"], steps[i]);
        EXPECT_GT(rows[i]["speed"], 0);
    }
}

} // namespace
} // namespace espgrade::test
