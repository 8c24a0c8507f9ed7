find_package(GTest REQUIRED)
include(GoogleTest)
import_library(rapidcheck rapidcheck.h STATIC)

add_library(mutants STATIC)
add_source_folders(mutants mutants)
target_link_libraries(mutants PUBLIC harness)
add_executable(espgrade-mutants "${PROJECT_SOURCE_DIR}/benchmarks/mutants.cpp")
target_link_libraries(espgrade-mutants PRIVATE mutants)

add_library(stand-in MODULE)
add_source_folders(stand-in stand_in)
target_link_libraries(stand-in PRIVATE opencl_headers ${CMAKE_DL_LIBS})
set_target_properties(stand-in PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

# It is linked as the packages are, so that any build can test what they need of glibc.
add_executable(packaged-probe packages/probe.cpp)
target_link_libraries(packaged-probe PRIVATE older_glibc)

add_executable(espgrade-tests)
add_source_folders(espgrade-tests support reference gpu)
add_source_folders(espgrade-tests leaderboard harness)
add_source_folders(espgrade-tests end_to_end)
add_source_folders(espgrade-tests server)
precompile_libraries(espgrade-tests <gmock/gmock.h>)
target_compile_options(espgrade-tests PRIVATE -O0)
target_compile_definitions(espgrade-tests PRIVATE ESPGRADE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(espgrade-tests PRIVATE harness mutants cpu_kernels lib::rapidcheck GTest::gmock
                                             GTest::gtest_main)
add_dependencies(espgrade-tests espgrade stand-in packaged-probe)
# The emulator finds a stuck block by counting its steps, which on shared cores can outlast the time limit.
set(runs_alone Emulator.BlamesTheStudentOnlyForPlainFaults)
# All tests of the CPU track share one device lock, which this test's endless loop holds for a minute.
# Another test's timing would wait for the lock, and every later check would wait behind that timing.
string(APPEND runs_alone :LiveJobs.AnEndlessLoopHoldsUpNobodyElse)
set(discovery DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 900)
gtest_discover_tests(espgrade-tests TEST_FILTER -${runs_alone} ${discovery})
gtest_discover_tests(espgrade-tests TEST_FILTER ${runs_alone} ${discovery} RUN_SERIAL TRUE)
# `./run quick` runs these suites, which start no compiler.
set(quick_suites SpotChecks BurstSchedule Clocks Layers Encodings CodeDigest CourseFile Tables Lists Times Downloads DriftGuard
    ChargedTime AddedCases SizeRules Sanitizer ExtraCalls SteadySpeed Multilevel PlainText Comparison Patterns Formulas TaskFile Rewriter PastedCode Occupancy Efficiency Points Ranking Bonus Speed Scatter Standings CloseRanks
    Moodle Canvas MasarykIs Gradescope LegacyEncodings Teams StudentRecords SourceView Changes Charts
    OpenClIntake Forms Listener Queue SecretInputs FinalGrade TwoClocks Promises Schema Records Freeze Export Devices ReleasedFreeze Version1/ReleasedCourse
    Version6/Release1Course NamedPeople SpeedPoints CutOffSettings PartSettings Assignments Marks SlipDays Gradebook
    RecordedProfiles Timelines ProfiledCases ExpectedOutputs ForbiddenNames ExampleNames Markdown
    PythonSource PythonInterface PythonIntake)
list(JOIN quick_suites ".*:" quick_filter)
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/quick-tests.txt" CONTENT "${quick_filter}.*")
