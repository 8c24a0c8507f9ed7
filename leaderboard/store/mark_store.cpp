#include "leaderboard/store/mark_store.hpp"

#include "leaderboard/store/sql.hpp"

namespace espgrade {
namespace {

std::string line_comments_text(const std::vector<LineComment>& comments) {
    Json json = Json::array();
    for (const auto& [file, line, text] : comments) {
        json.push_back({{"file", file}, {"line", line}, {"text", text}});
    }
    return json_text(json);
}

std::vector<LineComment> line_comments_in(const std::string& text) {
    std::vector<LineComment> comments;
    for (const Json& comment : Json::parse(text)) {
        comments.push_back({comment.at("file"), comment.at("line"), comment.at("text")});
    }
    return comments;
}

/// `import` lacks only its rows.
DecisionId insert_marks(Database& database, const std::vector<Mark>& marks, Import import) {
    import.last_row = last_row_of(database, "marks");
    import.first_row = import.last_row + 1;
    for (const Mark& mark : marks) {
        import.last_row = insert_row(
            database, "INSERT INTO marks VALUES (NULL, ?, ?, ?, ?, ?, ?, nullif(?, 0), ?)",
            mark.student, mark.known_as, mark.part, mark.points, mark.comment, mark.is_held,
            mark.submission, line_comments_text(mark.line_comments));
    }
    return insert_import(database, import);
}

} // namespace

std::vector<Mark> marks_of(Database& database, AssignmentId assignment, const Roster& roster) {
    std::map<std::string, DecisionId> released_up_to; // By the part.
    for_each_row(bound_statement(database, R"sql(
        SELECT json_extract(details, '$.part'), max(last_import) FROM decisions
        WHERE kind = 'release' AND assignment = ? AND id NOT IN withdrawn GROUP BY 1)sql",
                                 assignment),
                 [&](const std::string& part, DecisionId last) { released_up_to[part] = last; });

    // CROSS JOIN keeps SQLite from searching all imports for each mark, as the site makes one a
    // mark.
    std::vector<Mark> marks;
    using Text = const std::string&;
    for_each_row(
        bound_statement(database, R"sql(
        SELECT student, known_as, part, points, comment, imports.id, is_held, submission,
               line_comments, made_by
        FROM imports CROSS JOIN marks ON marks.id BETWEEN first_row AND last_row
        WHERE kind = 'marks' AND assignment = ? AND imports.id NOT IN withdrawn
        ORDER BY imports.id, marks.id)sql",
                        assignment),
        [&](Text student, Text known_as, Text part, double points, Text comment, DecisionId import,
            bool was_held, SubmissionId submission, Text line_comments, Text made_by) {
            marks.push_back({roster.current_owner(student, known_as), part, points, comment,
                             known_as, import, was_held && import > released_up_to[part],
                             submission, line_comments_in(line_comments), made_by});
        });
    return marks;
}

DecisionId MarkStore::add(const std::vector<Mark>& marks, const std::string& source, UnixTime now) {
    return add_unless({}, marks, source, now, {}).value_or(0);
}

std::optional<DecisionId>
MarkStore::add_unless(const std::function<bool(const std::vector<Mark>&)>& objects,
                      const std::vector<Mark>& marks, const std::string& source, UnixTime now,
                      const Roster& roster) {
    return store_.transact(
        Store::Access::write, [&](Database& database) -> std::optional<DecisionId> {
            if (objects && objects(marks_of(database, store_.assignment_, roster))) {
                return std::nullopt;
            }
            return insert_marks(database, marks,
                                {.kind = ImportKind::marks,
                                 .source = source,
                                 .imported_at = now,
                                 .assignment = store_.assignment_,
                                 .made_by = store_.author_});
        });
}

std::vector<Mark> MarkStore::all(const Roster& roster) {
    return store_.transact(Store::Access::read, [&](Database& database) {
        return marks_of(database, store_.assignment_, roster);
    });
}

std::vector<StoredReport> MarkStore::reports_of(const std::vector<SubmissionId>& submissions) {
    return store_.transact(Store::Access::read, [&](Database& database) {
        return records_in<StoredReport, std::int64_t, SubmissionId, std::string, UnixTime>(
            bound_statement(database, R"sql(
            SELECT id, submission, name, received_at FROM reports
            WHERE submission IN (SELECT value FROM json_each(?))
            ORDER BY received_at DESC, id DESC)sql",
                            json_text(submissions)));
    });
}

std::optional<SourceFile> MarkStore::report(std::int64_t id) {
    return store_.transact(Store::Access::read, [&](Database& database) {
        Sources found = sources_in(
            bound_statement(database, "SELECT name, content FROM reports WHERE id = ?", id));
        return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
    });
}

} // namespace espgrade
