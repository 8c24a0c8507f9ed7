#include "harness/server/exchange.hpp"

#include "harness/grading/course_store.hpp"
#include "harness/grading/student_page.hpp"
#include "leaderboard/store/request_store.hpp"

#include <charconv>
#include <fmt/format.h>

namespace espgrade {

namespace {

/// 0 unless the text is just a number.
std::int64_t whole_number_in(std::string_view text) {
    std::int64_t number = 0;
    return std::from_chars(text.begin(), text.end(), number).ptr == text.end() ? number : 0;
}

Words names_of_visible(std::span<const AssignmentState> assignments, Reader reader) {
    Words names;
    for (const AssignmentState& own : assignments) {
        if (own.is_visible_to(reader)) {
            names.push_back(own.assignment.name);
        }
    }
    return names;
}

/// An error's page has a menu too, also when the database is what has failed.
int count_open_requests(Store& store) {
    try {
        return RequestStore(store).count_open();
    } catch (const StoreError&) {
        return 0;
    }
}

/// Its assignment may have been removed, or its opening put off.
bool is_of_visible_assignment(const Receipt& receipt, const Exchange& exchange) {
    const AssignmentState* own = exchange.snapshot.state.numbered(receipt.assignment);
    return own != nullptr && own->is_visible_to(exchange.reader());
}

} // namespace

ServerParts::ServerParts(fs::path course_folder, const QueueOptions& options, Notify on_news)
    : folder(std::move(course_folder)), notify(std::move(on_news)), snapshots(folder, notify),
      reading(open_store(folder, notify)), writing(open_store(folder, notify)),
      queue(folder, options, notify) {}

std::string Exchange::field(std::string_view name) const {
    if (request.method != "POST") {
        return field_in(query, name);
    }
    const auto part = std::ranges::find(parts, name, &FormPart::name);
    const std::string value = parts.empty()         ? field_in(request.body, name)
                              : part != parts.end() ? std::string(part->content)
                                                    : "";
    // A browser sends each line end of a text box so.
    return replace_all(value, "\r\n", "\n");
}

std::int64_t Exchange::number(std::string_view name) const { return whole_number_in(field(name)); }

std::string Exchange::root() const {
    const std::string_view path =
        std::string_view(request.target).substr(0, request.target.find('?'));
    std::string root;
    for (auto folders = std::ranges::count(path, '/') - 1; folders > 0; --folders) {
        root += "../";
    }
    return root;
}

const Visitor& Exchange::known_visitor() const {
    if (!visitor) {
        throw Refusal(HttpStatus::unauthorized, "Log in first.");
    }
    return *visitor;
}

const AssignmentState* Exchange::named_assignment() const {
    const std::string& name = assignment_name;
    const std::vector<AssignmentState>& all = snapshot.state.assignments;
    if (name.empty()) {
        return all.size() == 1 && all.front().is_visible_to(reader()) ? all.data() : nullptr;
    }
    // A starter kit may be from before the assignment in course.toml got a name.
    const auto found = std::ranges::find_if(
        all, [&, has_exact = snapshot.course.find(name) != nullptr](const AssignmentState& own) {
            return has_exact
                       ? own.assignment.name == name
                       : name == default_assignment_name && own.assignment.is_in_course_file();
        });
    if (found == all.end() || !found->is_visible_to(reader())) {
        const Words names = names_of_visible(all, reader());
        throw Refusal(HttpStatus::not_found,
                      "No such assignment is open." +
                          (names.empty() ? "" : " These are: " + join(names, ", ") + '.'));
    }
    return &*found;
}

const AssignmentState& Exchange::one_assignment() const {
    if (const AssignmentState* named = named_assignment()) {
        return *named;
    }
    const Words names = names_of_visible(snapshot.state.assignments, reader());
    if (names.size() != 1) {
        throw names.empty()
            ? Refusal(HttpStatus::not_found, "No assignment is open yet.")
            : Refusal(HttpStatus::bad_request,
                      fmt::format(
                          "Say which assignment is meant, with --assignment or ?assignment=: {}.",
                          join(names, ", ")));
    }
    return snapshot.state.chosen(names.front());
}

Receipt Exchange::receive(ReceiptKind kind, const std::vector<FormPart>& files) const {
    return server.reception.receive(kind, known_visitor(), files, request.received_at, snapshot,
                                    one_assignment());
}

Words Exchange::missing_files(const std::string& student, const AssignmentState& own,
                              const Receipt* latest) const {
    std::vector<const SubmissionHistory*> hand_ins =
        mapped<const SubmissionHistory*>(own.submissions_of(student), std::identity());
    const SubmissionHistory newest{latest != nullptr ? latest->submission : 0};
    hand_ins.push_back(&newest);
    return files_missing_from(hand_ins, own.assignment, server.reading);
}

std::string Exchange::student() const {
    if (!known_visitor().is_staff()) {
        return known_visitor().account.name;
    }
    std::string id = field("id");
    if (snapshot.state.row_of(id) == nullptr && snapshot.history.drop_of(id) == nullptr &&
        receipts_of(id, nullptr).empty()) {
        throw Refusal(HttpStatus::not_found, "There is no such student.");
    }
    return id;
}

Receipt Exchange::own_receipt(std::string_view id) const {
    const std::optional<Receipt> receipt = receipts().find(whole_number_in(id));
    const Visitor& asker = known_visitor();
    if (!receipt || !is_of_visible_assignment(*receipt, *this) ||
        (!asker.is_staff() && owner_of(*receipt) != asker.account.name)) {
        throw Refusal(HttpStatus::not_found,
                      "You have no hand-in, trial or profile with that number.");
    }
    return *receipt;
}

std::vector<Receipt> Exchange::receipts_of(const std::string& student, const AssignmentState* own,
                                           int most) const {
    Store reading = store(own);
    std::vector<Receipt> latest =
        ReceiptStore(reading).of_student(snapshot.names_of(student), most);
    std::erase_if(latest, [&](const Receipt& receipt) {
        return owner_of(receipt) != student || !is_of_visible_assignment(receipt, *this);
    });
    return latest;
}

int Exchange::quota_left(ReceiptKind kind, const AssignmentState& own) const {
    const Quota quota(kind, own.assignment, request.received_at);
    Store reading = store(&own);
    return std::max(quota.most -
                        ReceiptStore(reading).used_quota(
                            snapshot.names_of(known_visitor().account.name), kind, quota.start),
                    0);
}

HttpResponse Exchange::page(const Page& content, std::string_view current) const {
    Menu menu{.current = current, .root = root()};
    if (visitor) {
        const std::string& name = visitor->account.name;
        const std::string full_name =
            visitor->is_staff() ? "" : snapshot.history.roster.person(name).name;
        menu.name = full_name.empty() ? name : full_name;
        menu.is_staff = visitor->is_staff();
        menu.open_requests = menu.is_staff ? count_open_requests(server.reading) : 0;
        menu.logout_key = visitor->proof == Proof::session ? visitor->form_key : "";
    }
    return page_response(content, menu);
}

} // namespace espgrade
