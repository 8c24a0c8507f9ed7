// An assignment's rules for points and deadlines.
#pragma once

#include "leaderboard/records/frozen_field.hpp"
#include "leaderboard/rubric/final_grade.hpp"
#include "leaderboard/rubric/threshold.hpp"

#include <absl/time/time.h>
#include <memory>
#include <span>

namespace espgrade {

/// The course's time zone; UTC by default.
class Calendar {
public:
    Calendar() = default;
    /// Empty if the system has no such zone.
    static std::optional<Calendar> of_zone(const std::string& name);

    /// A time that the clocks show twice is taken as the first.
    [[nodiscard]] UnixTime time_of(absl::CivilSecond local) const;
    /// By Abseil's strptime-like `format`. Without an offset, the text is in this zone.
    [[nodiscard]] std::optional<UnixTime> parse(const std::string& format,
                                                const std::string& text) const;
    [[nodiscard]] absl::CivilSecond local(UnixTime time) const;
    /// "2027-03-28 23:59:59 CEST"
    [[nodiscard]] std::string text(UnixTime time) const;

    /// Counts started days. A day ends when the clocks show the deadline's time again, which takes
    /// 23 to 25 hours.
    [[nodiscard]] int days_late(UnixTime deadline, UnixTime time) const;

private:
    absl::TimeZone zone_;
};

/// One of several machines that a course grades on.
struct NamedMachine {
    std::string name;
    std::string device; ///< A part of its device's name.
    Threshold threshold;
};

/// The rule by which a part turns facts into points.
enum class PartKind : std::uint8_t {
    correct, ///< Points for being right.
    speed,   ///< Points by the speed against the yardstick's.
    /// Points by the speed against classmates': the bonus. It accepts nothing late, and does not
    /// count towards passing. A rubric has at most one, as there is one ranking.
    contest,
    manual, ///< Points that staff give.
};
template <>
inline constexpr std::array enum_names<PartKind>{"correct", "speed", "contest", "manual"};

struct Part {
    std::string name;
    PartKind kind = PartKind::correct;
    double most_points = 0;
    std::optional<UnixTime> deadline{}; ///< The last second that is on time.
    /// The cases that count. If there are none, the part goes by the verdict or by the whole speed.
    std::vector<std::string> cases{};
    bool is_partial = false; ///< Each of the cases earns an equal share by itself.
    /// The part names no cases itself, so a failure outside `cases` counts against it too.
    bool is_for_all_cases = false;
    std::optional<Threshold> threshold{}; ///< For speed, in place of the rubric's.

    /// Whether its points come from one submission, and fall with that one's lateness.
    [[nodiscard]] bool is_automatic() const {
        return kind == PartKind::correct || kind == PartKind::speed;
    }
};

/// Working, efficient and bonus. All other code goes by the parts' kinds, and not by these names.
std::vector<Part> default_parts();
bool is_default_part(std::string_view name);

/// Null unless one of the parts is a contest that gives points.
const Part* contest_among(std::span<const Part> parts);

struct LatePolicy {
    double points_per_day = 2;
    std::optional<double> percent_per_day; ///< Of the points earned. It replaces `points_per_day`.
    std::optional<int> last_day;           ///< Work that is more days late earns nothing.
    int grace_minutes = 0;
    int slip_days = 0;      ///< That each student has for the whole course.
    int most_slip_days = 0; ///< That this assignment may take of those.
};

struct Rubric {
    std::string unit = "Gevals/s"; ///< Of all speeds. Each task has its own.
    std::vector<Part> parts = default_parts();
    Threshold threshold;
    std::vector<NamedMachine> machines;
    BonusRule bonus_rule = BonusRule::proportional;
    double tie_share = 0.005;

    Calendar calendar;
    UnixTime opens = 0; ///< Before this, students learn nothing of the assignment.
    LatePolicy late;

    double weight = 1; ///< The points count so many times in the course's total.
    /// The course's, if this is its only assignment. Its standings then have the exam and the
    /// grade.
    std::optional<GradeRules> grades = GradeRules{};

    [[nodiscard]] bool is_open_at(UnixTime time) const { return time >= opens; }
    /// Whether any part of the kind needs the facts of single cases.
    [[nodiscard]] bool goes_by_case(PartKind kind) const;
    /// Null if there is none of that name.
    [[nodiscard]] const Part* part_named(std::string_view name) const;
    /// Empty if no part has that name, or if the part has no deadline.
    [[nodiscard]] std::optional<UnixTime> deadline_of(std::string_view part) const;
    /// The part's deadline with the grace period.
    [[nodiscard]] std::optional<UnixTime> end_of(const Part& part) const;
    [[nodiscard]] bool has_deadlines() const;
    /// Of all parts of this kind together.
    [[nodiscard]] double most_points(PartKind kind) const;
    /// Of all parts together.
    [[nodiscard]] double most_points() const;
    /// What every student can reach at once: all but the contest's.
    [[nodiscard]] double regular_points() const {
        return most_points() - most_points(PartKind::contest);
    }
    [[nodiscard]] BonusRules bonus_rules() const {
        return {bonus_rule, most_points(PartKind::contest), tie_share};
    }
};

/// Whether the device's name contains the text `part`, in any letter case.
bool names_device(std::string_view part, std::string_view device);

const Threshold& threshold_on(std::string_view device, const Rubric& rubric);

/// The speeds between which efficiency points rise from none to all.
struct EfficiencyScale {
    double zero = 0;
    double full = 0;

    /// From 0 to 1.
    [[nodiscard]] double share_at(double speed) const {
        return speed >= full ? 1 : speed <= zero ? 0 : (speed - zero) / (full - zero);
    }
};

EfficiencyScale efficiency_scale(const Threshold& threshold, double yardstick_speed);

/// A speed on one machine, with the speeds that it is measured against there.
struct RatedSpeed {
    Speed speed;
    double yardstick = 0;
    EfficiencyScale scale;
    double cap = 0; ///< Under the capped rule, this speed earns nine tenths of the bonus.
    /// The speed of which the thresholds are shares: the yardstick's, or else `full_speed`.
    double threshold_base = 0;
    Threshold threshold{};                                ///< The machine's.
    std::shared_ptr<const std::vector<CaseTime>> cases{}; ///< As in Measurement.
};

RatedSpeed rate(Speed speed, double yardstick_speed, const Threshold& threshold);

} // namespace espgrade
