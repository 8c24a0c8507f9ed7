// What the server stores of an upload, what it refuses, and for whom and when it counts.
#include "tests/support/live_course.hpp"
#include "tests/support/zip.hpp"

#include <SQLiteCpp/SQLiteCpp.h>
#include <gmock/gmock.h>

#include <future>

namespace espgrade::test {
namespace {

using testing::HasSubstr;

class HandInFiles : public testing::Test {
protected:
    HttpResponse send(const std::vector<FormPart>& parts) {
        return course.send(multipart_request("/api/submissions", parts), token);
    }

    LiveCourse course{tiny_course("cpu")};
    std::string token = course.token_of({"s1"});
    std::string report{"%PDF\0\xff\r\n", 8};
};

TEST_F(HandInFiles, AreAllStoredShownToStaffAndExported) {
    course.start();
    course.write("kernel.cpp", cpu_solution());
    course.write("report.pdf", report);
    EXPECT_EQ(course.as(token, {"submit", "kernel.cpp", "report.pdf"}).status, 0);
    const std::string archive = zip_of({{"kernel.cpp", cpu_solution()},
                                        {"main.cpp", "int main();"},
                                        {"doc/report.pdf", "second"}});
    const Json second =
        course.result_of(send({{"file", "all.zip", archive}, {"file", ".notes", "hidden"}}), token);
    EXPECT_EQ(second["files"].dump(), R"(["all.zip",".notes"])");
    EXPECT_EQ(second["submission"], 1);

    const std::string staff = course.log_in(course.token_of({"--staff", "t"}));
    EXPECT_THAT(*course.browse("/receipt?id=1", staff).body,
                HasSubstr("file?receipt=1&amp;name=report%2Epdf"));
    const HttpResponse download = course.browse("/file?receipt=1&name=report.pdf", staff);
    EXPECT_EQ(*download.body, report);
    EXPECT_THAT(download.headers.value_of("content-disposition"),
                testing::StartsWith("attachment"));
    EXPECT_THAT(course.must({"report", "s1"}).out,
                HasSubstr("receipt 1, as submission 1: report.pdf"));

    course.must({"export", "--format", "sources", "--output", "sources"});
    EXPECT_EQ(course.read("sources/s1/receipt-1/report.pdf"), report);
    EXPECT_EQ(course.read("sources/s1/receipt-2/all.zip/doc/report.pdf"), "second");
    EXPECT_FALSE(fs::exists(course / "sources/s1/receipt-2/all.zip/main.cpp"));
    course.must({"void", "1", "--reason", "copied"});
    course.must({"export", "--format", "files", "--output", "files"});
    EXPECT_EQ(course.read("files/s1/receipt-1/report.pdf"), report);
    EXPECT_EQ(course.read("files/s1/receipt-2/all.zip"), archive);
    EXPECT_EQ(course.read("files/s1/receipt-2/.notes"), "hidden");
}

TEST_F(HandInFiles, ThatCannotBeStoredAreRefusedByNameAndUseNoQuota) {
    course.start();
    const std::string right = cpu_solution();
    const std::string too_long(300, 'n');
    for (const auto& [parts, cause] : std::vector<std::pair<std::vector<FormPart>, std::string>>{
             {{{"file", "kernel.cpp", ""}}, "kernel.cpp is empty"},
             {{{"file", "kernel.cpp", "\xef\xbb\xbf \r\n"}}, "kernel.cpp is empty"},
             {{{"file", "kernel.cpp", right}, {"report", "report.pdf", report}},
              "report.pdf came in a part called 'report'"},
             {{{"file", "kernel.cpp", right}, {"file", "kernel.cpp/a", ""}},
              "kernel.cpp and kernel.cpp/a"},
             {{{"file", "kernel.cpp", right}, {"file", too_long, ""}},
              "no file can be called nnn"}}) {
        const HttpResponse refusal = send(parts);
        EXPECT_EQ(refusal.status, HttpStatus::bad_request);
        EXPECT_THAT(*refusal.body, HasSubstr(cause));
    }
    EXPECT_EQ(course.query("SELECT count(*) FROM receipts"), "0");
}

TEST_F(HandInFiles, OverTheQuotaAreRefusedBeforeTheyAreRead) {
    course.write("course.toml", tiny_course("cpu", "serve = { hand_ins_per_day = 1 }"));
    course.start();
    // Reading this would find that it is damaged.
    const std::vector<FormPart> heavy{{"file", "all.zip", "no zip"}};
    EXPECT_EQ(send(heavy).status, HttpStatus::bad_request);
    EXPECT_EQ(course.upload(token, "int x").status, HttpStatus::created);
    EXPECT_EQ(send(heavy).status, HttpStatus::too_many);
}

TEST_F(HandInFiles, ThatComeAgainCountForTheStudentsNewTeam) {
    course.write("alone.csv", "id,team\ns1,\ns2,\n");
    course.write("team.csv", "id,team\ns1,Owls\ns2,Owls\n");
    course.must({"roster", "alone.csv"});
    course.start();
    std::ignore = course.result_of(course.upload(token, cpu_solution()), token);
    course.stop(SIGTERM);
    course.must({"roster", "team.csv"});
    course.start();
    EXPECT_EQ(course.rows()["s2"]["verdict"], "missing");
    for (int times = 0; times < 2; ++times) {
        EXPECT_EQ(course.result_of(course.upload(token, cpu_solution()), token)["submission"], 2);
    }
    EXPECT_EQ(course.rows()["s2"]["verdict"], "accepted");
}

TEST_F(HandInFiles, KeepTheirTimeWhileTheServerWaitsForTheDatabase) {
    course.start();
    const std::string right = cpu_solution();
    const std::string large(100'000, 'x');
    SQLite::Database database((course / "espgrade.db").string(), SQLite::OPEN_READWRITE, 60'000);
    database.exec("BEGIN EXCLUSIVE");
    std::future<HttpResponse> receipt = std::async(std::launch::async, [&] {
        return send({{"file", "kernel.cpp", right}, {"file", "report.pdf", large}});
    });
    std::this_thread::sleep_for(std::chrono::seconds(4));
    const UnixTime released_at = unix_now();
    database.exec("COMMIT");
    EXPECT_EQ(receipt.get().status, HttpStatus::created);
    EXPECT_LT(std::stoll(course.query("SELECT submitted_at FROM receipts")), released_at - 1);
}

TEST_F(HandInFiles, BringTheirHeadersFromAFolderBesideTheirOwn) {
    course.start();
    course.write("work/src/kernel.cpp", "#include \"../include/a.h\"\n");
    course.write("work/include/a.h", cpu_solution());
    const Output output = course.as(token, {"submit", "work/src/kernel.cpp"});
    EXPECT_EQ(output.status, 0) << output.out;
    EXPECT_THAT(output.err, HasSubstr("src/kernel.cpp, include/a.h"));
}

} // namespace
} // namespace espgrade::test
