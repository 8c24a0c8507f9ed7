// Takes what the workplace's forms send: drafts, trials, profiles and hand-ins.
#include "harness/server/routes.hpp"
#include "harness/support/digest.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

/// The editor sends each file as a field called "code:" and its name, with percent signs.
Sources code_in_form(const Exchange& exchange) {
    constexpr std::string_view prefix = "code:";
    Sources files;
    for (const FormPart& part : exchange.parts) {
        if (part.name.starts_with(prefix)) {
            files.push_back(
                {percent_decoded(part.name.substr(prefix.size())), exchange.field(part.name)});
        }
    }
    return files;
}

constexpr std::size_t most_draft_bytes = mebibyte / 2;

bool fits_a_draft(const Sources& files) {
    std::size_t bytes = 0;
    for (const auto& [name, text] : files) {
        bytes += name.size() + text.size();
    }
    return !files.empty() && bytes <= most_draft_bytes;
}

DraftId keep_draft(Sources files, const std::string& visit, int number, const Exchange& exchange) {
    const Visitor& visitor = exchange.known_visitor();
    return exchange.server.drafts.write({exchange.one_assignment().store.assignment(),
                                         {0, visitor.own_id, visitor.known_as, unix_milliseconds()},
                                         digest_of({visit}),
                                         number,
                                         std::move(files)});
}

/// Whether another page has saved since this one was opened.
bool has_rival_draft(DraftId own_draft, std::int64_t opened_at_ms, const Exchange& exchange) {
    const std::string student = exchange.student();
    Store store = exchange.store(&exchange.one_assignment());
    return std::ranges::any_of(
        DraftStore(store).of_student(exchange.snapshot.names_of(student)), [&](const Draft& draft) {
            return draft.id != own_draft && draft.saved_at_ms > opened_at_ms &&
                   exchange.owner_of(draft) == student;
        });
}

HttpResponse receive_form(ReceiptKind kind, const Exchange& exchange) {
    const Sources code = code_in_form(exchange);
    // Without the script, nothing else has saved the code, and the upload may yet be refused.
    if (exchange.field("from_script").empty() && fits_a_draft(code)) {
        keep_draft(code, fresh_secret(), 1, exchange);
    }
    std::vector<FormPart> files = mapped<FormPart>(
        code, [](const SourceFile& file) { return FormPart{"file", file.name, file.text}; });
    // A trial from the editor has no use for a report.
    if (kind == ReceiptKind::hand_in || code.empty()) {
        std::ranges::copy(exchange.parts, std::back_inserter(files));
    }
    const ReceiptId receipt = exchange.receive(kind, files).id;
    return exchange.field("from_script").empty()
               ? redirect_to(fmt::format("receipt?id={}", receipt))
               : json_response({{"id", receipt}}, HttpStatus::created);
}

} // namespace

HttpResponse save_draft(const Exchange& exchange) {
    Sources code = code_in_form(exchange);
    if (!fits_a_draft(code)) {
        throw InputError(
            fmt::format("a draft has to have 1 to {} KiB of code. Upload larger files instead",
                        most_draft_bytes >> 10));
    }
    const DraftId draft = keep_draft(std::move(code), exchange.field("visit"),
                                     static_cast<int>(exchange.number("save")), exchange);
    return json_response(
        {{"other_tab", has_rival_draft(draft, exchange.number("opened"), exchange)}});
}

HttpResponse hand_in_by_form(const Exchange& exchange) {
    return receive_form(ReceiptKind::hand_in, exchange);
}

HttpResponse try_by_form(const Exchange& exchange) {
    return receive_form(ReceiptKind::trial, exchange);
}

HttpResponse profile_by_form(const Exchange& exchange) {
    return receive_form(ReceiptKind::profile, exchange);
}

} // namespace espgrade
