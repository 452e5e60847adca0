/* Builds a file into the program, so that it runs from anywhere. The
 * Makefile finds these lines and rebuilds the object when the file changes. */
#ifndef COALESCE_LIB_BASE_EMBED_H
#define COALESCE_LIB_BASE_EMBED_H

#define EMBED(symbol, path)                                                                        \
    __asm__(".pushsection .rodata\n.balign 16\n" #symbol ": .incbin \"" path                       \
            "\"\n.byte 0\n.popsection");                                                           \
    extern const char symbol[] __attribute__((visibility("hidden")))

#endif
