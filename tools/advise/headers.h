/* The project's headers that the advisor has built in: for NVRTC, and to copy into what it emits.
 */
#ifndef COALESCE_TOOLS_ADVISE_HEADERS_H
#define COALESCE_TOOLS_ADVISE_HEADERS_H

enum header_use { IN_C, IN_THE_POINTER, IN_KERNELS };

/* As NVRTC takes them. */
extern const char *const header_names[], *const header_texts[];
extern const int header_count;

/* Those of one use, without the lines by which they include each other. The caller frees it. */
char *joined_headers(enum header_use use);

#endif
