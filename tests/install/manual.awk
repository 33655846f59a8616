# Prints what is wrong with the pages of section 3:
#
#   awk -f manual.awk DECLARATIONS FUNCTIONS PAGE...
#
# The first two files are the output of build-aux/declarations.awk and of man/functions.awk.

FILENAME == ARGV[1] && $1 == "function" { prototypes[$2] = substr($0, length($1 " " $2 " ") + 1) }
FILENAME == ARGV[1] { next }

FILENAME == ARGV[2] {
    if (!($1 in prototypes))
        print $2 ": " $1 " is not a public function"
    if ($1 in page_of)
        print $2 ": " $1 " is also in " page_of[$1]
    page_of[$1] = $2
    next
}

FNR == 1 {
    page = FILENAME
    sub(/.*\//, "", page)
    pages[page] = 1
}

/^\.SH/ {
    section = $2
    next
}

!/^\.\\"/ { text[page, section] = text[page, section] printed($0) }

# A line without its macro, quotes, escapes and white space.
function printed(line) {
    gsub(/^\.[A-Za-z]+|\\f[BIPR]|\\[&%c:~ ]|\\$|["\t ]/, "", line)
    return line
}

END {
    for (name in prototypes) {
        if (!(name in page_of))
            print name " has no page"
        else if (!index(text[page_of[name], "SYNOPSIS"], printed(prototypes[name] ";")))
            print page_of[name] ": the synopsis lacks " prototypes[name] ";"
    }
    split("DESCRIPTION OWNERSHIP BLOCKING ERRORS", sections, " ")
    for (page in pages)
        for (i in sections)
            if (text[page, sections[i]] == "")
                print page ": there is no section " sections[i]
}
