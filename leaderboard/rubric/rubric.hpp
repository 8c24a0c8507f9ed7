// A course's rules for points, deadlines and grades.
#pragma once

#include "leaderboard/records/frozen_field.hpp"
#include "leaderboard/records/roster.hpp"
#include "leaderboard/rubric/threshold.hpp"

#include <absl/time/time.h>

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
    correct, ///< All points for an accepted submission.
    speed,   ///< Points by the speed against the yardstick's.
    /// Points by the speed against classmates': the bonus. It accepts nothing late, and does not
    /// count towards passing. A rubric has at most one, as there is one ranking.
    contest,
};

struct Part {
    std::string name;
    PartKind kind = PartKind::correct;
    double most_points = 0;
    std::optional<UnixTime> deadline{}; ///< The last second that is on time.
};

/// Working, efficient and bonus. All other code goes by the parts' kinds, and not by these names.
std::vector<Part> default_parts();

constexpr std::array band_names{"A", "B", "C", "D", "E"};

struct Rubric {
    std::string unit = "Gevals/s"; ///< Of all speeds. Each task has its own.
    std::vector<Part> parts = default_parts();
    Threshold threshold;
    std::vector<NamedMachine> machines;
    BonusRule bonus_rule = BonusRule::proportional;
    double tie_share = 0.005;

    Calendar calendar;
    int grace_minutes = 0;
    double late_points_per_day = 2;

    double exam_points = 50;
    std::array<double, band_names.size()> bands{92, 86, 78, 72, 66};
    double colloquium_points = 50;

    /// Empty if no part has that name, or if the part has no deadline.
    [[nodiscard]] std::optional<UnixTime> deadline_of(std::string_view part) const;
    /// The part's deadline with the grace period.
    [[nodiscard]] std::optional<UnixTime> end_of(const Part& part) const;
    [[nodiscard]] bool has_deadlines() const;
    /// Of all parts of this kind together.
    [[nodiscard]] double most_points(PartKind kind) const;
    /// The most that speed against the yardstick can earn.
    [[nodiscard]] double speed_points() const { return most_points(PartKind::speed); }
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
};

RatedSpeed rate(Speed speed, double yardstick_speed, const Threshold& threshold);

/// To one decimal, half up.
double round_points(double points);

struct FinalGrade {
    std::string word; ///< "A" to "F"; for a colloquium, "pass" or "fail".
    bool passes = false;
    /// The points that decide the grade. They include the bonus only if the student passes without
    /// it.
    double points = 0;
};

/// `project` is the points of all parts but the bonus. Empty while an exam is still to be sat.
std::optional<FinalGrade> final_grade(double project, double bonus, std::optional<double> exam,
                                      Completion completion, const Rubric& rubric);

} // namespace espgrade
