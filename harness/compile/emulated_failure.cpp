#include "harness/compile/emulated_failure.hpp"

#include "harness/compile/build_directory.hpp"
#include "harness/compile/usual_mistakes.hpp"
#include "harness/support/tokens.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

constexpr const char* unsupported_code = "not_emulated";

bool is_known_reserved_name(std::string_view name) {
    return name.starts_with("__builtin_") ||
           contains(" __LINE__ __FILE__ __func__ __VA_ARGS__ __restrict__ __restrict __noinline__ "
                    "__asm__ __volatile__ ",
                    fmt::format(" {} ", name)) ||
           std::ranges::any_of(embedded_files(), [&](const EmbeddedFile& file) {
               return file.name.starts_with("emulated/") && contains(file.content, name);
           });
}

/// What in the sources the emulator lacks, as far as their words show it.
std::string unsupported_construct(const Sources& sources) {
    // Only to name the cause of a failed build. Nothing is refused for using one of these words.
    static const std::map<std::string_view, std::string> unsupported_constructs{
        {"thrust", "Thrust"},
        {"cub", "CUB"},
        {"wmma", "tensor cores (wmma)"},

        {"cublas_v2", "cuBLAS"}};
    std::string unknown_name;
    for (const SourceFile& file : sources) {
        for (const Token& token : tokenize(file.text, Directives::split)) {
            if (unsupported_constructs.contains(token.text)) {
                return unsupported_constructs.at(token.text);
            }
            if (unknown_name.empty() && token.text.starts_with("__") &&
                !is_known_reserved_name(token.text)) {
                unknown_name = token.text;
            }
        }
    }
    return unknown_name;
}

/// The emulator has no libraries, so its linker never gets to say that one is missing.
std::optional<Note> unlinked_library_call(const Sources& sources, std::string_view first_error,
                                          const Assignment& assignment) {
    const std::string unknown = first_group(first_error, R"(error: '(cu[a-z]+)[A-Z]\w*')");
    for (const SourceFile& file : sources) {
        const std::vector<Token> tokens = tokenize(file.text, Directives::whole);
        for (std::size_t i = 0; !unknown.empty() && i + 1 < tokens.size(); ++i) {
            if (tokens[i].text.starts_with(unknown) && tokens[i + 1].text == "(") {
                return unlinked_library_note(tokens[i].text, assignment);
            }
        }
    }
    return std::nullopt;
}

/// An unknown name of the student's own, or a wrong use of one, which nvcc would refuse as well.
bool is_about_own_name(std::string_view first_error) {
    for (const char* pattern :
         {R"(error: '(\w+)' (?:was not declared in this scope|does not name a type))",
          R"(error: '(?:const )?(?:struct|class) (\w+)'.* has no member named)",
          R"(error: too (?:few|many) arguments to function '.*?(\w+)\()",
          R"(error: redeclaration of '.*?(\w+)')", R"(error: assignment of read-only \w+ '(\w+)')",
          R"(undefined reference to `(\w+))"}) {
        if (const std::string name = first_group(first_error, pattern); !name.empty()) {
            return !may_be_cudas(name);
        }
    }
    return false;
}

/// The headers of a library that the emulator lacks may declare any name.
bool includes_cuda_library(const Sources& sources) {
    return std::ranges::any_of(sources, [](const SourceFile& file) {
        return std::ranges::any_of(includes_in(file.text), [](const Include& include) {
            return search_lines(
                       include.name,
                       R"(^(cuda/|nvtx|cu(?!da)\w*[./]|cuda_(bf|fp|pipe)|cooperative_|mma\.))")
                .has_value();
        });
    });
}

/// One in quotes whose name is not like any of the toolkit's.
bool lacks_own_header(const Sources& sources, std::string_view first_error) {
    const std::string header = first_group(first_error, "fatal error: (.*): No such");
    return !header.empty() &&
           !search_lines(
               header,
               "^(cu|nv|np|nc|thrust/|mma|crt/|sm_|cooperative_|(builtin|channel|common|device|"
               "driver|host|library|math|surface|texture|vector)_)") &&
           std::ranges::any_of(sources, [&](const SourceFile& file) {
               return contains(file.text, '"' + header + '"');
           });
}

} // namespace

