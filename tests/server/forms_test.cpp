#include "harness/server/upload.hpp"
#include "tests/support/damage.hpp"
#include "tests/support/program.hpp"
#include "tests/support/zip.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::HasSubstr;

/// The names of the sources, or the reason why there are none.
std::string found_in(const std::vector<FormPart>& parts) {
    try {
        Words names;
        for (const SourceFile& file : upload_in(parts, default_assignment(Track::cpu)).sources) {
            names.push_back(file.name);
        }
        return join(names, " ");
    } catch (const InputError& error) {
        return error.what();
    }
}

TEST(Forms, ReadsFieldsAndCookies) {
    EXPECT_EQ(field_in("idx=1&id=a+b%2B%c4%8D%zz%4&id=2", "id"), "a b+č%zz%4");
    EXPECT_EQ(field_in("id&x=id=3", "id"), "");
    EXPECT_EQ(field_in("id=" + percent_encoded("a &=%+č/"), "id"), "a &=%+č/");
    EXPECT_EQ(cookie_in("xs=1; s=2;t=3", "s"), "2");
}

TEST(Forms, ReadsWhatClientsSend) {
    const std::string body =
        "a preamble\r\n--b:1 \r\ncontent-disposition: form-data; name=key\r\n\r\nk\r\n"
        "--b:1\r\nContent-Type: text/plain\r\nContent-Disposition: form-data; filename=\"a; "
        "name=\\\"x%22.cu\"; name=\"file\"\r\n\r\n\r\n--b:\r\n\r\n"
        "--b:1\r\nContent-Disposition: form-data; name=file; filename=x; "
        "filename*=UTF-8''%C4%8D.cu\r\n\r\n\r\n--b:1--";
    const std::vector<FormPart> parts =
        parts_in("Multipart/Form-Data; charset=utf-8; BOUNDARY=\"b:1\"", body);
    ASSERT_EQ(parts.size(), 3);
    EXPECT_THAT(parts[0], testing::FieldsAre("key", "", "k"));
    EXPECT_THAT(parts[1], testing::FieldsAre("file", "a; name=\"x\".cu", "\r\n--b:\r\n"));
    EXPECT_THAT(parts[2], testing::FieldsAre("file", "č.cu", ""));
    // An upload that broke off must never pass for a shorter file.
    for (std::size_t length = 0; length < body.size(); ++length) {
        EXPECT_THROW(parts_in("multipart/form-data; boundary=b:1", body.substr(0, length)),
                     InputError)
            << length;
    }
}

TEST(Forms, FindsTheSolutionOrSaysWhyNot) {
    const std::string code = cpu_solution("", "#include \"util/own.h\"");
    const std::string zip = zip_of(
        {{"Project/Kernel.cpp", code}, {"Project/util/own.h", ""}, {"__MACOSX/._Kernel.cpp", "x"}});
    EXPECT_EQ(
        found_in({{"file", "./kernel.cpp", code}, {"file", "util\\own.h", "//"}, {"key", "", "k"}}),
        "kernel.cpp util/own.h");
    EXPECT_EQ(found_in({{"file", "C:\\Users\\.me\\kernel.cpp", code}}), "kernel.cpp");
    EXPECT_EQ(found_in({{"file", "../../kernel.cpp", code}}), "kernel.cpp");
    EXPECT_EQ(found_in({{"file", "work.ZIP", zip}}), "Kernel.cpp util/own.h");
    EXPECT_THAT(found_in({{"file", "", ""}}), HasSubstr("no file came"));
    EXPECT_THAT(found_in({{"file", "", code}}), HasSubstr("has no name"));
    EXPECT_THAT(found_in({{"file", "kernel.cu", code}}),
                HasSubstr("there is no kernel.cpp, only kernel.cu"));
    EXPECT_THAT(found_in({{"file", "a.cpp", code}, {"file", "a.cpp", "//"}}),
                HasSubstr("two different files"));
    EXPECT_THAT(found_in({{"file", "a.zip", zip_of({{"big", std::string(33 * mebibyte, ' ')}})}}),
                HasSubstr("over 32 MiB"));
    EXPECT_THAT(found_in({{"file", "a.cpp", std::string(5 * mebibyte, ' ')}}),
                HasSubstr("over the limit of 4 MiB"));
    EXPECT_EQ(
        upload_in({{"file", "a.cpp", "ab"}, {"file", "b.h", "c"}}, default_assignment(Track::cpu))
            .sha256,
        "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

TEST(Forms, ReadsOrRefusesDamagedOnes) {
    const std::string zip = zip_of({{"p/own.h", "//"}});
    const HttpRequest good =
        multipart_request("/", {{"key", "", "k"},
                                {"file", "p/kernel \"2\".cpp", "#include \"own.h\""},
                                {"file", "more.zip", zip}});
    const Assignment assignment = default_assignment(Track::cpu);
    Random random(1);
    int read = 0;
    const int rounds = fuzz_rounds(2000);
    for (int round = 0; round < rounds; ++round) {
        const std::string type = good.headers.at("content-type");
        const std::string body = damaged(good.body, random);
        try {
            const std::vector<FormPart> parts =
                parts_in(round % 8 == 0 ? damaged(type, random) : type, body);
            read += upload_in(parts, assignment).sources.empty() ? 0 : 1;
        } catch (const InputError& error) {
            EXPECT_STRNE(error.what(), "");
        }
        const std::string text = damaged("a=%41+b&id=%C4%8D; id=%", random);
        EXPECT_LE(field_in(text, "id").size() + cookie_in(text, "id").size(), 2 * text.size());
        EXPECT_EQ(field_in("x=" + percent_encoded(text), "x"), text);
    }
    EXPECT_GT(read, rounds / 20);
    EXPECT_LT(read, rounds);
}

} // namespace
} // namespace espgrade::test
