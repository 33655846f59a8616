# Writes the Fortran module:
#
#   awk -f module.awk DECLARATIONS sumac.f90.in
#
# DECLARATIONS is the output of build-aux/declarations.awk. Each C function gets a procedure of the
# same name, whose dummy arguments have the names of the C parameters. A type that this script does
# not know stops the build.

BEGIN {
    scalar["double"] = "real(c_double)"
    scalar["int32_t"] = scalar["uint32_t"] = scalar["cl_uint"] = "integer(c_int32_t)"
    scalar["int64_t"] = scalar["uint64_t"] = "integer(c_int64_t)"
    scalar["size_t"] = "integer(c_size_t)"
    split("cl_command_queue cl_context cl_device_id cl_event cl_mem", names, " ")
    for (i in names)
        scalar[names[i]] = "type(c_ptr)"
}

NR == FNR && $1 == "handle" { add_handle($2) }
NR == FNR && $1 == "enumeration" { scalar[$2] = "integer(c_int)" }
NR == FNR && $1 == "callback" { scalar[$2] = "type(c_funptr)" }
NR == FNR && $1 == "constant" { declare("integer(c_int), parameter, public :: " $2 " = " $3) }
NR == FNR && $1 == "function" { functions[++function_count] = $0 }
NR == FNR { next }

# Every type is known by now.
FNR == 1 {
    for (i = 1; i <= function_count; i++) {
        split(functions[i], names, " ")
        add_function(names[2], substr(functions[i], length("function " names[2] " ") + 1))
    }
}

$1 == "@DECLARATIONS@" { printf "%s", declarations; next }
$1 == "@PROCEDURES@" { printf "%s", substr(procedures, 2); next }
{ print }

function declare(text) {
    declarations = declarations "  " text "\n"
}

# The type is interoperable, so that an array of handles is one in C too.
function add_handle(name) {
    is_handle[name] = 1
    declare("type, bind(c), public :: " name)
    declare("  type(c_ptr) :: address = c_null_ptr")
    declare("end type")
}

# ---- One procedure is gathered in these parts, and then written. ----

function add(part, text) {
    parts[part] = parts[part] (part == "c_dummies" ? "        " : "    ") text "\n"
}

function join(list, item) {
    return list == "" ? item : list ", " item
}

# Sets `base`, `stars` and `is_const` from a C declaration, and returns the name in it.
function read_declaration(text,    words, count) {
    is_const = gsub(/const /, "", text) > 0
    stars = gsub(/\*/, " ", text)
    count = split(text, words, " ")
    base = words[1]
    if (count != 2)
        refuse(text)
    return words[2]
}

function refuse(text) {
    print "module.awk: " function_name ": cannot bind '" text "'" | "cat >&2"
    exit 1
}

# ---- Parameters. Each function declares the dummy argument, and returns what C receives. ----

function bind_value(name, type) {
    add("dummies", type ", value :: " name)
    add("c_dummies", type ", value :: " name)
    return name
}

# C receives a local address, which is NULL unless `statement` sets it.
function bind_address(name, statement) {
    add("c_dummies", "type(c_ptr), value :: " name)
    add("locals", "type(c_ptr) :: c_" name "_")
    add("before", "c_" name "_ = c_null_ptr")
    add("before", "if (present(" name ")) " statement)
    return "c_" name "_"
}

function bind_string(name) {
    add("dummies", "character(len=*), intent(in), optional :: " name)
    add("locals", "character(kind=c_char), allocatable, target :: text_" name "_(:)")
    return bind_address(name, "call to_c(" name ", text_" name "_, c_" name "_)")
}

function bind_string_output(name) {
    add("dummies", "character(len=:), allocatable, intent(out), optional :: " name)
    add("c_dummies", "type(c_ptr) :: " name)
    add("locals", "type(c_ptr) :: c_" name "_")
    add("before", "c_" name "_ = c_null_ptr")
    add("after", "if (present(" name ")) call from_c(c_" name "_, " name ")")
    return "c_" name "_"
}

# An array has an assumed size, so that the caller's may have any rank.
function bind_reference(name, type, is_array) {
    add("dummies", type ", intent(" (is_const ? "in" : "inout") "), optional, target :: " \
        name (is_array ? "(*)" : ""))
    return bind_address(name, "c_" name "_ = c_loc(" name ")")
}

