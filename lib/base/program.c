#include "lib/base/program.h"

#include <errno.h>
#include <stdlib.h>

#include "coalesce/version.h"
#include "commit.h"
#include "lib/base/files.h"
#include "lib/base/text.h"

const char build_commit[] = COALESCE_COMMIT;

int next_option(int argc, char **argv, const char *letters, const struct option *options,
                const char *usage) {
    const int option = getopt_long(argc, argv, letters, options, NULL);
    if (option == '?')
        die(EXIT_BAD_INPUT, "--help lists the options");
    if (option == 'h')
        fputs(usage, stdout);
    else if (option == 'V')
        printf("%s %d.%d.%d (commit %s)\n", program_invocation_short_name, COALESCE_VERSION_MAJOR,
               COALESCE_VERSION_MINOR, COALESCE_VERSION_PATCH,
               *build_commit ? build_commit : "unknown");
    else
        return option;
    exit(finish_output(EXIT_DONE));
}

int choice_of(const char *option, const char *value, const char *const choices[]) {
    char *list = NULL;
    for (int i = 0; choices[i]; i++)
        if (same(value, choices[i]))
            return i;
    for (int i = 0; choices[i]; i++)
        extend(&list, "%s%s", i == 0 ? "" : choices[i + 1] ? ", " : " or ", choices[i]);
    die(EXIT_BAD_INPUT, "%s takes %s, not '%s'", option, list, value);
}

const regex_t *compile_filter(const char *text) {
    static regex_t filter;
    const int error = regcomp(&filter, text, REG_EXTENDED | REG_NOSUB);
    if (error) {
        struct phrase cause;
        regerror(error, &filter, cause.text, sizeof cause.text);
        die(EXIT_BAD_INPUT, "--filter: '%s' is not a regular expression: %s", text, cause.text);
    }
    return &filter;
}
