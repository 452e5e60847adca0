/* Finds what comes with the programs, from where the running one lies: in a build folder, or under
 * the prefix of `make install`. */
#ifndef COALESCE_LIB_BASE_INSTALLED_H
#define COALESCE_LIB_BASE_INSTALLED_H

/* The absolute path of a file, or NULL. It is `in_build` beside the program, or `in_prefix` above.
 */
char *find_companion(const char *in_build, const char *in_prefix);

/* The folder to give a compiler with -I, for <coalesce/...>. Ends the program if there is none. */
const char *library_include_folder(void);

#endif
