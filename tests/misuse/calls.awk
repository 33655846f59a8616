# From arguments.txt and declarations.txt, writes calls of every public function that takes a
# handle, each with one argument spoilt.

BEGIN {
    lengths = "^(count|capacity|(start|entry|position|weight|value)_count)$"
    print "#include \"misuse/arguments.h\""
}

FILENAME == ARGV[1] { if (NF && $1 != "#") rules[++rule_count] = $0; next }
$1 == "handle" { is_handle[$2] = 1 }
$1 == "enumeration" { is_enumeration[$2] = 1 }
$1 == "callback" { write_callback() }
$1 == "function" { declarations[++function_count] = $0 }

END {
    for (f = 1; f <= function_count; f++) {
        read_declaration(declarations[f])
        if (!(base[1] in is_handle))
            continue
        read_rules()
        print "\nstatic void try_" name "(void)\n{"
        if (result == "sumac_status")
            write_misuses()
        else
            write_null_handle()
        print "}"
        table = table "    {\"" name "\", try_" name "},\n"
    }
    print "\nconst public_function public_functions[] = {\n" table "    {NULL, NULL},\n};"
}

# A function of the type that does nothing.
function write_callback(    parts, items, n, k) {
    is_callback[$2] = 1
    split($0, parts, /[()]/)
    print "\nstatic " $4 " idle_" $2 "(" parts[4] ")\n{"
    n = split(parts[4], items, /, /)
    for (k = 1; k <= n; k++) {
        sub(/.*[ *]/, "", items[k])
        print "    (void)" items[k] ";"
    }
    print($4 == "void" ? "}" : "    return SUMAC_OK;\n}")
}

function is_pointer(k) {
    return type[k] ~ /\*|^cl_/ || type[k] in is_callback
}

# Sets name, result and count and, by parameter: its name, its type, and that with no const or *.
function read_declaration(declaration,    halves, words, k) {
    split(declaration, halves, /[()]/)
    split(halves[1], words, " ")
    name = words[2]
    result = halves[1] ~ /\*/ ? "pointer" : words[3]
    count = split(halves[2], type, /, /)
    for (k = 1; k <= count; k++) {
        parameter[k] = type[k]
        sub(/.*[ *]/, "", parameter[k])
        sub(/ ?[a-z_0-9]+$/, "", type[k])
        base[k] = type[k]
        gsub(/const|[ *]/, "", base[k])
        member[k] = substr(base[k], length("sumac_") + 1)
    }
}

# Sets has_valid_call and, by parameter, value and is_lenient.
function read_rules(    r, words, n, w, k) {
    has_valid_call = 1
    for (k = 1; k <= count; k++) {
        value[k] = value_for_type(k)
        is_lenient[k] = 0
    }
    for (r = 1; r <= rule_count; r++) {
        n = split(rules[r], words, " ")
        for (w = 2; w <= n && name ~ "^sumac_(" words[1] ")$"; w++)
            for (k = 1; k <= count; k++)
                if (words[w] == "refusals")
                    has_valid_call = 0
                else if (words[w] == parameter[k] "?")
                    is_lenient[k] = 1
                else if (index(words[w], parameter[k] "=") == 1 && !is_output(k))
                    value[k] = substr(words[w], length(parameter[k]) + 2)
    }
}

function is_output(k) {
    return type[k] ~ /\*$/ && type[k] !~ /^const [^*]*\*$|\*const/ && !is_given_handle(k)
}

function is_given_handle(k) {
    return base[k] in is_handle && type[k] !~ /\*\*/
}

function value_for_type(k) {
    if (is_given_handle(k))
        return (type[k] ~ /\*const/ ? "&" : "") "own." member[k]
    if (type[k] in is_callback)
        return "idle_" type[k]
    if (base[k] in is_handle)
        return "&made." member[k]
    if (type[k] == "double **" || type[k] == "cl_event *")
        return type[k] == "double **" ? "&made.values" : "&made.event"
    if (is_output(k))
        return "room"
    if (type[k] ~ /\*/)
        return base[k] == "int64_t" ? "LIST(0, 1, 2)" : "reals"
    return type[k] ~ /^int/ ? 3 : 0
}

# The call with `spoilt` for parameter `at`, or the valid one if that is 0.
function call(at, spoilt,    text, k) {
    for (k = 1; k <= count; k++)
        text = text (k > 1 ? ", " : "") (k == at ? spoilt : value[k])
    return name "(" text ")"
}

function write_refusal(at, spoilt, what, check,    output) {
    output = value[count] ~ /^&made/ && base[count] in is_handle && at != count
    if (output)
        print "    made." member[count] " = room;"
    print "    " check "(" call(at, spoilt) ", \"" parameter[at] " " what "\");"
    if (output)
        print "    expect(!made." member[count] ", \"no object where " parameter[at] " " what "\");\n" \
              "    made." member[count] " = NULL;"
}

function write_misuses(    k, foreign, is_length) {
    write_refusal(1, "NULL", "is NULL", "expect_no_handle")
    for (k = 2; k <= count; k++) {
        is_length = type[k] == "int64_t" && parameter[k] ~ lengths
        foreign = value[k]
        if (is_pointer(k) && !is_lenient[k])
            write_refusal(k, "NULL", "is NULL", "expect_wrong_call")
        if (type[k] ~ /\*const/)
            write_refusal(k, "(" base[k] " *[]){NULL}", "holds NULL", "expect_wrong_call")
        if (is_given_handle(k) && sub(/own\./, "other.", foreign))
            write_refusal(k, foreign, "is of another context", "expect_wrong_call")
        if (type[k] in is_enumeration)
            write_refusal(k, "(" type[k] ")99", "is unknown", "expect_wrong_call")
        if (type[k] ~ /^int[0-9]+_t$/ && (is_length || !is_lenient[k]))
            write_refusal(k, -1, "is negative", "expect_refusal")
        if (is_length && !is_lenient[k])
            write_refusal(k, value[k] " - 1", "is short", "expect_refusal")
    }
    if (!has_valid_call)
        return
    print "    if (!tap_is_full())\n        return;"
    print "    expect_success(" call(0) ", \"the valid call\");"
    for (k = 2; k <= count; k++)
        if (is_pointer(k) && is_lenient[k])
            print "    expect_success(" call(k, "NULL") ", \"" parameter[k] " is NULL\");"
}

function write_null_handle(    text, k) {
    for (k = 1; k <= count; k++)
        value[k] = 0
    text = call(0)
    if (result == "void")
        print "    " text ";"
    else if (name == "sumac_context_message")
        print "    expect(*" text " != 0, \"a text for no handle\");"
    else
        print "    expect(" text (result == "pointer" ? " == NULL" : " <= 0") ", \"nothing for no handle\");"
}
