#include "harness/intake/tables/doubtful_names.hpp"

#include "harness/support/encoding.hpp"
#include "harness/support/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace espgrade {
namespace {

/// The accented letters of each language that Windows-1250 or Windows-1252 is for.
constexpr std::array<std::string_view, 13> alphabets{"áčďéěíňóřšťúůýžÁČĎÉĚÍŇÓŘŠŤÚŮÝŽ",
                                                     "áäčďéíĺľňóôŕšťúýžÁČĎĽŠŤÚŽ",
                                                     "ąćęłńóśźżĆŁŚŹŻ",
                                                     "áéíóöőúüűÁÉÍÓÖŐÚÜŰ",
                                                     "čćđšžČĆĐŠŽ",
                                                     "âăîşţÎŞŢ",
                                                     "àâçèéêëîïôùûÀÇÉ",
                                                     "áéíñóúüÁÉÍÑÓÚ",
                                                     "áâãçéêíóôõúÁÂÉÍÓ",
                                                     "àèéìòù",
                                                     "åæéøÅÆØ",
                                                     "åäéöÅÄÖ",
                                                     "äößüÄÖÜ"};

bool is_accented(unsigned char byte) { return byte > 0x7f; }

Words accented_words(std::string_view text) {
    std::string spaced = replace_all(std::string(text), "\u00a0", " ");
    std::ranges::replace_if(
        spaced, [](unsigned char byte) { return !is_accented(byte) && std::isalpha(byte) == 0; },
        ' ');
    Words words;
    for (const std::string_view word : split(spaced, ' ')) {
        if (std::ranges::any_of(word, is_accented)) {
            words.emplace_back(word);
        }
    }
    return words;
}

bool is_of_no_language(std::string_view word) {
    return std::ranges::none_of(alphabets, [&](std::string_view alphabet) {
        for (std::size_t i = 0; i < word.size(); ++i) {
            const bool starts_letter = static_cast<unsigned char>(word[i]) >= 0xc0;
            if (starts_letter && !contains(alphabet, word.substr(i, 2))) {
                return false;
            }
        }
        return true;
    });
}

} // namespace

std::string doubt_about_names(std::string_view bytes, std::string_view text) {
    constexpr std::ptrdiff_t enough_for_a_guess = 30;
    if (is_unicode(bytes)) {
        return "";
    }
    const Words taken = accented_words(text);
    const auto odd_words = std::ranges::count_if(taken, is_of_no_language);
    const bool is_short = std::ranges::count_if(bytes, is_accented) < enough_for_a_guess;
    for (const char* code_page : {"Windows-1250", "Windows-1252"}) {
        const Words other = accented_words(decode_as(bytes, code_page));
        const auto [own, rival] = std::ranges::mismatch(taken, other);
        if (own != taken.end() && rival != other.end() &&
            std::ranges::count_if(other, is_of_no_language) < odd_words + (is_short ? 1 : 0)) {
            return fmt::format("its encoding is unclear: '{:.60}' would be '{:.60}' in {}. Save it "
                               "as CSV UTF-8",
                               *own, *rival, code_page);
        }
    }
    return "";
}

} // namespace espgrade
