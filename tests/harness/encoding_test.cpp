#include "harness/support/encoding.hpp"
#include "harness/support/errors.hpp"

#include <gmock/gmock.h>

namespace espgrade {
namespace {

using namespace std::string_view_literals;

TEST(Encodings, OfWindowsAndByteOrderMarksAreRead) {
    for (const auto& [bytes, text] :
         {std::pair("id,name\r\n1,H\xe9l\xe8ne Dupont\r\n"sv, "id,name\n1,Hélène Dupont\n"),
          {"1,Fran\xe7ois M\xfcller\n2,Jos\xe9 Mu\xf1oz", "1,François Müller\n2,José Muñoz"},
          {"1,\x8aimon \xc8"
           "ern\xfd\n2,R\xf9\x9e"
           "ena \x8at\xecp\xe1nkov\xe1",
           "1,Šimon Černý\n2,Růžena Štěpánková"},
          {"id,name\n1,Jan Novák", "id,name\n1,Jan Novák"},
          {"// 🙂", "// 🙂"},
          {"\xef\xbb\xbfŽ\x1a", "Ž"},
          {"\xff\xfe\x7d\x01\r\0\n\0"sv, "Ž\n"},
          {"\xfe\xff\x01\x7d", "Ž"},
          {"\xff\xfe\0\0\x7d\x01\0\0"sv, "Ž"},
          {"\0\0\xfe\xff\0\0\x01\x7d"sv, "Ž"}}) {
        EXPECT_EQ(decode_text(bytes, "list"), text);
    }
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
            EXPECT_THAT(decode_text(source, "kernel.cu", Undecodable::drop),
                        testing::EndsWith("\nint code;\n"))
                << byte << ' ' << count;
        }
    }
}

} // namespace
} // namespace espgrade
