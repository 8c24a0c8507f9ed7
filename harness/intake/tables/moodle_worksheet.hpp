// Moodle's grading worksheet, whose titles and words are in the instructor's language.
#pragma once

#include "harness/intake/tables/table_layout.hpp"

namespace espgrade {

/// Goes by the order of the columns, which is the same in every language. It is a plain layout if
/// the rows are not a worksheet's. With `has_known_titles`, the table may well be the instructor's
/// own, so more has to speak for Moodle.
TableLayout worksheet_layout(const CsvRow& header, std::span<const CsvRow> rows,
                             bool has_known_titles);

/// "123" of "Participant 123" or "Účastník123", or nothing.
std::string participant_number(std::string_view identifier);

/// Whether it is what Moodle calls everyone under anonymous marking.
bool is_participant_word(std::string_view word);

bool is_draft_status(const std::string& status);

/// False for what the column Group says of someone who is in no group, or in several.
bool names_a_group(const std::string& cell);

} // namespace espgrade
