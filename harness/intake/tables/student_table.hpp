// A list of students, as a spreadsheet or a course system saves it.
#pragma once

#include "harness/intake/tables/table_layout.hpp"
#include "harness/support/files.hpp"
#include "leaderboard/records/roster.hpp"

namespace espgrade {

constexpr std::size_t most_table_bytes = 16 * mebibyte;
/// For a cell that is used.
constexpr std::size_t most_cell_bytes = 1000;

struct StudentTable {
    /// `text` is decoded. Throws an InputError if no row is a header, or if a row is malformed.
    StudentTable(std::string_view text, std::string file_name);
    /// `encoding` is that of a file that is not UTF-8, if the user has named it.
    static StudentTable read(const fs::path& path, const std::string& encoding = "");

    /// Empty if the table or the row has no such cell.
    [[nodiscard]] std::string cell(const CsvRow& row, Column column) const;
    /// Whom the row speaks of. `student` is left empty.
    [[nodiscard]] Person person(const CsvRow& row) const;
    /// Throws an InputError unless it has that column, which the message calls `name`.
    void require(Column column, std::string_view name) const;
    /// Empty unless two columns have titles of that meaning and differ in some row. The first is
    /// the one that cell() reads.
    [[nodiscard]] std::string rivalry_over(Column column) const;

    /// Moodle's worksheet under anonymous marking, which names nobody.
    [[nodiscard]] bool is_anonymous() const;

    std::string file;

    char separator = ',';
    Dialect dialect = Dialect::plain;
    CsvRow header;
    std::map<Column, std::size_t> columns;
    std::multimap<Column, std::size_t> rival_columns;
    std::vector<CsvRow> rows; ///< The students'.
    CsvRow points_possible;   ///< Canvas's row of each column's most points.
};

/// Collects what is wrong with a table's rows, so that one run names it all.
class RowProblems {
public:
    explicit RowProblems(std::string file) : file_(std::move(file)) {}

    void add(const CsvRow& row, std::string_view problem);
    /// Throws an InputError if there are any.
    void raise() const;

private:
    std::string file_;
    std::string text_;
    int count_ = 0;
};

} // namespace espgrade