function bind_handle(name, type, is_first) {
    if (!is_first) {
        add("dummies", type ", intent(in), optional :: " name)
        return bind_address(name, "c_" name "_ = " name "%address")
    }
    if (function_name ~ /_destroy$/)
        add("after", name "%address = c_null_ptr")
    add("dummies", type ", intent(" (function_name ~ /_destroy$/ ? "inout" : "in") ") :: " name)
    add("c_dummies", "type(c_ptr), value :: " name)
    return name "%address"
}

function bind_new(name, type, component) {
    add("dummies", type ", intent(out) :: " name)
    add("c_dummies", "type(c_ptr) :: " name)
    return name component
}

# C does not say whether an output is one value or an array, so its name must. An int32_t such as
# `rows` is a count.
function is_plural(name) {
    return name ~ /s$/ && name !~ /(bytes|seconds|frobenius)$/ && base !~ /^(cl_mem|int32_t)$/
}

# Goes by what read_declaration() has set.
function bind_parameter(name, is_first) {
    if (base in scalar && stars == 0)
        return bind_value(name, scalar[base])
    if (base in scalar && stars == 1)
        return bind_reference(name, scalar[base], is_const || is_plural(name))
    if (base in scalar && stars == 2)
        return bind_new(name, "type(c_ptr)", "")
    if (base == "void" && stars == 1)
        return bind_value(name, "type(c_ptr)")
    if (base == "char" && is_const && stars == 1)
        return bind_string(name)
    if (base == "char" && is_const && stars == 2)
        return bind_string_output(name)
    if (base in is_handle && stars == 1)
        return bind_handle(name, "type(" base ")", is_first)
    if (base in is_handle && stars == 2 && is_const)
        return bind_reference(name, "type(" base ")", 1)
    if (base in is_handle && stars == 2)
        return bind_new(name, "type(" base ")", "%address")
    refuse(name)
}

# ---- Functions ----

# Declares the result, and returns the statement that makes `call`.
function bind_result(call,    type) {
    if (base == "void" && stars == 0)
        return "call " call
    if (stars == 0 && !(base in scalar))
        refuse(base)
    type = stars == 0 ? scalar[base] : "type(c_ptr)"
    add("c_dummies", type " :: in_c")
    if (base == "char") {
        add("dummies", "character(len=:), allocatable :: outcome")
        return "call from_c(" call ", outcome)"
    }
    add("dummies", (base in is_handle ? "type(" base ")" : type) " :: outcome")
    return "outcome" (base in is_handle ? "%address" : "") " = " call
}

# Continues a long line after a comma.
function wrap(indent, text,    lines, cut) {
    for (text = indent text; length(text) > 100; text = indent "    " substr(text, cut + 2)) {
        for (cut = 96; substr(text, cut, 2) != ", "; cut--)
            if (cut == 0)
                refuse(text)
        lines = lines substr(text, 1, cut) " &\n"
    }
    return lines text "\n"
}

function add_function(name, prototype,    halves, count, items, i, item, dummies, actuals, call) {
    function_name = name
    split("", parts)
    split(prototype, halves, /[()]/)
    count = halves[2] == "void" ? 0 : split(halves[2], items, ",")
    for (i = 1; i <= count; i++) {
        item = read_declaration(items[i])
        dummies = join(dummies, item)
        actuals = join(actuals, bind_parameter(item, i == 1))
    }
    read_declaration(halves[1])
    call = bind_result("in_c(" actuals ")")
    declare("public :: " name)
    write_procedure(call ~ /^call in_c/ ? "subroutine" : "function", "(" dummies ")", call)
}

function write_procedure(kind, dummies, call) {
    procedures = procedures "\n" \
        wrap("  ", kind " " function_name dummies (kind == "function" ? " result(outcome)" : "")) \
        parts["dummies"] parts["locals"] \
        "    interface\n" \
        wrap("      ", kind " in_c" dummies " &") \
        "          bind(c, name='" function_name "')\n" \
        "        import\n" \
        parts["c_dummies"] \
        "      end " kind "\n" \
        "    end interface\n" \
        parts["before"] wrap("    ", call) parts["after"] \
        "  end " kind "\n"
}
