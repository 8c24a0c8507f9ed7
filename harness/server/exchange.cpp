#include "harness/server/exchange.hpp"

#include "harness/grading/course_store.hpp"

#include <charconv>

namespace espgrade {

ServerParts::ServerParts(fs::path course_folder, const QueueOptions& options, Notify on_news)
    : folder(std::move(course_folder)), notify(std::move(on_news)), snapshots(folder, notify),
      reading(open_store(folder, notify)), writing(open_store(folder, notify)),
      queue(folder, options, notify) {}

std::string Exchange::field(std::string_view name) const {
    if (request.method != "POST") {
        return field_in(query, name);
    }
    const auto part = std::ranges::find(parts, name, &FormPart::name);
    return parts.empty()         ? field_in(request.body, name)
           : part != parts.end() ? std::string(part->content)
                                 : "";
}

const Visitor& Exchange::known_visitor() const {
    if (!visitor) {
        throw Refusal(HttpStatus::unauthorized, "Log in first.");
    }
    return *visitor;
}

ResultLookup Exchange::results() const {
    return {server.reading, snapshot.course.assignment, snapshot.history,
            known_visitor().is_staff() ? Reader::staff : Reader::student};
}

Receipt Exchange::receive(ReceiptKind kind) const {
    return server.reception.receive(kind, known_visitor(), parts, request.received_at, snapshot);
}

std::string Exchange::owner_of(const Receipt& receipt) const {
    // A token may be newer than the snapshot's roster.
    const bool is_own = visitor && !visitor->is_staff() && receipt.student == visitor->own_id &&
                        receipt.known_as == visitor->known_as;
    return is_own ? visitor->account.name : receipt.owner_on(snapshot.history.roster);
}

Receipt Exchange::own_receipt(std::string_view id) const {
    ReceiptId number = 0;
    const bool is_number =
        !id.empty() && std::from_chars(id.begin(), id.end(), number).ptr == id.end();
    const std::optional<Receipt> receipt = is_number ? receipts().find(number) : std::nullopt;
    const Visitor& reader = known_visitor();
    if (!receipt || (!reader.is_staff() && owner_of(*receipt) != reader.account.name)) {
        throw Refusal(HttpStatus::not_found, "You have no hand-in or trial with that number.");
    }
    return *receipt;
}

std::vector<Receipt> Exchange::receipts_of(const std::string& student) const {
    constexpr int most_listed = 15;
    std::vector<Receipt> latest = receipts().of_student(snapshot.names_of(student), most_listed);
    std::erase_if(latest, [&](const Receipt& receipt) { return owner_of(receipt) != student; });
    return latest;
}

int Exchange::quota_left(ReceiptKind kind) const {
    const Quota quota(kind, snapshot.course, request.received_at);
    return std::max(quota.most -
                        receipts().used_quota(snapshot.names_of(known_visitor().account.name), kind,
                                              quota.start),
                    0);
}

HttpResponse Exchange::page(const Page& content, std::string_view current) const {
    Menu menu{.current = current};
    if (visitor) {
        const std::string& name = visitor->account.name;
        const std::string full_name =
            visitor->is_staff() ? "" : snapshot.history.roster.person(name).name;
        menu.name = full_name.empty() ? name : full_name;
        menu.is_staff = visitor->is_staff();
        menu.logout_key = visitor->proof == Proof::session ? visitor->form_key : "";
    }
    return page_response(content, menu);
}

} // namespace espgrade
