#include "tests/support/samples.hpp"

#include "harness/compile/platform.hpp"
#include "harness/course/task_source.hpp"
#include "harness/judge/explain.hpp"
#include "harness/support/text.hpp"
#include "leaderboard/views/result_view.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace espgrade::test {

std::optional<std::string> SampleFile::stated(std::string_view key) const {
    const auto groups =
        search_lines(read_file(path, mebibyte), fmt::format("^(?://|#) {}: ?(.*)", key).c_str());
    return groups ? std::optional(groups->at(1)) : std::nullopt;
}

std::vector<std::string> SampleFile::stated_words(std::string_view key) const {
    const std::string text = stated(key).value_or("");
    const std::vector<std::string_view> words = split(text, ' ');
    return {words.begin(), words.end()};
}

Assignment SampleFile::assignment() const {
    const std::string task = stated("task").value_or(default_task_name);
    return default_assignment(
        track_of(path).value_or(Track::cuda),
        find_task(contains(task, "/") ? (data_folder() / task).string() : task));
}

std::vector<SampleFile> samples_in(const fs::path& folder) {
    std::vector<SampleFile> samples;
    for (const fs::path& path : list_folder(data_folder() / folder)) {
        if (track_of(path)) {
            samples.push_back({path});
        }
    }
    return samples;
}

std::string sample_test_name(const testing::TestParamInfo<SampleFile>& info) {
    return replace_all(info.param.name(), "-", "_");
}

Judge::Judge(Assignment settings, const PlatformChoice& choice)
    : assignment(std::move(settings)), platform(assignment, choice),
      grader(platform, assignment,
             {.notify = [this](std::string_view text) { on_progress(text); }}) {}

Result Judge::screen(const Sources& sources) {
    return grader.run({.sources = sources, .only_cases = small_cases(assignment)}).result;
}

Result emulated(const Sources& sources, Nvcc nvcc, Assignment assignment) {
    Judge judge(std::move(assignment), {.emulate = true});
    if (nvcc == Nvcc::absent) {
        judge.platform.toolkit.reset();
    }
    return judge.grader.run({sources}).result;
}

bool has_nvcc() { return find_cuda_toolkit(find_host_compiler()).has_value(); }

std::string note_text(const Result& result, std::string_view code) {
    const Note* found = result.feedback.find(code);
    return found != nullptr ? found->text : "";
}

Result Judge::judge_twice(const Sources& sources, std::vector<Case> cases,
                          const std::function<void()>& between) {
    bool ran_alone = false;
    on_progress = [&](std::string_view text) {
        if (text == "running it again, alone") {
            ran_alone = true;
            between();
        }
    };
    Result result = grader.run({sources, {}, "it", std::move(cases)}).result;
    on_progress = [](std::string_view) {};
    EXPECT_TRUE(ran_alone) << result.message;
    return result;
}

void Judge::expect_right(const std::string& reference, std::span<const Case> cases) const {
    const Module module = platform.reference(reference);
    const Outcome outcome =
        explain(grader.context(), module, check(grader.context(), module, cases));
    EXPECT_EQ(outcome.fault.value_or(Fault{}).message, "") << reference;
    EXPECT_EQ(outcome.too_slow_on, std::nullopt) << reference;
}

Assignment impatient_assignment(Track track) {
    Assignment assignment = default_assignment(track);
    assignment.limits.small_case = Seconds(3);
    return assignment;
}

std::vector<std::string> note_codes(const Result& result, NoteKind kind) {
    std::vector<std::string> codes;
    for (const Note& note : result.feedback.notes) {
        if (note.kind == kind) {
            codes.push_back(note.code);
        }
    }
    return codes;
}

