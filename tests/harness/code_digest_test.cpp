#include "harness/intake/code_digests.hpp"

#include <gtest/gtest.h>

namespace espgrade {
namespace {

std::string code_digest_of(const std::string& text) { return code_digest({{"kernel.cu", text}}); }

TEST(CodeDigest, IgnoresCommentsSpacingAndTheFilesName) {
    const std::string plain =
        code_digest_of("#include <a.h>\n#define F(x) x+1\nint f(){return a++ +b;}");
    for (const char* text :
         {"// Try 2.\n#include <a.h>\n\n#define F(x) x + 1\nint f()\n{\n\treturn a ++ + b ;\n}\n",
          "  #  include<a.h> /* one\ntwo */\n#define F( x ) \\\n x+1 // Sum.\nint/**/f(){return "
          "a++ +b;} //"}) {
        EXPECT_EQ(code_digest({{"other.cu", text}}), plain) << text;
    }
}

TEST(CodeDigest, TellsApartWhatSpacingChangesTheMeaningOf) {
    for (const auto& [one, other] : {std::pair("a++ + b", "a + ++b"),
                                     {"#define F(x) 1", "#define F (x) 1"},
                                     {"#define A 1\n+2", "#define A 1 +2"},
                                     {"int a", "inta"},
                                     {"// a \\ \nb = 1;", "// a\nb = 1;"},
                                     {"\"a b\"", "\"a  b\""},
                                     {"\"// a\"", "\"// b\""}}) {
        EXPECT_NE(code_digest_of(one), code_digest_of(other)) << one;
    }
    EXPECT_NE(code_digest({{"k.cu", ""}, {"u.h", "1"}}), code_digest({{"k.cu", ""}, {"u.h", "2"}}));
}

TEST(CodeDigest, StaysWhatDatabasesHaveStored) {
    EXPECT_EQ(code_digest_of("#define F(x) x\nint a = b >> 1;"),
              "c4dcc6bec7dff5d216d84e0269c16236");
}

} // namespace
} // namespace espgrade
