#include "harness/server/pages/markdown.hpp"

#include "harness/support/text.hpp"

#include <cmark-gfm-core-extensions.h>
#include <memory>
#include <mutex>

namespace espgrade {
namespace {

/// A table's cell takes no node of our own, so a formula becomes code that starts with this letter,
/// once for each $. No other code can, as the parser turns all line ends into \n.
constexpr char formula_mark = '\r';

/// The text from the parser's place up to the closing delimiter. As in Pandoc, a single $ has no
/// space on its inner side, and no digit follows the closing one. So prices stay text.
std::optional<std::string> tex_at(cmark_inline_parser* parser, int start, int dollars) {
    constexpr int most_bytes = 4000;
    const auto at = [&](int offset) { return cmark_inline_parser_peek_at(parser, offset); };
    std::string tex;
    // The paragraph ends in a zero byte.
    for (int i = start; at(i) != 0 && i < start + most_bytes; ++i) {
        if (at(i) == '$' && at(i - 1) != '\\') {
            const bool is_closed = dollars == 2 ? at(i + 1) == '$'
                                                : std::isspace(at(start)) == 0 &&
                                                      std::isspace(at(i - 1)) == 0 &&
                                                      std::isdigit(at(i + 1)) == 0;
            return is_closed && !tex.empty() ? std::optional(tex) : std::nullopt;
        }
        tex += static_cast<char>(at(i));
    }
    return std::nullopt;
}

cmark_node* new_text_node(const std::string& text) {
    cmark_node* node = cmark_node_new(CMARK_NODE_TEXT);
    cmark_node_set_literal(node, text.c_str());
    return node;
}

cmark_node* match_formula(cmark_syntax_extension* /*extension*/, cmark_parser* /*document*/,
                          cmark_node* /*parent*/, unsigned char letter,
                          cmark_inline_parser* parser) {
    if (letter != '$') {
        return nullptr;
    }
    const int offset = cmark_inline_parser_get_offset(parser);
    const int dollars = cmark_inline_parser_peek_at(parser, offset + 1) == '$' ? 2 : 1;
    const std::optional<std::string> tex = tex_at(parser, offset + dollars, dollars);
    if (!tex) {
        return nullptr;
    }
    cmark_inline_parser_set_offset(parser, offset + 2 * dollars + static_cast<int>(tex->size()));
    cmark_node* formula = cmark_node_new(CMARK_NODE_CODE);
    cmark_node_set_literal(formula, (std::string(dollars, formula_mark) + *tex).c_str());
    return formula;
}

cmark_syntax_extension* new_formula_extension() {
    cmark_syntax_extension* extension = cmark_syntax_extension_new("formulas");
    cmark_syntax_extension_set_match_inline_func(extension, match_formula);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the library's list holds each letter as a pointer.
    void* const dollar = reinterpret_cast<void*>(std::uintptr_t{'$'});
    cmark_syntax_extension_set_special_inline_chars(
        extension, cmark_llist_append(cmark_get_default_mem_allocator(), nullptr, dollar));
    return extension;
}

/// The library would drop HTML, and with it a vector<float> that lacks its backticks. Only comments
/// are meant to go.
void show_html_as_text(cmark_node* html) {
    const std::string text = cmark_node_get_literal(html);
    if (trimmed(text).starts_with("<!--")) {
        return;
    }
    cmark_node* shown = new_text_node(text);
    if (cmark_node_get_type(html) == CMARK_NODE_HTML_BLOCK) {
        cmark_node* paragraph = cmark_node_new(CMARK_NODE_PARAGRAPH);
        cmark_node_append_child(paragraph, std::exchange(shown, paragraph));
    }
    cmark_node_insert_before(html, shown);
}

void link_to_picture(cmark_node* picture) {
    cmark_node* link = cmark_node_new(CMARK_NODE_LINK);
    cmark_node_set_url(link, cmark_node_get_url(picture));
    while (cmark_node* words = cmark_node_first_child(picture)) {
        cmark_node_append_child(link, words);
    }
    if (cmark_node_first_child(link) == nullptr) {
        cmark_node_append_child(link, new_text_node("a picture"));
    }
    cmark_node_insert_before(picture, link);
}

void replace_html_and_pictures(cmark_node* document) {
    std::vector<cmark_node*> replaced;
    const std::unique_ptr<cmark_iter, void (*)(cmark_iter*)> walk(cmark_iter_new(document),
                                                                  cmark_iter_free);
    for (cmark_event_type event{}; (event = cmark_iter_next(walk.get())) != CMARK_EVENT_DONE;) {
        cmark_node* node = cmark_iter_get_node(walk.get());
        const cmark_node_type type = cmark_node_get_type(node);
        if (event == CMARK_EVENT_ENTER &&
            (type == CMARK_NODE_HTML_BLOCK || type == CMARK_NODE_HTML_INLINE ||
             (type == CMARK_NODE_IMAGE &&
              !std::string_view(cmark_node_get_url(node)).starts_with("data:image/")))) {
            replaced.push_back(node);
        }
    }
    for (cmark_node* node : replaced) {
        cmark_node_get_type(node) == CMARK_NODE_IMAGE ? link_to_picture(node)
                                                      : show_html_as_text(node);
        cmark_node_free(node);
    }
}

} // namespace

std::string markdown_html(std::string_view markdown) {
    // The library keeps its extensions' special letters in a global table.
    static std::mutex one_at_a_time;
    const std::scoped_lock lock(one_at_a_time);
    static cmark_syntax_extension* const formulas = new_formula_extension();
    cmark_gfm_core_extensions_ensure_registered();

    // Its default is the safe mode, which drops addresses such as javascript:.
    constexpr int options = CMARK_OPT_VALIDATE_UTF8;
    const std::unique_ptr<cmark_parser, void (*)(cmark_parser*)> parser(cmark_parser_new(options),
                                                                        cmark_parser_free);
    cmark_parser_attach_syntax_extension(parser.get(), formulas);
    for (const char* name : {"table", "strikethrough", "autolink"}) {
        cmark_parser_attach_syntax_extension(parser.get(), cmark_find_syntax_extension(name));
    }
    cmark_parser_feed(parser.get(), markdown.data(), markdown.size());
    const std::unique_ptr<cmark_node, void (*)(cmark_node*)> document(
        cmark_parser_finish(parser.get()), cmark_node_free);
    replace_html_and_pictures(document.get());
    const std::unique_ptr<char, void (*)(void*)> html(
        cmark_render_html(document.get(), options,
                          cmark_parser_get_syntax_extensions(parser.get())),
        std::free);
    const std::string marked = std::string("<code>") + formula_mark;
    return replace_all(
        replace_all(html.get(), marked + formula_mark, R"(<code class="formula display">)"), marked,
        R"(<code class="formula">)");
}

bool has_formulas(std::string_view html) {
    return contains(html, R"(<code class="formula)") ||
           contains(html, R"(<code class="language-math">)");
}

} // namespace espgrade
