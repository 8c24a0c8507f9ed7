#include "leaderboard/store/draft_store.hpp"

#include "leaderboard/records/record_json.hpp"
#include "leaderboard/store/sql.hpp"

namespace espgrade {
namespace {

DraftId store_draft(Database& database, const DraftSave& save) {
    const Draft& draft = save.draft;
    insert_row(database, R"sql(
        INSERT INTO drafts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)
        ON CONFLICT DO UPDATE
        SET saves = excluded.saves, saved_at = excluded.saved_at, files = excluded.files
        WHERE excluded.saves > saves)sql",
               save.assignment, draft.student, draft.known_as, save.visit, save.number,
               draft.saved_at_ms, json_text(sources_to_json(save.files)));
    insert_row(database, R"sql(
        DELETE FROM drafts WHERE id IN (
            SELECT id FROM drafts WHERE student = ? AND assignment = ? AND known_as = ?
            ORDER BY saved_at DESC, id DESC LIMIT -1 OFFSET ?))sql",
               draft.student, save.assignment, draft.known_as, most_drafts);
    return first_value<DraftId>(bound_statement(
        database,
        "SELECT id FROM drafts WHERE student = ? AND assignment = ? AND known_as = ? AND visit = ?",
        draft.student, save.assignment, draft.known_as, save.visit));
}

} // namespace

std::vector<DraftId> DraftStore::save(std::span<const DraftSave* const> saves) {
    return store_.transact(Store::Access::keep, [&](Database& database) {
        std::vector<DraftId> ids;
        for (const DraftSave* save : saves) {
            ids.push_back(store_draft(database, *save));
        }
        return ids;
    });
}

std::vector<Draft> DraftStore::of_student(const std::set<std::string>& names) {
    return store_.transact(Store::Access::read, [&](Database& database) {
        return records_in<Draft, DraftId, std::string, std::string, std::int64_t>(
            bound_statement(database, R"sql(
            SELECT id, student, known_as, saved_at FROM drafts
            WHERE student IN (SELECT value FROM json_each(?)) AND assignment = ?
            ORDER BY saved_at DESC, id DESC)sql",
                            json_text(names), store_.assignment()));
    });
}

Sources DraftStore::files(DraftId id) {
    return store_.transact(Store::Access::read, [&](Database& database) {
        const auto text = first_value<std::string>(
            bound_statement(database, "SELECT files FROM drafts WHERE id = ?", id));
        return text.empty() ? Sources() : sources_from_json(Json::parse(text));
    });
}

} // namespace espgrade
