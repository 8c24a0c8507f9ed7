#include "harness/support/encoding.hpp"
#include "harness/support/errors.hpp"

#include <gmock/gmock.h>

namespace espgrade {
namespace {

using namespace std::string_view_literals;

TEST(Encodings, Utf8AndByteOrderMarksWinOverANamedEncoding) {
    for (const auto& [bytes, text] :
         {std::pair("id,name\r\n1,H\xe9l\xe8ne Dupont\r\n"sv, "id,name\n1,Hélène Dupont\n"),
          {"id,name\n1,Jan Novák", "id,name\n1,Jan Novák"},
          {"// 🙂", "// 🙂"},
          {"\xef\xbb\xbfŽ\x1a", "Ž"},
          {"\xff\xfe\x7d\x01\r\0\n\0"sv, "Ž\n"},
          {"\xfe\xff\x01\x7d", "Ž"},
          {"\xff\xfe\0\0\x7d\x01\0\0"sv, "Ž"},
          {"\0\0\xfe\xff\0\0\x01\x7d"sv, "Ž"}}) {
        EXPECT_EQ(decode_text(bytes, "list", "windows-1252"), text);
    }
}

TEST(Encodings, AreNeverGuessed) {
    for (const auto& [bytes, line] : {std::pair("id,name\r\n\r\n1,\xa9\xe1rka"sv, "list, line 3:"),
                                      {"\xef\xbb\xbfid\r1\r\xe9"sv, "list, line 3:"},
                                      {"i\0d\0\n\0"sv, "list, line 1:"}}) {
        EXPECT_THAT([input = bytes] { decode_text(input, "list", ""); },
                    testing::ThrowsMessage<InputError>(testing::AllOf(
                        testing::HasSubstr(line), testing::HasSubstr("as UTF-8"),
                        testing::HasSubstr("--encoding"), testing::HasSubstr("course.toml"))));
    }
    EXPECT_EQ(decode_text("i\0d\0\n\0"sv, "list", "utf-16le"), "id\n");
    EXPECT_THROW(typed_text("Nov\xe1k"), InputError);
}

TEST(Encodings, Utf16WithoutAMarkIsRefusedWithThatCause) {
    EXPECT_THAT(
        [] { decode_text("i\0d\0\n\0"sv, "list"); },
        testing::ThrowsMessage<InputError>(testing::HasSubstr("UTF-16 without a byte-order mark")));
}

TEST(Encodings, NoByteInACommentCostsASubmissionItsCode) {
    for (int byte = 0x80; byte <= 0xff; ++byte) {
        for (const std::size_t count : {1, 2, 3}) {
            const std::string source =
                "// " + std::string(count, static_cast<char>(byte)) + "\nint code;\n";
            EXPECT_THAT(decode_source(source, "kernel.cu"), testing::EndsWith("\nint code;\n"))
                << byte << ' ' << count;
        }
    }
}

} // namespace
} // namespace espgrade
