#include "io/read/folders.h"

#include <dirent.h>
#include <errno.h>
#include <strings.h>
#include <sys/stat.h>

#include "io/bytes/path.h"
#include "io/read/foreign.h"
#include "io/read/stream.h"
#include "kernel/base/list.h"

typedef struct {
    stw_reader *reader;
    stw_arena arena;
    const char *folder;
    DIR *open_folder;
    STW_LIST(const char *) folders, files, empty_files;
    bool is_bundle; /* it has a foreign file */

    /* The file that is being read. */
    const char *path;
    int descriptor;
} walk;

static bool drop_suffix(stw_text *name, const char *suffix)
{
    size_t size = strlen(suffix);
    bool has_it = name->size > size && strncasecmp(name->bytes + name->size - size, suffix, size) == 0;

    name->size -= has_it ? size : 0;
    return has_it;
}

/* The path less its suffixes; empty unless they promise objects. */
static stw_text stem_of(const char *path)
{
    static const char *const suffixes[] = {".json",    ".jsonl", ".ndjson", ".yaml",   ".yml",
                                           ".msgpack", ".stw",   ".pack",   ".packed", ".pb"};
    stw_text stem = stw_literal(path);

    drop_suffix(&stem, ".gz");
    for (size_t index = 0; index < STW_COUNT_OF(suffixes); index++)
        if (drop_suffix(&stem, suffixes[index]))
            return stem;
    return (stw_text){0};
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
        else if (stem_of(entry->d_name).size)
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

static const char *within_folder(const walk *tree, const char *path)
{
    path += strlen(tree->folder);
    return path + (*path == '/');
}

static void pass_over(walk *tree, const char *path)
{
    if (!tree->reader->foreign_files++)
        tree->reader->first_foreign_file = stw_excerpt_of(stw_literal(within_folder(tree, path)), 240);
    tree->is_bundle = true;
}

/* It may have no objects, as a chart leaves files of only comments. */
static void read_objects(void *context)
{
    const walk *tree = context;

    stw_read_whole(tree->reader, tree->path, tree->descriptor, (stw_text){0});
}

/* Only a file that fails is looked at twice. */
static void read_file(void *context, int descriptor, const char *path)
{
    walk *tree = context;
    size_t changes = tree->reader->changes;
    struct stat status;
    stw_failure failure;

    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) && !status.st_size) {
        STW_PUSH(&tree->arena, tree->empty_files, path);
        return;
    }
    tree->path = path;
    tree->descriptor = descriptor;
    if (stw_try(&failure, read_objects, tree))
        return;
    if (!failure.out_of_memory && stw_is_other_protobuf(descriptor, path, stem_of(path)))
        return;
    if (failure.out_of_memory || tree->reader->manifests_namespace || tree->reader->changes != changes ||
        !stw_is_foreign(descriptor, stem_of(path)))
        stw_fail_again(&failure);
    pass_over(tree, path);
}

/* An empty file is what a failed `kubectl get > file` leaves. But a bundle also has reports with nothing to say. */
static void judge_empty_files(walk *tree)
{
    STW_EACH (path, tree->empty_files) {
        if (!tree->is_bundle || stw_is_named_for_a_kind(stem_of(*path)))
            stw_fail("%s: the input is empty", *path);
        pass_over(tree, *path);
    }
}

static void read_tree(void *context)
{
    walk *tree = context;
    size_t before = tree->reader->documents;

    STW_PUSH(&tree->arena, tree->folders, tree->folder);
    while (tree->folders.count)
        list_folder(tree, tree->folders.items[--tree->folders.count]);
    STW_SORT(tree->files, by_path);
    STW_EACH (path, tree->files)
        stw_with_path(*path, read_file, tree);
    judge_empty_files(tree);
    if (tree->reader->documents == before)
        stw_fail("%s: the folder has no objects in .json, .yaml, .msgpack, .pb or .stw files", tree->folder);
}

void stw_read_folder(stw_reader *reader, const char *path)
{
    walk tree = {.reader = reader, .folder = path};
    stw_failure failure;
    bool succeeded = stw_try(&failure, read_tree, &tree);

    if (tree.open_folder)
        closedir(tree.open_folder);
    stw_arena_release(&tree.arena);
    if (!succeeded)
        stw_fail_again(&failure);
}
