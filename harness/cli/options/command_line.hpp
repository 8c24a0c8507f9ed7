// The command line's grammar. Only this folder knows the option parser, whose header is slow to
// read.
#pragma once

#include "harness/cli/commands.hpp"

#include <CLI/CLI.hpp>

namespace espgrade {

template <class Enum, class Variable>
CLI::Option* add_choice(CLI::App* command, const std::string& name, Variable& variable,
                        const std::string& help) {
    const auto choose = [&variable](const std::string& word) {
        variable = enum_named<Enum>(word).value_or(Enum{});
    };
    const std::vector<std::string> words(enum_names<Enum>.begin(), enum_names<Enum>.end());
    return command->add_option_function<std::string>(name, choose, help)
        ->check(CLI::IsMember(words));
}

/// Paths go by way of strings: the parser would read one as a stream does, up to the first space.
inline CLI::Option* add_path(CLI::App* command, const std::string& name, fs::path& path,
                             const std::string& help) {
    return command
        ->add_option_function<std::string>(
            name, [&path](const std::string& text) { path = text; }, help)
        ->type_name("PATH");
}

/// The parser's own range lets NaN through.
inline CLI::Validator number_between(double least, double most) {
    return CLI::Range(least, most) & CLI::Validator(
                                         [](const std::string& text) {
                                             return std::isnan(std::strtod(text.c_str(), nullptr))
                                                        ? "that is not a number"
                                                        : "";
                                         },
                                         "");
}

inline CLI::Option* add_paths(CLI::App* command, const std::string& name,
                              std::vector<fs::path>& paths, const std::string& help) {
    return command
        ->add_option_function<Words>(
            name, [&paths](const Words& texts) { paths.assign(texts.begin(), texts.end()); }, help)
        ->type_name("PATH");
}

class CommandLine {
public:
    CommandLine();

    /// Throws an InputError for bad usage.
    Exit run(int count, char** arguments);

private:
    CLI::App* add_command(const std::string& name, const std::string& help,
                          const std::string& example, std::function<Exit()> action,
                          CLI::App* parent = nullptr);
    void add_platform_options(CLI::App* command);
    void add_run_options(CLI::App* command);
    void add_slurm_options(CLI::App* command);
    void add_assignment_option(std::initializer_list<CLI::App*> commands);
    void add_new_assignment_options(CLI::App* command);
    void add_device_option(CLI::App* command);
    void add_encoding_option(CLI::App* command);
    CLI::App* add_decision(DecisionKind kind, const std::string& help, const std::string& example);
    [[nodiscard]] std::string manual_sections(CLI::App& parent);
    [[nodiscard]] std::string manual_page();

    void add_student_commands();
    void add_remote_options(CLI::App* command, CLI::Option* needed = nullptr);
    void add_remote_commands();
    void add_server_commands();
    void add_reference_commands();
    void add_course_commands();
    void add_grading_commands();
    void add_mark_command();
    void add_task_commands();
    void add_bundle_commands();
    void add_decision_commands();
    void add_student_records();
    void add_viewing_commands();

    CLI::App app_{"", "espgrade"};
    std::map<const CLI::App*, std::function<Exit()>> actions_;
    std::map<const CLI::App*, std::string> examples_;
    std::string group_;

    fs::path course_; ///< Empty unless it is given.
    fs::path path_;
    std::vector<fs::path> paths_;
    std::string task_;
    bool as_json_ = false;
    TableFormat format_ = TableFormat::table;
    RunOptions run_;
    ViewOptions view_;
    CheckOptions check_;
    bool is_remote_ = false;
    std::int64_t receipt_ = 0;
    RemoteOptions remote_;
    ServeOptions serve_;
    TokenOptions token_;
    MapOptions map_;
    InitOptions init_;
    GradeOptions grade_;
    RegradeOptions regrade_;
    PackOptions pack_;
    WorkOptions work_;
    DecisionRequest decide_;
    MarkOptions mark_;
    ReportOptions report_;
    ExportOptions export_;
    PublishOptions publish_;
    CopiesOptions copies_;
};

} // namespace espgrade
