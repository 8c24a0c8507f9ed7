add_library(leaderboard STATIC)
add_source_folders(leaderboard records rubric store views exports site)
target_link_libraries(leaderboard PUBLIC fmt::fmt-header-only nlohmann_json::nlohmann_json
                                         lib::SQLiteCpp lib::utf8proc lib::absl_time)
