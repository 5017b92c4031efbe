/* Whole inputs: bytes, descriptors, files and folders. */
#define _GNU_SOURCE /* NOLINT: for F_SETPIPE_SZ */

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <strings.h>
#include <sys/stat.h>

#include "io/bytes/path.h"
#include "io/read/stream.h"
#include "kernel/base/list.h"

typedef struct {
    stw_reader *reader;
    stw_arena arena;
    const char *folder;
    DIR *open_folder;
    STW_LIST(const char *) folders, files;
} walk;

static void read_some_objects(stw_reader *reader, const char *name, int descriptor, stw_text bytes)
{
    size_t before = reader->documents;

    stw_read_whole(reader, name, descriptor, bytes);
    if (reader->documents == before)
        stw_fail("%s: the input is empty", name);
}

void stw_read_bytes(stw_reader *reader, const void *bytes, size_t size, const char *name)
{
    read_some_objects(reader, name, -1, (stw_text){bytes, size});
}

void stw_read_descriptor(stw_reader *reader, int descriptor, const char *name)
{
    if (descriptor < 0)
        stw_fail("%s: %s", name, strerror(EBADF));
#ifdef F_SETPIPE_SZ
    /* So that the writer of a pipe goes on while we decode. Anything else ignores this. */
    fcntl(descriptor, F_SETPIPE_SZ, 1 << 20);
#endif
    read_some_objects(reader, name, descriptor, (stw_text){0});
}

static bool drop_suffix(stw_text *name, const char *suffix)
{
    size_t size = strlen(suffix);
    bool has_it = name->size > size && strncasecmp(name->bytes + name->size - size, suffix, size) == 0;

    name->size -= has_it ? size : 0;
    return has_it;
}

static bool holds_objects(const char *file_name)
{
    static const char *const suffixes[] = {".json", ".jsonl",   ".ndjson", ".yaml",
                                           ".yml",  ".msgpack", ".pack",   ".packed"};
    stw_text name = stw_literal(file_name);

    drop_suffix(&name, ".gz");
    for (size_t index = 0; index < STW_COUNT_OF(suffixes); index++)
        if (drop_suffix(&name, suffixes[index]))
            return true;
    return false;
}

/* Links to folders are not followed, so the walk ends. */
static void list_folder(walk *tree, const char *folder)
{
    const char *separator = folder[strlen(folder) - 1] == '/' ? "" : "/";
    struct stat status;

    tree->open_folder = opendir(folder);
    for (const struct dirent *entry; tree->open_folder && (errno = 0, entry = readdir(tree->open_folder));) {
        if (entry->d_name[0] == '.')
            continue;

        const char *path = stw_format(&tree->arena, "%s%s%s", folder, separator, entry->d_name);

        if (lstat(path, &status) != 0)
            stw_fail("%s: %s", path, strerror(errno));
        if (S_ISDIR(status.st_mode))
            STW_PUSH(&tree->arena, tree->folders, path);
        else if (holds_objects(entry->d_name))
            STW_PUSH(&tree->arena, tree->files, path);
    }
    if (!tree->open_folder || errno)
        stw_fail("%s: %s", folder, strerror(errno));
    closedir(tree->open_folder);
    tree->open_folder = NULL;
}

static int by_path(const void *one, const void *other)
{
    return strcmp(*(const char *const *)one, *(const char *const *)other);
}

static void read_file(void *reader, int descriptor, const char *name)
{
    stw_read_descriptor(reader, descriptor, name);
}

/* A chart leaves files of only comments. One of no bytes at all is what a failed `kubectl get > file` leaves. */
static void read_file_of_folder(void *reader, int descriptor, const char *name)
{
    struct stat status;

    if (fstat(descriptor, &status) == 0 && status.st_size > 0)
        stw_read_whole(reader, name, descriptor, (stw_text){0});
    else
        stw_read_descriptor(reader, descriptor, name);
}

static void read_folder(void *context)
{
    walk *tree = context;
    size_t before = tree->reader->documents;

    STW_PUSH(&tree->arena, tree->folders, tree->folder);
    while (tree->folders.count)
        list_folder(tree, tree->folders.items[--tree->folders.count]);
    STW_SORT(tree->files, by_path);
    STW_EACH (path, tree->files)
        stw_with_path(*path, read_file_of_folder, tree->reader);
    if (tree->reader->documents == before)
        stw_fail("%s: the folder has no objects in .json, .yaml or .msgpack files", tree->folder);
}

void stw_read_path(stw_reader *reader, const char *path)
{
    struct stat status;

    if (strcmp(path, "-") == 0 || stat(path, &status) != 0 || !S_ISDIR(status.st_mode)) {
        stw_with_path(path, read_file, reader);
        return;
    }

    walk tree = {.reader = reader, .folder = path};
    stw_failure failure;
    bool succeeded = stw_try(&failure, read_folder, &tree);

    if (tree.open_folder)
        closedir(tree.open_folder);
    stw_arena_release(&tree.arena);
    if (!succeeded)
        stw_fail_again(&failure);
}
