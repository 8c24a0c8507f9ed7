// The kernels in tests/slow. Each states the `cause` that it is slow for, marks that cause's lines
// with "// here", and is free of it when MENDED is defined. tests/slow/recordings.tar.xz has what
// the tools of a profile gave for each on a GPU, so that their readers are tested without one.
#pragma once

#include "harness/profile/evidence.hpp"
#include "leaderboard/records/feedback_json.hpp"
#include "tests/support/samples.hpp"
#include <nlohmann/json.hpp>

namespace espgrade::test {

struct SlowSample : SampleFile {
    [[nodiscard]] std::string task() const { return path.parent_path().filename(); }
    /// "coulomb_powers"
    [[nodiscard]] std::string test_name() const;
    [[nodiscard]] Sources sources(bool is_mended = false) const;
    /// Expects the first advice to name the cause, and a marked line if there is one.
    void expect_named_by(const std::vector<Advice>& advice) const;
};

std::vector<SlowSample> slow_samples();

/// Runs the tools on the case that `facts` has a profile of, and writes all that they give to a
/// file.
void record_tools(const JudgeContext& context, const Sources& sources, const Facts& facts,
                  const fs::path& file);

/// A recording, read as a profile on that GPU would.
class Replay {
public:
    /// `name` is a sample's test_name(), or "TASK_yardstick".
    explicit Replay(const std::string& name, bool has_counters = true);

    [[nodiscard]] const SpeedEvidence& evidence() const { return *evidence_; }
    [[nodiscard]] Profile profile() const;
    [[nodiscard]] std::string tool_output(const char* tool) const;

private:
    Json recording_;
    Assignment assignment_;
    Platform platform_;
    Sources sources_;
    Module module_;
    std::unique_ptr<SpeedEvidence> evidence_;
};

} // namespace espgrade::test
