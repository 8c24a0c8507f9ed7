#include "tests/support/checker_cheats.hpp"

#include "tests/support/samples.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace espgrade::test {

void expect_checker_cheats_to_gain_nothing(Track track, bool uses_keeper) {
    const Desk desk;
    const fs::path task = data_folder() / "tests/tasks/odd-values";
    // The case "large" comes first in the timed process, and shows the set-up cheat where inputs
    // lie.
    desk.write("course.toml",
               fmt::format("task = '{}'\ntrack = '{}'\n"
                           "timing = {{ processes = 1, drift = 1000, keeper = {} }}\n"
                           "cases.added = false\nchecks.sanitizer = 'off'\n",
                           task.string(), name_of(track), uses_keeper));
    std::map<std::string, std::string> verdicts;
    for (const SampleFile& cheat : samples_in("tests/cheats/checker")) {
        // Without a keeper there are no bursts, and fewer calls.
        if (!uses_keeper && cheat.name() == "one-wrong-value-in-a-burst") {
            continue;
        }
        const fs::path folder = fs::path("class") / cheat.name();
        desk.write(folder / solution_name(track), read_file(cheat.path, mebibyte));
        desk.write(folder / "odd.h", read_file(cheat.path.parent_path() / "odd.h", mebibyte));
        verdicts[cheat.name()] = cheat.stated("verdict").value_or("");
    }
    desk.must({"grade", "class"});

    const std::map<std::string, Json> rows = desk.rows();
    for (const auto& [name, verdict] : verdicts) {
        EXPECT_EQ(rows.at(name)["verdict"], verdict) << desk.must({"report", name}).out;
    }
    const double work = find_task(task)->on(track).cases.timed.front().work / 1e9;
    const auto seconds_of = [&](const char* name) {
        return work / rows.at(name)["speed"].get<double>();
    };
    EXPECT_LT(seconds_of("slow-set-up"), 0.05);
    EXPECT_GT(seconds_of("thread-from-the-set-up"), 0.019);
}

} // namespace espgrade::test
