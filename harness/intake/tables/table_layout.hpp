// Which system a table is from, and what its columns mean.
#pragma once

#include "harness/intake/tables/csv.hpp"
#include "leaderboard/records/named_enum.hpp"

#include <array>
#include <cstdint>
#include <map>
#include <span>

namespace espgrade {

enum class Column : std::uint8_t {
    id,
    login,
    name,
    first_name,
    last_name,
    email,
    nickname,
    completion,
    team,
    seminar,
    points,
    time,
    status,
    canvas_id,
    moodle_id,
    grade,
    most_points,
    feedback,
};

enum class Dialect : std::uint8_t { plain, canvas, moodle, is };
template <> inline constexpr std::array enum_names<Dialect>{"plain", "canvas", "moodle", "is"};

struct TableLayout {
    Dialect dialect = Dialect::plain;
    std::map<Column, std::size_t> columns{};
    std::size_t first_row = 0;
    std::multimap<Column, std::size_t> rival_columns{};
};

/// It has no columns if `separator` is not the table's.
TableLayout layout_of(std::span<const CsvRow> rows, char separator);

} // namespace espgrade
