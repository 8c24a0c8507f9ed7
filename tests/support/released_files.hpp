// Compares what this version does with what a release has written into tests/released.
#pragma once

#include "tests/support/program.hpp"

namespace espgrade::test {

/// Earlier releases named the fields for speeds after their unit.
std::string with_todays_names(const std::string& text);

/// New fields are allowed, and so are other values in the fields that `may_differ` names.
void expect_all_of(const Json& released, const Json& now,
                   const std::set<std::string>& may_differ = {});

/// Has espgrade migrate the desk's database, and expects every column of every row to stay. Gives
/// the tables for which that says nothing, as they are empty.
std::set<std::string> expect_migration_to_keep_rows(const Desk& desk);

} // namespace espgrade::test
