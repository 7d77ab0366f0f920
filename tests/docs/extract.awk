# Writes each block of Markdown that is fenced as "c NAME" or "cpp NAME" to NAME.inc.

/^```/ { output = "" }

output { print > output }

/^```(c|cpp) [a-z_]+$/ {
    output = $2 ".inc"
    print "#line " (FNR + 1) " \"" FILENAME "\"" > output
}
