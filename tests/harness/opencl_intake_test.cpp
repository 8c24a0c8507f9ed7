// A hand-in of the OpenCL track is two files, which have to find each other.
#include "harness/intake/hand_ins.hpp"
#include "harness/task/generated_code.hpp"
#include "tests/support/program.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

/// For each student, the texts of their sources, or the problem.
std::map<std::string, std::string> opencl_hand_ins(const std::vector<fs::path>& paths) {
    std::map<std::string, std::string> found;
    for (const HandIn& hand_in :
         collect_hand_ins(paths, {Track::opencl, {}, {}, built_in_task(default_task_name)})
             .hand_ins) {
        std::string& text = found[hand_in.student] = hand_in.problem;
        for (const SourceFile& file : hand_in.sources) {
            text += trimmed(file.text).back();
        }
    }
    return found;
}

TEST(OpenClIntake, PairsEachKernelWithItsHostCode) {
    const Desk desk;
    const std::string defines = "void coulomb() {} //";
    for (const auto& [name, text] : std::map<std::string, std::string>{
             {"plain/kernel.cl", "#include \"k.h\"\nk"},
             {"plain/host.cpp", "#include \"u.h\"\nh"},
             {"plain/k.h", "1"},
             {"plain/u.h", "2"},
             {"renamed/src/Coulomb.CL", "k"},
             {"renamed/src/main.cpp", "m"},
             {"renamed/src/launch.cpp", defines + 'h'},
             {"kit/kernel.cl", "k"},
             {"kit/host (2).cpp", "h"},
             {"kit/host.cpp",
              skeleton_sources(*built_in_task(default_task_name), Track::opencl).back().text},
             {"loose.cl", "k"},
             {"loose.cpp", "h"},
             {"suffixed_kernel.cl", "k"},
             {"suffixed_host.cpp", "h"},
             {"canvas_7_11_kernel-1.cl", "k"},
             {"canvas_7_12_host-1.cpp", "h"},
             {"Moodle_3_assignsubmission_file_kernel.cl", "k"},
             {"Moodle_3_assignsubmission_file_host.cpp", "h"},
             {"half/kernel.cl", "k"},
             {"unclear/kernel.cl", "k"},
             {"unclear/a.cpp", defines + 'a'},
             {"unclear/b.cpp", defines + 'b'}}) {
        desk.write("class/" + name, text);
    }
    const std::map<std::string, std::string> expected{
        {"plain", "kh12"},
        {"renamed", "kh"},
        {"kit", "kh"},
        {"loose", "kh"},
        {"suffixed", "kh"},
        {"canvas_7", "kh"},
        {"Moodle", "kh"},
        {"half", "kernel.cl comes without its host.cpp"},
        {"unclear", "it is unclear which file is meant: a.cpp, b.cpp"}};
    EXPECT_EQ(opencl_hand_ins({desk / "class"}), expected);
    EXPECT_THAT(opencl_hand_ins({desk / "class/plain/kernel.cl", desk / "class/loose.cl",
                                 desk / "class/loose.cpp"}),
                testing::ElementsAre(testing::Pair("loose", "kh"), testing::Pair("plain", "kh12")));
}

} // namespace
} // namespace espgrade::test