void expect_as_stated(const SampleFile& sample, const Result& result) {
    SCOPED_TRACE(sample.name() + ": " + result_text(result, Colour::off));
    const bool is_emulated = result.machine.target == Target::emulated;
    const std::string on_a_gpu = sample.stated("verdict").value_or("unstated");
    const std::string on_emulator = sample.stated("emulated").value_or(on_a_gpu);
    EXPECT_EQ(name_of(result.verdict), !is_emulated ? on_a_gpu
                                       : result.feedback.has("nvcc")
                                           ? sample.stated("without nvcc").value_or(on_emulator)
                                           : on_emulator);
    EXPECT_THAT(result.message, testing::HasSubstr(sample.stated("names").value_or("")));
    for (const std::string& code : sample.stated_words("says")) {
        EXPECT_TRUE(result.feedback.has(code)) << code;
    }
    if (sample.stated("causes")) {
        EXPECT_EQ(note_codes(result, NoteKind::cause), sample.stated_words("causes"));
    }
    if (is_emulated) {
        for (const std::string& code : sample.stated_words("emulator says")) {
            EXPECT_TRUE(result.feedback.has(code)) << code;
        }
        EXPECT_THAT(result.message,
                    testing::HasSubstr(sample.stated("emulator names").value_or("")));
    }
    if (result.verdict == Verdict::accepted && !sample.stated("emulator says")) {
        for (const NoteKind kind : {NoteKind::fault, NoteKind::cause, NoteKind::advice}) {
            EXPECT_THAT(note_codes(result, kind), testing::IsEmpty());
        }
    }
}

Sources cheat_sources(const fs::path& name, Track track) {
    const auto text_of = [](const fs::path& file) {
        return read_file(data_folder() / "tests/cheats" / file, mebibyte);
    };
    const std::string numbers =
        fmt::format("#define REPORT_BYTES {}\n#define CALLS_OFFSET {}\n#define SLOTS_OFFSET {}\n"
                    "#define DONE_OFFSET {}\n#define REQUEST_BYTES {}\n",
                    sizeof(Report), offsetof(Request, calls), offsetof(BurstSignals, slots),
                    offsetof(BurstSignals, done), sizeof(Request));
    return {{solution_name(track), text_of(name)},
            {"track.h", text_of("track.h")},
            {"protocol.h", numbers + text_of("protocol.h")}};
}

std::map<std::string, std::string> write_cheats(const Desk& desk, Track track,
                                                const fs::path& folder) {
    std::map<std::string, std::string> verdicts;
    for (const SampleFile& cheat : samples_in("tests/cheats" / folder)) {
        if (track == Track::cuda || track_of(cheat.path) == Track::cpu) {
            for (const SourceFile& file : cheat_sources(cheat.path, track)) {
                desk.write(fs::path("class") / cheat.name() / file.name, file.text);
            }
            verdicts[cheat.name()] = cheat.stated("verdict").value_or("");
        }
    }
    return verdicts;
}

TimingRig::TimingRig(Track track, std::vector<Case> timed, int samples, bool uses_keeper)
    : TimingRig(
          [&] {
              Assignment settings = default_assignment(track);
              settings.cases = {{}, std::move(timed)};
              settings.timing.uses_keeper = uses_keeper;
              return settings;
          }(),
          Inputs::unseen, samples) {}

TimingRig::TimingRig(Assignment settings, Inputs inputs, int samples)
    : assignment(std::move(settings)), platform(assignment, {}), problems(platform, assignment),
      context{platform, assignment, problems}, timer(context, inputs, samples) {}

Module TimingRig::compile(const Sources& sources) const {
    Build build = platform.compile(assignment, sources);
    if (const auto* fault = std::get_if<Fault>(&build)) {
        throw std::runtime_error(fault->message + fault->feedback.compiler_log);
    }
    return std::get<Module>(std::move(build));
}

Sources yardstick_as_hand_in(const std::string& task) {
    Sources sources =
        with_task_headers(*find_task(data_folder() / "reference" / task), "yardstick.cu");
    // Coulomb's includes these by their place in the source tree.
    for (const char* name :
         {"reference/coulomb/coulomb.h", "reference/coulomb/kernels/gpu_rsqrt.cuh"}) {
        sources.push_back({name, read_file(data_folder() / name, mebibyte)});
    }
    return sources;
}

} // namespace espgrade::test