bool may_be_cudas(std::string_view name) {
    return search_lines(
               name,
               "^(_|cuda|cu[A-Z]|CU|nv|NV|make_|atomic|tex|surf|libraryProperty|M(AJ|IN)OR_|PATCH_)"
               R"(|^(u?(char|short|int|long|longlong)|float|double|half)[1-4]|^dim3$)"
               R"(|^(erfc?inv|erfcx|normcdf(inv)?|r?norm|sincospi|cyl_bessel_i[01]|u?ll(min|max))f?$)"
               R"(|^u?int(_fast|_least)?(\d+|ptr|max)_t$|^U?INT\w*_(MIN|MAX|C)$|^SIZE_MAX$)"
               R"(|^(assert|offsetof|ptrdiff_t|all|any|d(add|mul|sub)|fdivide|u?ll2double)$|^syncthreads_)"
               "|^(coalesced_|cluster_|this_|.*_partition$|(in|ex)clusive_scan|memcpy_async|wait"
               "|block_tile|thread_|grid_group|invoke_one)")
        .has_value();
}

bool depends_on_architecture(const Sources& sources) {
    return std::ranges::any_of(
        sources, [](const SourceFile& file) { return contains(file.text, "__CUDA_ARCH__"); });
}

bool has_branch_for_host(const Sources& sources) {
    return std::ranges::any_of(sources, [](const SourceFile& file) {
        return search_lines(file.text, R"(^\s*#\s*(el)?if(?!.*[<>=]\s*[1-9]).*__CUDA_ARCH__)")
            .has_value();
    });
}

Fault explain_emulated_failure(const ExitStatus& exit_status, const Sources& sources,
                               const Assignment& assignment) {
    Fault fault = explain_build_failure(exit_status, sources, assignment);
    Feedback& feedback = fault.feedback;
    const std::string_view log = feedback.compiler_log;
    const std::string_view first_error = log.substr(0, log.find('\n'));
    if (const std::optional<Note> note = unlinked_library_call(sources, first_error, assignment)) {
        feedback.add(*note);
    }
    const std::string construct =
        search_lines(log,
                     R"(error: .*(\basm\b|put (operand )?constraint)|Assembler messages|\bError: )")
            ? "inline PTX beyond plain arithmetic"
            : unsupported_construct(sources);
    const bool has_sure_cause = std::ranges::any_of(
        std::array{"wrong_signature", "no_function", "redefined_type", "removed_call",
                   "removed_textures", "unlinked_library", "look_alike"},
        [&](const char* code) { return feedback.has(assignment.task->note_code(code)); });
    // An unknown qualifier reads as bad syntax too.
    const bool is_bad_syntax =
        construct.empty() &&
        search_lines(first_error, "error: (expected ('|initializer|declaration)|stray |missing "
                                  "terminating|unterminated|.* CUDA allows at most|invalid "
                                  "conversion from '(const .*|void)\\*')");
    const bool is_misspelt = construct.empty() && is_about_own_name(first_error) &&
                             !depends_on_architecture(sources) && !includes_cuda_library(sources);
    if (exit_status.limit || has_sure_cause || is_bad_syntax || is_misspelt ||
        lacks_own_header(sources, first_error)) {
        return fault;
    }

    std::erase_if(feedback.notes, [](const Note& note) {
        return note.code == "missing_header" || note.code == "no_definition";
    });
    std::string lacking = construct;
    for (const char* pattern : {"fatal error: (.*): No such",
                                "error: '([^']*)' (?:was not declared|does not name|is not a "
                                "member|has not been declared)"}) {
        lacking = lacking.empty() ? first_group(first_error, pattern) : lacking;
    }
    lacking = lacking == "cuda" ? "libcu++ (cuda::)" : lacking;
    feedback.add(NoteKind::fault, unsupported_code,
                 lacking.empty() ? "The emulator's compiler, g++, refuses the code."
                                 : fmt::format("The emulator does not have {}.", lacking));
    fault.verdict = Verdict::needs_gpu;
    fault.message =
        fmt::format("The emulator cannot build {}{}. Unless that is a mistake of "
                    "yours, check it on a GPU.",
                    sources.front().name, lacking.empty() ? "" : ", which uses " + lacking);
    return fault;
}

Fault beyond_the_emulator(Fault fault) {
    const Note* reason = fault.feedback.find(unsupported_code);
    fault.verdict = Verdict::needs_gpu;
    fault.message = "nvcc accepts the file, but only a GPU can run it. " +
                    (reason != nullptr ? reason->text : "The emulator cannot build it.");
    // Any explanation would blame the student.
    fault.feedback.notes.clear();
    return fault;
}

} // namespace espgrade
