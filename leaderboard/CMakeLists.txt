add_library(leaderboard STATIC)
add_source_folders(leaderboard records store)
add_source_folders(leaderboard rubric)
add_source_folders(leaderboard views exports site)
precompile_libraries(leaderboard)
target_link_libraries(leaderboard PUBLIC ${fmt_library} nlohmann_json::nlohmann_json
                                         lib::SQLiteCpp lib::utf8proc lib::absl_time)
if(ESPGRADE_LINT)
  # dtl 1.20 has an error in a template member that is never used, which only Clang looks at.
  target_compile_options(leaderboard PRIVATE -fdelayed-template-parsing
                                             -Wno-delayed-template-parsing-in-cxx20)
endif()
