// The members of a task's Answer that stand for outputs of structures. Only the task's own compiler
// knows their fields, so they are compared here, in the task's process.
#pragma once

#include "reference/task.hpp"
#include "reference/task_call.hpp"

#include <cstring>
#include <sstream>
#include <utility>

namespace espgrade {

/// One number in a structure. Nested structures and arrays give one for each of theirs.
struct StructureField : FieldPlace {
    double (*read)(const std::byte*) = nullptr; ///< Null if the field is not a number.
};

/// C++ cannot list a structure's fields. But in `Structure{probe, probe, ...}` each probe is
/// converted to the type of the next number, and can note that type.
struct FieldProbe {
    StructureField* described = nullptr; ///< If it is set, the value is all ones, and else zero.

    template <class Field>
        requires(!std::is_aggregate_v<Field>)
    operator Field() const {
        Field value{};
        if (described != nullptr) {
            std::memset(static_cast<void*>(&value), 1, sizeof value);
            described->bytes = sizeof value;
            if constexpr (std::is_convertible_v<Field, double>) {
                described->is_real = !std::is_integral_v<Field> && !std::is_enum_v<Field>;
                described->read = [](const std::byte* place) {
                    Field field{};
                    std::memcpy(static_cast<void*>(&field), place, sizeof field);
                    return static_cast<double>(field);
                };
            }
        }
        return value;
    }
};

template <class Structure, std::size_t... Index>
constexpr bool has_so_many_fields(std::index_sequence<Index...> /*indices*/) {
    return requires { Structure{(static_cast<void>(Index), FieldProbe())...}; };
}

template <class Structure, std::size_t Least = 1, std::size_t Most = sizeof(Structure)>
constexpr std::size_t count_fields() {
    constexpr std::size_t middle = (Least + Most + 1) / 2;
    if constexpr (Least == Most) {
        return Least;
    } else if constexpr (has_so_many_fields<Structure>(std::make_index_sequence<middle>())) {
        return count_fields<Structure, middle, Most>();
    } else {
        return count_fields<Structure, Least, middle - 1>();
    }
}

/// Builds one structure for each field, in which only that field is not zero.
template <class Structure, std::size_t... Index>
std::vector<StructureField> find_fields(std::index_sequence<Index...> /*indices*/) {
    std::vector<StructureField> fields(sizeof...(Index));
    for (std::size_t marked = 0; marked < fields.size(); ++marked) {
        alignas(Structure) std::array<char, sizeof(Structure)> bytes{};
        // Without this, the compiler may drop the zeros that only the padding keeps.
        asm volatile("" : : "r"(bytes.data()) : "memory");
        // NOLINTNEXTLINE(clang-diagnostic-missing-braces): leaving them out is what flattens it.
        new (bytes.data()) Structure{FieldProbe{Index == marked ? &fields[marked] : nullptr}...};
        asm volatile("" : : "r"(bytes.data()) : "memory");
        fields[marked].offset = std::ranges::find(bytes, 1) - bytes.begin();
    }
    return fields;
}

template <class Structure> class ExpectedStructures : public ExpectedOutput {
public:
    ExpectedStructures() = default;
    ExpectedStructures(void* memory, std::size_t bytes, Array<const std::size_t> wanted = {})
        : ExpectedOutput(bytes / record_bytes, wanted), records_(memory, bytes) {}

    Structure operator[](std::size_t index) const {
        Structure value;
        std::memcpy(static_cast<void*>(&value), value_at(index), sizeof value);
        return value;
    }

    /// Accepts each real number within `tolerance` of its exact value. Integers have to be equal.
    void set(std::size_t index, const Structure& exact, double tolerance = 0) const {
        static_assert(std::is_aggregate_v<Structure>,
                      "espgrade compares only plain structures, without constructors or private "
                      "members. Judge this one in check()");
        set_tolerance(index, std::min(tolerance, std::numeric_limits<double>::max()));
        std::memcpy(value_at(index), static_cast<const void*>(&exact), sizeof exact);
    }

    /// Accepts whatever the element holds.
    void any(std::size_t index) const { set_tolerance(index, INFINITY); }

    /// espgrade calls this before `solve`.
    void reset(Unset unset) const {
        for_each(0,
                 [&](std::size_t i) { set_tolerance(i, unset == Unset::is_free ? INFINITY : -1); });
    }

    /// Lists the fields for `task verify`, which damages each by itself.
    static void describe(TaskReply& reply) {
        std::copy_n(fields().begin(), std::min(fields().size(), reply.fields.size()),
                    reply.fields.begin());
    }

    /// Returns a sentence about the first wrong element, or an empty text. Throws if `solve` has
    /// left one unset.
    [[nodiscard]] std::string compare(const std::string& name, Array<const Structure> got) const {
        for (std::size_t i = 0; i < std::min(size(), got.size()); ++i) {
            double tolerance = 0;
            std::memcpy(&tolerance, &records_[i * record_bytes], sizeof tolerance);
            const auto element = [&] {
                return name == "returned" ? "the returned value"
                                          : name + '[' + std::to_string(i) + ']';
            };
            if (tolerance < 0 || std::isnan(tolerance)) {
                throw std::logic_error("solve leaves " + element() + " unset");
            }
            if (const std::string fault =
                    std::isinf(tolerance) ? "" : difference(got[i], i, tolerance);
                !fault.empty()) {
                return "In " + element() + ", " + fault;
            }
        }
        return "";
    }

private:
    /// A record is the tolerance, and then the exact value.
    static constexpr std::size_t record_bytes = sizeof(double) + sizeof(Structure);

    void set_tolerance(std::size_t index, double tolerance) const {
        if (index >= size()) {
            refuse_index(index, size());
        }
        std::memcpy(&records_[index * record_bytes], &tolerance, sizeof tolerance);
    }

    [[nodiscard]] std::byte* value_at(std::size_t index) const {
        return &records_[index * record_bytes + sizeof(double)];
    }

    static const std::vector<StructureField>& fields() {
        static const std::vector<StructureField> known = [] {
            if constexpr (std::is_aggregate_v<Structure>) {
                return find_fields<Structure>(
                    std::make_index_sequence<count_fields<Structure>()>());
            } else {
                return std::vector<StructureField>(); // set() refuses such a type.
            }
        }();
        return known;
    }

    [[nodiscard]] std::string difference(const Structure& got, std::size_t index,
                                         double tolerance) const {
        for (const StructureField& field : fields()) {
            const std::byte* const given = reinterpret_cast<const std::byte*>(&got) + field.offset;
            const std::byte* const exact = value_at(index) + field.offset;
            if (std::memcmp(given, exact, field.bytes) == 0 ||
                (field.is_real && std::abs(field.read(given) - field.read(exact)) <= tolerance)) {
                continue;
            }
            std::ostringstream text;
            text.precision(field.is_real && field.bytes < sizeof(double) ? 9 : 17);
            text << "field " << &field - fields().data() + 1 << " of " << fields().size()
                 << " is wrong";
            if (field.read != nullptr) {
                text << ": got " << field.read(given) << ", expected " << field.read(exact);
            }
            if (text.precision(2); field.is_real && tolerance > 0) {
                text << ", allowed ± " << tolerance;
            }
            return text.str() + '.';
        }
        return "";
    }

    Array<std::byte> records_;
};

} // namespace espgrade
