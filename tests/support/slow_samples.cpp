#include "tests/support/slow_samples.hpp"

#include "harness/course/task_source.hpp"
#include "harness/intake/file_tree.hpp"
#include "harness/intake/sources.hpp"
#include "harness/profile/advice.hpp"
#include "harness/profile/gathering.hpp"
#include "harness/profile/presentation.hpp"
#include "harness/profile/profiled_case.hpp"
#include "harness/profile/profiler_runs.hpp"
#include "harness/profile/wastes.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

Json read_recording(const std::string& name) {
    std::vector<std::string> escaping;
    const FileTree files = tree_of_archive(
        file_on_disk(data_folder() / "tests/slow/recordings.tar.xz"), "recordings", escaping);
    return Json::parse(files.at(name + ".json").read());
}

Json wastes_json(const std::vector<Waste>& wastes) {
    Json json = Json::array();
    for (const Waste& waste : wastes) {
        json.push_back({{"cause", name_of(waste.cause)},
                        {"summary", waste.summary},
                        {"lines", Json::array()}});
        for (const auto& [place, text] : waste.lines) {
            json.back()["lines"].push_back({place.file, place.line, text});
        }
    }
    return json;
}

std::vector<Waste> wastes_in(const Json& json) {
    return mapped<Waste>(json, [](const Json& waste) {
        return Waste{enum_named<SlowCause>(waste.at("cause").get<std::string>())
                         .value_or(SlowCause::arithmetic),
                     waste.at("summary"),
                     mapped<LineFinding>(waste.at("lines"), [](const Json& line) {
                         return LineFinding{{line.at(0), line.at(1)}, line.at(2)};
                     })};
    });
}

/// Stands for the card of a recording. It runs nothing.
struct RecordedCard : Backend {
    explicit RecordedCard(int count) {
        is_gpu = true;
        multiprocessors = count;
    }
    [[nodiscard]] Build compile(const BuildOrder& /*order*/) const override { return Fault(); }
};

} // namespace

std::string SlowSample::test_name() const { return replace_all(task() + '_' + name(), "-", "_"); }

Sources SlowSample::sources(bool is_mended) const {
    Sources files = read_sources(path);
    files.front().text.insert(0, is_mended ? "#define MENDED\n" : "");
    return files;
}

void SlowSample::expect_named_by(const std::vector<Advice>& advice) const {
    ASSERT_FALSE(advice.empty());
    EXPECT_EQ(advice.front().code, stated_words("cause").at(0)) << as_hint(advice.front()).text;
    std::vector<int> marked;
    std::istringstream text(sources().front().text);
    int number = 1;
    for (std::string line; std::getline(text, line); ++number) {
        if (line.ends_with("// here")) {
            marked.push_back(number);
        }
    }
    if (!marked.empty()) {
        EXPECT_THAT(marked, testing::Contains(advice.front().line.value_or(0)));
    }
}

std::vector<SlowSample> slow_samples() {
    std::vector<SlowSample> samples;
    for (const fs::path& task : list_folder(data_folder() / "tests/slow")) {
        for (const fs::path& file :
             fs::is_directory(task) ? list_folder(task) : std::vector<fs::path>()) {
            samples.push_back({{file}});
        }
    }
    return samples;
}

void record_tools(const JudgeContext& context, const Sources& sources, const Facts& facts,
                  const fs::path& file) {
    TimedRun measured{.timing = facts.result.timing};
    for (const CaseResult& row : facts.result.cases) {
        if (row.yardstick_seconds) {
            measured.yardstick_seconds[row.name] = *row.yardstick_seconds;
        }
    }
    const ProfiledCase chosen = case_to_profile(context, facts.module, measured);
    const Module& build = facts.module.build_for(chosen.run);
    const Problem problem = context.problems.inputs_alone(chosen.run);
    const std::optional<std::vector<Waste>> wastes = trace_on_emulator(context, sources);
    const DeviceLock lock(context.platform, LockMode::exclusive, [](std::string_view) {});
    const TracedCall traced = trace_call(context, build, problem);
    const Task& task = *context.assignment.task;
    Json json{
        {"task", task.name},
        {"device", context.platform.machine.setup.device},
        {"multiprocessors", context.platform.backend->multiprocessors},
        {"case", chosen.run.name},
        {"values", std::vector(chosen.run.numbers.begin(),
                               chosen.run.numbers.begin() + std::ssize(task.parameters))},
        {"seconds", chosen.run.numbers == chosen.wanted.numbers ? or_null(chosen.seconds) : Json()},
        {"speed", speed_of(measured.timing).value},
        {"yardstick_speed", facts.yardstick_speed},
        {"name", sources.front().name},
        {"source", sources.front().text},
        {"ptx", build.ptx},
        {"ptxas", build.warnings},
        {"launches", traced.record.launches},
        {"streams", traced.record.streams},
        {"timeline", traced.text},
        {"ncu", count_call(context, build, sources, problem, traced.timeline).log},
        {"nvdisasm", disassemble(context.platform, build.cubin)},
        {"wastes", wastes ? wastes_json(*wastes) : Json()},
        {"lines", Json::object()}};
    for (const std::string_view line : split(traced.text, '\n')) {
        if (const std::string offset(line.substr(line.rfind(' ') + 1));
            line.starts_with("host") && !json["lines"].contains(offset)) {
            json["lines"][offset] = source_line(context.platform, build, std::stoull(offset));
        }
    }
    write_file(file, json_text(json));
}

Replay::Replay(const std::string& name, bool has_counters)
    : recording_(read_recording(name)),
      assignment_(default_assignment(Track::cuda, find_task(recording_.at("task")))),
      platform_(assignment_, {.emulate = true}),
      sources_{{recording_.at("name"), recording_.at("source")}},
      module_{.source_name = sources_.front().name,
              .ptx = tool_output("ptx"),
              .kernels = kernels_in(tool_output("ptxas"))} {
    platform_.backend = std::make_unique<RecordedCard>(recording_.at("multiprocessors"));
    platform_.machine.setup.device = recording_.at("device");
    const auto line_at = [this](std::uint64_t offset) {
        return recording_.at("lines").value(std::to_string(offset), "");
    };
    evidence_ = std::make_unique<SpeedEvidence>(
        SpeedEvidence{platform_,
                      sources_,
                      module_,
                      make_case(*assignment_.task, recording_.at("case"), recording_.at("values")),
                      line_at,
                      {.launches = recording_.at("launches"), .streams = recording_.at("streams")},
                      true});
    if (const Json seconds = recording_.value("seconds", Json()); !seconds.is_null()) {
        evidence_->timed_seconds = seconds.get<double>();
    }
    evidence_->were_accesses_traced = !recording_.at("wastes").is_null();
    evidence_->wastes = wastes_in(recording_.at("wastes"));
    add_tool_output({read_timeline(tool_output("timeline")),
                     read_counters(has_counters ? tool_output("ncu") : ""),
                     tool_output("nvdisasm")},
                    *evidence_);
}

std::string Replay::tool_output(const char* tool) const { return recording_.at(tool); }

Profile Replay::profile() const {
    const double speed = recording_.at("speed");
    return profile_from(*evidence_, advice_from(*evidence_),
                        {speed, speed, recording_.at("yardstick_speed").get<double>()});
}

} // namespace espgrade::test
