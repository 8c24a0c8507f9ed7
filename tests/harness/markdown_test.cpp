// An assignment's statement as HTML.
#include "harness/server/pages/markdown.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(Markdown, LeavesTexAsItWasTyped) {
    EXPECT_EQ(markdown_html(R"(So $a_i * b_j < c_k * \{d\}$.)"),
              R"(<p>So <code class="formula">a_i * b_j &lt; c_k * \{d\}</code>.</p>)"
              "\n");
    EXPECT_THAT(markdown_html("$$\nx \\\\ y\n$$"),
                HasSubstr("<code class=\"formula display\">\nx \\\\ y\n</code>"));
    EXPECT_THAT(markdown_html("| a |\n|---|\n| $x_1$ |"),
                HasSubstr(R"(<td><code class="formula">x_1</code></td>)"));
    EXPECT_TRUE(has_formulas(markdown_html("```math\nx\n```")));
}

TEST(Markdown, TakesNoPriceOrCodeForAFormula) {
    for (const char* text : {"It costs $5 or $6.", "From $5 to$6.", "`$a$`", "```\n$a$\n```",
                             "    $a$", R"(\$a\$)", "$ a $", "$", "$$"}) {
        EXPECT_FALSE(has_formulas(markdown_html(text))) << text;
    }
}

TEST(Markdown, RunsNothingAndLoadsNothing) {
    const std::string html = markdown_html(
        "<script>alert(1)</script>\n\nA vector<float> <img src=x onerror=alert(1)>\n\n"
        "[a](javascript:alert(1)) ![a *plot*](https://example.org/a.png) ![![b](b.png)](c.png) "
        "$<b>$\n\n<!-- the answer -->");
    for (const char* gone : {"<script", "<img", "javascript:", "<b>", "the answer"}) {
        EXPECT_THAT(html, Not(HasSubstr(gone)));
    }
    EXPECT_THAT(html, HasSubstr("vector&lt;float&gt;"));
    EXPECT_THAT(html, HasSubstr(R"(<a href="https://example.org/a.png">a <em>plot</em></a>)"));
    EXPECT_THAT(markdown_html("![a](data:image/png;base64,AAAA)"), HasSubstr("<img"));
}

} // namespace
} // namespace espgrade::test
