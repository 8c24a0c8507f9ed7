#include "harness/server/pages/decision_forms.hpp"

#include "leaderboard/records/record_json.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

constexpr const char* decision_form_template =
    R"html(<form id="decision" class="card" method="post" action="decision{{query}}" enctype="multipart/form-data">
{{{hidden}}}
<p>{{explanation}}</p>
{{#fields}}<label>{{label}}
{{#has_choices}}<select name="{{name}}">{{#choices}}<option value="{{choice}}"{{#is_chosen}} selected{{/is_chosen}}>{{words}}</option>{{/choices}}</select>{{/has_choices}}
{{#is_long}}<textarea name="{{name}}" rows="4" required>
{{value}}</textarea>{{/is_long}}
{{#is_line}}<input name="{{name}}" value="{{value}}" autocomplete="off" required>{{/is_line}}</label>
{{/fields}}
{{#takes_files}}<label>The files, if they are new <input type="file" name="file" multiple></label>{{/takes_files}}
{{#may_force}}<label class="tick"><input type="checkbox" name="force" value="yes"{{#force}} checked{{/force}}> Even if the contest's deadline is still to come</label>{{/may_force}}
<button class="other">Show the effect</button>
</form>
)html";

struct DecisionWording {
    std::string_view title;
    std::string_view explanation;
    std::string_view value_label{}; ///< Empty if the kind takes no value.
};

const DecisionWording& wording_of(DecisionKind kind) {
    // In the order of DecisionKind.
    static constexpr std::array<DecisionWording, enum_names<DecisionKind>.size()> wordings{{
        {"Extend a deadline", "The student gets a later deadline for one part.",
         "The new deadline, as 2027-03-28 for that day's end, or 2027-03-28 18:00"},
        {"Set the points",
         "These points replace what one part has earned. No penalty is taken from them.",
         "The points"},
        {"Take out of the ranking",
         "The student gets no rank, and their speed lowers nobody's points."},
        {"Make a hand-in void", "The hand-in is set aside, as if it had never come."},
        {"Forgive a check", "The hand-in is judged again without this check.", "The check"},
        {"Make the ranking final",
         "Ranks and the points against classmates are stored as they are now."},
        {"Withdraw a decision", "The decision no longer counts, but stays on record."},
        {"Record a hand-in", "For work that came by mail, or whose time a course system got wrong.",
         "When it was handed in, as 2027-03-21 17:30"},
        {"Merge with another id", "Two ids become one student, with the work of both.",
         "The id that stays"},
        {"Drop from the course",
         "The student leaves every table, and can no longer use this site."},
        {"Write a note", "Only staff can read a note.", "The note"},
        {"Write a comment", "The student reads a comment on their page.", "The comment"},
        {"Release the marks",
         "The marks that are held back for this part will count, and students will see them."},
    }};
    return wordings.at(static_cast<std::size_t>(kind));
}

std::string hidden_field(std::string_view name, const std::string& value) {
    return fmt::format(R"(<input type="hidden" name="{}" value="{}">)", name, escaped(value));
}

/// Each is a value and its words.
using Choices = std::vector<std::pair<std::string, std::string>>;

Json choice_field(std::string_view name, std::string_view label, const Choices& choices,
                  const std::string& chosen) {
    Json field{{"name", name}, {"label", label}, {"has_choices", true}};
    for (const auto& [value, words] : choices) {
        field["choices"].push_back(
            {{"choice", value}, {"words", printable(words)}, {"is_chosen", value == chosen}});
    }
    return field;
}

Choices part_choices(const DecisionRequest& request, const AssignmentState& own,
                     const Exchange& exchange) {
    Choices choices;
    for (const PartStanding& part : own.row_or_blank(request.student).parts) {
        if (request.kind == DecisionKind::override_points) {
            choices.emplace_back(part.name, fmt::format("{}, now {}", part.name,
                                                        out_of(part.points(), part.most_points)));
        } else if (const std::optional<UnixTime> deadline = part.deadline) {
            choices.emplace_back(part.name, fmt::format("{}, now {}", part.name,
                                                        exchange.calendar().text(*deadline)));
        }
    }
    return choices;
}

Choices submission_choices(const DecisionRequest& request, const AssignmentState& own,
                           const Exchange& exchange) {
    Choices choices;
    for (const Score& score : own.row_or_blank(request.student).scores) {
        choices.emplace_back(
            std::to_string(score.submission),
            fmt::format("{}: {}, {}", score.submission,
                        score.result ? words_for(score.result->verdict) : "not judged",
                        exchange.calendar().text(score.handed_in_at)));
    }
    if (request.kind == DecisionKind::receive) {
        choices.emplace_back("0", "A new one");
    }
    std::ranges::reverse(choices);
    return choices;
}

bool picks_part(DecisionKind kind) {
    return kind == DecisionKind::extend || kind == DecisionKind::override_points;
}

bool picks_submission(DecisionKind kind) {
    return kind == DecisionKind::void_submission || kind == DecisionKind::waive ||
           kind == DecisionKind::receive;
}

Json visible_fields(const DecisionRequest& request, const Exchange& exchange) {
    const DecisionKind kind = request.kind;
    const std::string_view value_label = wording_of(kind).value_label;
    Json fields = Json::array();
    if (picks_part(kind)) {
        fields.push_back(choice_field("part", "The part",
                                      part_choices(request, exchange.one_assignment(), exchange),
                                      request.part));
    } else if (picks_submission(kind)) {
        fields.push_back(
            choice_field("number", "The hand-in",
                         submission_choices(request, exchange.one_assignment(), exchange),
                         std::to_string(request.number)));
    }
    if (kind == DecisionKind::waive) {
        const auto with_words = [](const std::string& check) {
            return std::pair(check, check == "memcheck"    ? "invalid accesses to memory"
                                    : check == "racecheck" ? "data races"
                                                           : "the case " + check);
        };
        fields.push_back(
            choice_field("value", value_label,
                         mapped<Choices::value_type>(
                             waivable_checks(exchange.one_assignment().assignment), with_words),
                         request.value));
    } else if (!value_label.empty()) {
        fields.push_back({{"name", "value"},
                          {"label", value_label},
                          {"value", request.value},
                          {is_remark(kind) ? "is_long" : "is_line", true}});
    }
    if (needs_reason(kind)) {
        fields.push_back({{"name", "reason"},
                          {"label", "The reason, which the student can read"},
                          {"value", request.reason},
                          {"is_line", true}});
    }
    return fields;
}

std::string fields_of_every_decision(const DecisionRequest& request, const Exchange& exchange) {
    return hidden_field("key", exchange.known_visitor().form_key) +
           hidden_field("kind", std::string(name_of(request.kind))) +
           hidden_field("id", request.student);
}

} // namespace

DecisionRequest decision_request_in(const Exchange& exchange) {
    const std::optional<DecisionKind> kind = enum_named<DecisionKind>(exchange.field("kind"));
    if (!kind) {
        throw Refusal(HttpStatus::not_found, "There is no such kind of decision.");
    }
    return {.kind = *kind,
            .student = exchange.field("id"),
            .number = exchange.number("number"),
            .part = exchange.field("part"),
            .value = exchange.field("value"),
            .reason = exchange.field("reason"),
            .force = !exchange.field("force").empty(),
            .assignment = exchange.assignment_name};
}

std::string_view decision_title(DecisionKind kind) { return wording_of(kind).title; }

std::string decision_form_html(const DecisionRequest& request, const Exchange& exchange) {
    const DecisionKind kind = request.kind;
    return render_html(
        decision_form_template,
        {{"query", "?assignment=" + percent_encoded(request.assignment)},
         {"hidden",
          fields_of_every_decision(request, exchange) +
              (picks_part(kind) ? "" : hidden_field("part", request.part)) +
              (picks_submission(kind) ? ""
                                      : hidden_field("number", std::to_string(request.number)))},
         {"explanation", wording_of(kind).explanation},
         {"fields", visible_fields(request, exchange)},
         {"takes_files", kind == DecisionKind::receive},
         {"may_force", kind == DecisionKind::freeze},
         {"force", request.force}});
}

std::string hidden_decision_fields(const DecisionRequest& request, const Exchange& exchange) {
    std::string html = fields_of_every_decision(request, exchange) +
                       hidden_field("number", std::to_string(request.number)) +
                       hidden_field("part", request.part) + hidden_field("value", request.value) +
                       hidden_field("reason", request.reason) +
                       hidden_field("force", request.force ? "yes" : "");
    // A page cannot hand a chosen file on to the next one, so the files travel in a field.
    if (const std::optional<Submission>& work = request.work) {
        Sources reports = work->reports;
        for (SourceFile& report : reports) {
            report.text = to_base64(report.text);
        }
        html += hidden_field("work", json_text({{"sources", sources_to_json(work->sources)},
                                                {"file_names", work->file_names},
                                                {"reports", sources_to_json(reports)}}));
    }
    return html;
}

std::string decision_links_html(const std::string& student, const AssignmentState* own) {
    using enum DecisionKind;
    const Standing* row = own != nullptr ? own->row_of(student) : nullptr;
    const std::string query = fmt::format("id={}&amp;assignment={}", percent_encoded(student),
                                          own != nullptr ? own->assignment.name : "");
    std::string html;
    for (const Part& part : row != nullptr ? own->assignment.rubric.parts : std::vector<Part>()) {
        if (part.kind == PartKind::manual) {
            html += fmt::format(R"(<a href="mark?{}&amp;part={}">Mark {}</a>)", query,
                                percent_encoded(part.name), escaped(part.name));
        }
    }
    for (const DecisionKind kind : {comment, note, extend, override_points, waive, void_submission,
                                    receive, exclude, merge, drop}) {
        const bool is_possible =
            is_remark(kind) || concerns_whole_course(kind) ||
            (row != nullptr && (kind != extend || own->assignment.rubric.has_deadlines()) &&
             (!picks_submission(kind) || kind == receive || !row->scores.empty()));
        if (is_possible) {
            html += fmt::format(R"(<a href="decision?kind={}&amp;{}">{}</a>)", name_of(kind), query,
                                decision_title(kind));
        }
    }
    return R"(<nav class="chips" aria-label="Decide about this student">)" + html + "</nav>";
}

} // namespace espgrade
