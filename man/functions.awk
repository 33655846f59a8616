# Prints "FUNCTION PAGE" for each function in the NAME section of a page of section 3.

/^\.SH/ {
    is_listing = FILENAME ~ /\.3$/ && $2 == "NAME"
    next
}

is_listing {
    if (sub(/(^| )\\-.*/, ""))
        is_listing = 0
    page = FILENAME
    sub(/.*\//, "", page)
    while (match($0, /sumac_[a-z0-9_]+/)) {
        print substr($0, RSTART, RLENGTH), page
        $0 = substr($0, RSTART + RLENGTH)
    }
}
