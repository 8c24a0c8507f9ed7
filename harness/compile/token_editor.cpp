#include "harness/compile/token_editor.hpp"

namespace espgrade {

TokenEditor::TokenEditor(std::string_view source) : source_(source) {
    bool is_in_own_file = true;
    for (const Token& token : tokenize(source, Directives::whole)) {
        if (token.kind != TokenKind::directive) {
            tokens_.push_back(token);
            own_.push_back(is_in_own_file);
        } else if (const std::size_t quote = token.text.rfind('"');
                   token.text.starts_with("# ") && quote != std::string_view::npos) {
            // As in: # 12 "/usr/include/math.h" 1 3. The 3 marks a system header, and also one
            // of the student's that is found by way of the search path.
            is_in_own_file = token.text.find('3', quote) == std::string_view::npos ||
                             token.text.find(" \"./") != std::string_view::npos;
        }
    }
}

bool TokenEditor::is_own(Position at) const { return at >= 0 && at < size() && own_[at]; }

std::string_view TokenEditor::operator[](Position at) const {
    return at >= 0 && at < size() ? tokens_[at].text : "";
}

bool TokenEditor::is_name(Position at) const {
    return at >= 0 && at < size() && tokens_[at].kind == TokenKind::name;
}

bool TokenEditor::spells(Position at, std::string_view symbols) const {
    for (std::size_t i = 0; i < symbols.size(); ++i) {
        if ((*this)[at++] != symbols.substr(i, 1)) {
            return false;
        }
    }
    return true;
}

TokenEditor::Position TokenEditor::partner(Position bracket) const {
    const auto opening = [&](Position at) {
        const std::string_view text = (*this)[at];
        return text == "(" || text == "[" || text == "{"   ? 1
               : text == ")" || text == "]" || text == "}" ? -1
                                                           : 0;
    };
    const int step = opening(bracket);
    Position at = bracket;
    for (int depth = step; depth != 0 && at >= 0 && at < size(); depth += opening(at)) {
        at += step;
    }
    return at;
}

TokenEditor::Position TokenEditor::closing_angle(Position opening) const {
    const TokenEditor& code = *this;
    Position at = opening;
    for (int depth = 1; depth > 0 && at < size() && code[at + 1] != ";";) {
        at = opens(code[at + 1]) ? partner(at + 1) : at + 1;
        depth += code[at] == "<" ? 1 : code[at] == ">" ? -1 : 0;
    }
    return at;
}

void TokenEditor::append(Position at, std::string_view text) {
    edits_.try_emplace(at, (*this)[at]).first->second += text;
}

void TokenEditor::prepend(Position at, std::string_view text) {
    edits_.try_emplace(at, (*this)[at]).first->second.insert(0, text);
}

std::string TokenEditor::cut(Position first, Position last) {
    std::string text;
    for (Position at = std::max<Position>(first, 0); at <= last && at < size(); ++at) {
        // Symbols are single characters, so those that touched must go on touching.
        const bool touches = at > first && (*this)[at - 1].end() == (*this)[at].begin();
        text.append(touches ? "" : " ").append((*this)[at]);
        replace(at, "");
    }
    return text;
}

std::string TokenEditor::edited() const {
    std::string text;
    const char* copied = source_.begin();
    for (const auto& [at, replacement] : edits_) {
        if (at >= 0 && at < size()) {
            text.append(copied, (*this)[at].begin()).append(replacement);
            copied = (*this)[at].end();
        }
    }
    return text.append(copied, source_.end());
}

} // namespace espgrade
