// Reads Python without Python, so that a machine that lacks it can still take hand-ins.
#pragma once

#include "harness/support/tokens.hpp"

#include <string>

namespace espgrade {

/// Python without its comments and spacing. Any text is accepted. Unlike in C++, an operator such
/// as `**` is one symbol. A string's prefix, as in r"...", is a part of its token.
std::vector<Token> tokenize_python(std::string_view source);

/// A logical line. Brackets and backslashes can spread it over several lines of the text.
struct PythonLine {
    std::vector<Token> tokens; ///< Never empty.
    int number = 1;            ///< Of its first line in the text, from 1.
    int depth = 0;             ///< How many blocks enclose it.
    /// Its indentation, if that matches none of the enclosing blocks. Otherwise empty.
    std::string_view stray_indentation{};
};

std::vector<PythonLine> python_lines(std::string_view source);

struct PythonImport {
    std::string module; ///< "numba.cuda" for `from numba import cuda`.
    int line = 1;
    /// It stands inside a function, an `if` or a `try`, and so may never run.
    bool is_nested = false;

    /// "numba" for "numba.cuda".
    [[nodiscard]] std::string package() const { return module.substr(0, module.find('.')); }
};

std::vector<PythonImport> python_imports(std::string_view source);

/// Whether the source has a `def` of this name, or assigns to the name outside all blocks.
bool defines_python_name(std::string_view source, std::string_view name);

bool is_python_keyword(std::string_view name);

/// Whether the token is a string that holds a kernel in CUDA C++, as CuPy and PyCUDA take them.
bool holds_cuda_code(const Token& token);

} // namespace espgrade
