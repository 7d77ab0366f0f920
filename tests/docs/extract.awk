# Gathers the snippets of Markdown pages in `output`: the blocks fenced as c if its name ends in .c,
# and else those fenced as cpp or cuda. A block of C is a whole program, or else the body of a
# function that sees names.h. A block of C++ defines device functions, or else is a kernel's body.

BEGIN {
    in_c = output ~ /\.c$/
    fence = in_c ? "^```c$" : "^```(cpp|cuda)$"
    includes = in_c ? "#include \"names.h\"\n" : "#include <cprim.h>\n#include <cprim/device.hpp>\n"
}

FNR == 1 { page++ }

$0 ~ fence {
    inside = 1
    text = "#line " (FNR + 1) " \"" FILENAME "\"\n"
    next
}

inside && /^```/ {
    inside = 0
    count++
    if (!in_c) {
        if (text !~ /__(global|device)__/) {
            text = "__global__ void snippet_" count "(char *text, size_t offset, size_t bytes) {\n" \
                text "}\n"
        }
        code = code "namespace page_" page " {\n" text "}\n"
    } else if (sub(/int main\(/, "int main_" count "(", text)) {
        code = code text
    } else {
        code = code "void snippet_" count "(void) {\n" text "}\n"
    }
}

inside && /^#include/ {
    includes = includes $0 "\n"
    $0 = ""
}

inside { text = text $0 "\n" }

END {
    if (count == 0) {
        print "The manual has no block that opens with " fence > "/dev/stderr"
        exit 1
    }
    printf "%s%s", includes, code > output
}
