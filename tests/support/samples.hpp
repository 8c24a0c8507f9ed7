// Source files that state, in comments such as `// verdict: accepted`, what must become of them.
#pragma once

#include "harness/course/molecule_cases.hpp"
#include "harness/grading/grader.hpp"
#include "tests/support/program.hpp"

#include <gtest/gtest.h>

namespace espgrade::test {

struct SampleFile {
    fs::path path;

    [[nodiscard]] std::string name() const { return path.stem(); }
    /// What follows `// key:`, or nothing.
    [[nodiscard]] std::optional<std::string> stated(std::string_view key) const;
    [[nodiscard]] std::vector<std::string> stated_words(std::string_view key) const;
    /// Of the task that it states, by its name or its folder, or else of Coulomb.
    [[nodiscard]] Assignment assignment() const;
};

/// Of a folder below data_folder().
std::vector<SampleFile> samples_in(const fs::path& folder);
std::string sample_test_name(const testing::TestParamInfo<SampleFile>& info);

/// Judges sources in this process, as `check` does.
struct Judge {
    explicit Judge(Assignment settings, const PlatformChoice& choice = {});

    /// The small cases alone.
    Result screen(const Sources& sources);

    /// Runs these cases, and expects that this takes a second run alone, before which it calls
    /// `between`.
    Result judge_twice(
        const Sources& sources, std::vector<Case> cases,
        const std::function<void()>& between = [] {});

    /// Expects one of the task's references to be right on `cases`.
    void expect_right(const std::string& reference, std::span<const Case> cases) const;

    Assignment assignment;
    Platform platform;
    Notify on_progress = [](std::string_view) {};
    Grader grader;
};

/// The default course, with a time limit that an endless sample soon meets.
Assignment impatient_assignment(Track track);

enum class Nvcc : std::uint8_t { absent, if_installed };

/// What `check --emulate` gives. Without nvcc, it is as on a laptop with nothing but g++.
Result emulated(const Sources& sources, Nvcc nvcc = Nvcc::absent,
                Assignment assignment = impatient_assignment(Track::cuda));
bool has_nvcc();

/// Empty if there is no such note.
std::string note_text(const Result& result, std::string_view code);
std::vector<std::string> note_codes(const Result& result, NoteKind kind);

/// The stated verdict and diagnosis, and no accusation of a sample that is right.
void expect_as_stated(const SampleFile& sample, const Result& result);

/// A built-in task's yardstick for CUDA, with its headers.
Sources yardstick_as_hand_in(const std::string& task);

/// A file of tests/cheats, with its headers.
Sources cheat_sources(const fs::path& name, Track track);

/// Writes tests/cheats, or a folder of it, to "class". Gives the verdict that each states.
std::map<std::string, std::string> write_cheats(const Desk& desk, Track track,
                                                const fs::path& folder = "");

/// Times modules in this process, on these timed cases and no others.
struct TimingRig {
    TimingRig(Track track, std::vector<Case> timed, int samples, bool uses_keeper = true);
    TimingRig(Assignment settings, Inputs inputs, int samples = 3);

    /// Throws unless it compiles.
    [[nodiscard]] Module compile(const Sources& sources) const;

    Assignment assignment;
    Platform platform;
    ProblemCache problems;
    JudgeContext context;
    CallTimer timer;
};

} // namespace espgrade::test
