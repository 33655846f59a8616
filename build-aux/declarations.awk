# Lists what the public headers declare, one thing a line, for other scripts:
#
#   handle sumac_mesh
#   enumeration sumac_status
#   callback sumac_update_function typedef sumac_status (*sumac_update_function)(void *data)
#   constant SUMAC_OK 0
#   function sumac_free void sumac_free(void *memory)

FNR == 1 { is_continued = 0 }

/^#define SUMAC_[A-Z0-9_]+ +[0-9]+( |$)/ { print "constant", $2, $3 }

/^#/ || is_continued {
    is_continued = /\\$/
    next
}

{
    pending = without_comments(pending " " $0)
    while (pending !~ /\/\*/ && (end = index(pending, ";")) > 0) {
        list(tidy(substr(pending, 1, end - 1)))
        pending = substr(pending, end + 1)
    }
}

# A comment that has not ended yet stays.
function without_comments(text,    start, size) {
    while ((start = index(text, "/*")) > 0 && (size = index(substr(text, start + 2), "*/")) > 0)
        text = substr(text, 1, start - 1) " " substr(text, start + size + 3)
    return text
}

function tidy(text) {
    gsub(/SUMAC_(BEGIN|END)_DECLARATIONS/, "", text)
    gsub(/[ \t]+/, " ", text)
    gsub(/^ | $/, "", text)
    gsub(/\* /, "*", text)
    gsub(/\( /, "(", text)
    return text
}

function list(statement,    words) {
    split(statement, words, " ")
    if (statement ~ /^typedef struct [a-z_]+ [a-z_]+$/) {
        print "handle", words[4]
    } else if (statement ~ /^typedef enum /) {
        print "enumeration", words[3]
        list_constants(statement)
    } else if (statement ~ /^typedef / && match(statement, /\(\*sumac_[a-z_]+_function\)/)) {
        print "callback", substr(statement, RSTART + 2, RLENGTH - 3), statement
    } else if (sub(/^SUMAC_API /, "", statement) && match(statement, /sumac_[a-z0-9_]+\(/)) {
        print "function", substr(statement, RSTART, RLENGTH - 1), statement
    } else {
        refuse(statement)
    }
}

function list_constants(statement,    count, items, i, words) {
    gsub(/^[^{]*[{]|,? ?[}].*$/, "", statement)
    count = split(statement, items, ",")
    for (i = 1; i <= count; i++) {
        if (items[i] !~ /^ ?SUMAC_[A-Z0-9_]+ = -?[0-9]+$/)
            refuse(items[i])
        split(items[i], words, " ")
        print "constant", words[1], words[3]
    }
}

function refuse(text) {
    print FILENAME ":" FNR ": cannot read '" text "'" | "cat >&2"
    exit 1
}
