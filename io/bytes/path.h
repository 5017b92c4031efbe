/* Opening an input by its path. */
#pragma once

/* `name` is the input's, for messages. */
typedef void stw_descriptor_use(void *context, int descriptor, const char *name);

/* Opens the file, or takes standard input for "-". Closes it afterwards, also when `use` fails. */
void stw_with_path(const char *path, stw_descriptor_use *use, void *context);
