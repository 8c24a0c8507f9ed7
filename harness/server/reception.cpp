#include "harness/server/reception.hpp"

#include "harness/intake/code_digests.hpp"
#include "harness/intake/sources.hpp"
#include "harness/server/upload.hpp"

#include <fmt/core.h>

namespace espgrade {

namespace {

Refusal over_quota(ReceiptKind kind, const Quota& quota, UnixTime now, const Course& course) {
    return {HttpStatus::too_many,
            quota.most == 0
                ? fmt::format("This assignment takes no {}s at the moment.", noun_of(kind))
                : fmt::format("You have used today's {}; you can send the next from {}.",
                              counted(static_cast<std::size_t>(quota.most), noun_of(kind)),
                              course.calendar.text(quota.end)),
            static_cast<int>(std::max<UnixTime>(quota.end - now, 1))};
}

} // namespace

void compare_with_earlier(const std::string& sender, const AssignmentState& own,
                          Submission& submission) {
    submission.differs_up_to = own.history.last_submission();
    for (const SubmissionHistory* earlier : own.submissions_of(sender)) {
        if (earlier->digest != submission.digest) {
            continue;
        }
        if (earlier->is_void) {
            throw InputError(
                fmt::format("these files are submission {} again, which your instructor has made "
                            "void. Your history says why, and changed files are a new submission",
                            earlier->id));
        }
        if (earlier->is_like_new_from(submission.student, own.history.roster)) {
            submission.stored_as = earlier->id;
        }
    }
}

std::string_view noun_of(ReceiptKind kind) {
    return kind == ReceiptKind::hand_in ? "hand-in" : name_of(kind);
}

Quota::Quota(ReceiptKind kind, const Assignment& assignment, UnixTime now)
    : most(kind == ReceiptKind::hand_in ? assignment.quotas.hand_ins
           : kind == ReceiptKind::trial ? assignment.quotas.trials
                                        : assignment.quotas.profiles) {
    const Calendar& calendar = assignment.rubric.calendar;
    const absl::CivilDay today(calendar.local(now));
    start = calendar.time_of(today);
    end = calendar.time_of(today + 1);
}

Receipt Reception::receive(ReceiptKind kind, const Visitor& sender,
                           const std::vector<FormPart>& parts, UnixTime received_at,
                           const Snapshot& snapshot, const AssignmentState& own) {
    Store reading = reading_.of_same_assignment(own.store);
    const Quota quota(kind, own.assignment, received_at);
    Arrival arrival{.kind = kind,
                    .quota = quota.most,
                    .quota_start = quota.start,
                    .other_ids = snapshot.names_of(sender.account.name),
                    .assignment = reading.assignment()};
    Submission& submission = arrival.submission;
    // The store checks the quota in any case, but only after the work of reading the files.
    if (quota.most == 0 ||
        (is_heavy(parts) &&
         ReceiptStore(reading).used_quota(arrival.other_ids, kind, quota.start) >= quota.most)) {
        throw over_quota(kind, quota, received_at, snapshot.course);
    }
    {
        const auto turn = is_heavy(parts) ? turn_to_unpack() : std::unique_lock<std::mutex>();
        Upload upload = upload_in(parts, own.assignment, snapshot.course.encoding);
        arrival.sha256 = std::move(upload.sha256);
        if (kind != ReceiptKind::hand_in) {
            submission = {.student = sender.own_id,
                          .sources = std::move(upload.sources),
                          .received_at = received_at};
        } else {
            arrival.code = code_digest(upload.sources);
            arrival.files = std::move(upload.files);
            submission = make_submission(sender.own_id, std::move(upload.sources), received_at);
            submission.file_names = std::move(upload.file_names);
        }
    }
    submission.time.at = received_at;
    submission.known_as = sender.known_as;
    if (kind == ReceiptKind::hand_in) {
        compare_with_earlier(sender.account.name, own, submission);
    }
    if (const std::optional<Receipt> receipt = writer_.write(arrival)) {
        return *receipt;
    }
    throw over_quota(kind, quota, received_at, snapshot.course);
}

} // namespace espgrade
