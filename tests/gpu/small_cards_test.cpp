// What a card with slow double precision and little memory needs of espgrade.
#include "tests/gpu/gpu_test.hpp"
#include "tests/support/expected_values.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <dlfcn.h>

namespace espgrade::test {
namespace {

TEST_F(Gpu, HasExpectedValuesThatAgreeWithDoublePrecision) {
    for (const Track track : {Track::cuda, Track::opencl}) {
        const Platform coulomb(default_assignment(track), {});
        // The large cases, one atom, a million of one sign, and the extreme spacings.
        for (const std::vector<double>& parameters : {std::vector<double>{32768, 128, 0.5, 0},
                                                      {16000, 160, 0.47, 0},
                                                      {263, 161, 0.7, 0},
                                                      {1, 256, 0.3, 0},
                                                      {1'000'000, 16, 0.7, 1},
                                                      {300, 64, 0.001, 2},
                                                      {300, 64, 1000, 0}}) {
            expect_exact_enough(coulomb, parameters);
        }
        expect_exact_enough(
            Platform(default_assignment(track, built_in_task("matrix-product")), {}), {2700});
    }
    const Platform galaxies(default_assignment(Track::cuda, built_in_task("galaxies")), {});
    expect_exact_enough(galaxies, {2000});
    expect_exact_enough(galaxies, {140'000});
}

/// What all programs have of the card at this moment, by NVML.
std::size_t used_bytes(const std::string& uuid) {
    static void* const library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
    const auto call = [](const char* name, auto... arguments) {
        return reinterpret_cast<int (*)(decltype(arguments)...)>(dlsym(library, name))(
            arguments...);
    };
    static const int started = call("nvmlInit_v2");
    void* card = nullptr;
    std::array<unsigned long long, 3> total_free_used{};
    EXPECT_EQ(started + call("nvmlDeviceGetHandleByUUID", uuid.c_str(), &card), 0);
    EXPECT_EQ(call("nvmlDeviceGetMemoryInfo", card, total_free_used.data()), 0);
    return total_free_used[2];
}

class GpuOf4Gb : public Gpu, public testing::WithParamInterface<std::string> {};

TEST_P(GpuOf4Gb, GradesTheTask) {
    const fs::path folder = data_folder() / "reference" / GetParam();
    desk.write(
        "course.toml",
        fmt::format("task = '{}'\ntiming = {{ card_mib = 4096, processes = 1, extra_seconds = 0 }}",
                    GetParam()));
    for (const char* student : {"a", "b", "c", "d"}) {
        desk.write(fmt::format("class/{}.cu", student),
                   read_file(GetParam() == "coulomb"
                                 ? data_folder() / "submissions/cuda/tuned-shared-tiles.cu"
                                 : folder / "yardstick.cu",
                             mebibyte));
    }
    const std::string uuid = judge.platform.gpu.value_or(espgrade::Gpu{}).uuid;
    const std::size_t before = used_bytes(uuid);
    std::size_t most = before;
    Child grading({espgrade_program(), "grade", "class"}, desk / "");
    for (; grading.is_running(); wait_for(Seconds(0.005))) {
        most = std::max(most, used_bytes(uuid));
    }
    const Output output = grading.wait();
    fmt::print("{} takes at most {} MiB\n", GetParam(), (most - before) / mebibyte);
    EXPECT_LT(most - before, 4096 * mebibyte);
    EXPECT_THAT(output.err, testing::Not(testing::HasSubstr("host's clock")));
    EXPECT_EQ(desk.rows()["a"]["rank"], 1) << output.err;
}

INSTANTIATE_TEST_SUITE_P(Gpu, GpuOf4Gb, testing::ValuesIn(built_in_task_names()),
                         [](const auto& tested) { return replace_all(tested.param, "-", "_"); });

} // namespace
} // namespace espgrade::test
