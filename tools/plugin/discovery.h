/* Reading the API server's discovery documents. */
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Of an APIGroupList: each "GROUP/VERSION", the preferred first, with a space before and after each. Null if the text
 * is no such list. Free it. */
char *versions_in(const char *json, size_t size);

/* The same for the resources of an APIResourceList. */
char *resources_in(const char *json, size_t size);

#ifdef __cplusplus
}
#endif
