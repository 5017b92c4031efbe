/* libstowage: a batch planner for Kubernetes clusters.
 *
 * Create a session, set flags, read objects, and run as many commands on them as you like. The flags, inputs and
 * documents are those of the stowage program: see stowage(1). A session serves one thread at a time, and sessions
 * share nothing. The library never prints or exits. */
#ifndef STOWAGE_H
#define STOWAGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define STW_API __attribute__((visibility("default")))

typedef struct stw_session stw_session;

/* The first three are the program's exit statuses. */
typedef enum {
    STW_OK = 0,
    STW_NO = 1,    /* there is a document, and its answer is no */
    STW_ERROR = 2, /* bad usage or input: see stw_error */
    STW_OUT_OF_MEMORY = 3
} stw_status;

/* Such as "1.0.0". */
STW_API const char *stw_version(void);

/* A session with no objects and default flags, or null for want of memory. */
STW_API stw_session *stw_create(void);

/* Frees the session, which may be null. Its documents live on. */
STW_API void stw_destroy(stw_session *session);

/* Why the last call failed, or "". It is UTF-8 with no control characters, and lasts until the next call on this
 * session. */
STW_API const char *stw_error(const stw_session *session);

/* Sets a flag, named without its dashes: stw_set(session, "output", "json"). A boolean is "true" or "false", and a
 * flag that repeats gains a value. A null value restores the default, or what the input's Cluster Autoscaler says. */
STW_API stw_status stw_set(stw_session *session, const char *flag, const char *value);

/* Adds the objects of one whole input: a file or a folder ("-" is standard input), or bytes, which are not kept.
 * After a failure the session holds part of that input, so it refuses to answer. */
STW_API stw_status stw_feed_file(stw_session *session, const char *path);
STW_API stw_status stw_feed_bytes(stw_session *session, const void *bytes, size_t size);

/* Runs a command, such as "plan" or "explain node/n1", on the objects read so far, which stay as they are.
 * With STW_OK or STW_NO, *document is the caller's to stw_free; otherwise it is null. A zero byte follows it, which
 * *size does not count. `size` may be null. */
STW_API stw_status stw_run(stw_session *session, const char *command, char **document, size_t *size);
STW_API void stw_free(char *document);

/* What follows is for programs that offer stowage's own command line. */

/* Takes a command, its flags and its inputs from the words after a program's name. It reads nothing yet.
 * On success, *command is the command's name, which lasts for ever. */
STW_API stw_status stw_parse_arguments(stw_session *session, int count, const char *const *words, const char **command);

typedef struct {
    /* Takes the next piece of output. Returning false fails the command. */
    bool (*write)(void *context, const char *bytes, size_t size);

    /* Hears, now and then, how many bytes have been read; never in the middle of a document. Returning false ends
     * `watch` with STW_OK, and fails any other command. It may be null. */
    bool (*progress)(void *context, uint64_t bytes);

    void *context;

    /* Whether the output goes to a terminal, where text is coloured and binary formats are refused. */
    bool is_terminal;
} stw_console;

/* Reads the inputs and runs the command that stw_parse_arguments found. The console is called on this thread. */
STW_API stw_status stw_execute(stw_session *session, const stw_console *console);

/* Takes a plan's metrics, as -o prometheus has them. The bytes last until it returns. */
typedef void stw_metrics_listener(void *context, const char *bytes, size_t size);

/* `watch` then calls it for each plan, printed or not, on the thread of stw_execute. It may be null. */
STW_API void stw_listen_for_metrics(stw_session *session, stw_metrics_listener *listener, void *context);

/* What follows is for programs that read a live cluster, as the kubectl plugin does. The program speaks to the API
 * server, and hands the bodies of its replies to feeds. */

/* Waits for replies, no longer than so many milliseconds, and hands over what has come. Returns STW_NO until every feed
 * has been listed, and STW_OK from then on. STW_ERROR fails the command, with *error as its message. Of this library it
 * may call stw_error and the functions below. */
typedef stw_status stw_poller(void *context, int milliseconds, const char **error);

/* Call it before stw_parse_arguments. stw_execute then needs no input, and polls until the cluster is listed, or for as
 * long as `watch` runs. The time is by default the clock's, and where an input has an object too, the cluster's counts.
 */
STW_API void stw_connect(stw_session *session, stw_poller *poll, void *context);

/* The objects of one collection, such as the pods. It lasts as long as its session. */
typedef struct stw_feed stw_feed;

/* The name is for messages. Null for want of memory. */
STW_API stw_feed *stw_add_feed(stw_session *session, const char *name);

/* A listing's objects replace the feed's when its last page is whole. Events change them at once. */
typedef enum {
    STW_FIRST_PAGE,
    STW_NEXT_PAGE,
    STW_EVENTS
} stw_reply;

/* Says what the bytes to come are. The last reply may have been cut off: a page can then be sent again. */
STW_API void stw_begin_reply(stw_feed *feed, stw_reply reply);

/* What some bytes said beside their objects. A string is null if they did not say it, and lasts while the poller runs.
 */
typedef struct {
    const char *version;   /* the resourceVersion of a page, or of the last event or bookmark */
    const char *next_page; /* a page's `continue` */
    const char *error;     /* the message of an ERROR event */
    int code;              /* its HTTP status */
    bool ends_page;
} stw_report;

/* Decodes the next bytes of a reply, in protobuf or JSON. After a failure the session refuses to answer. */
STW_API stw_status stw_take_reply(stw_feed *feed, const void *bytes, size_t size, stw_report *report);

/* Deletes the feed's objects, and drops its reply. */
STW_API void stw_empty_feed(stw_feed *feed);

/* Every answer gets these lines as warnings, in place of the last ones. A change counts as news for `watch`. */
STW_API stw_status stw_set_warnings(stw_session *session, const char *lines);

/* Writes one line about the body of a refusal: the message of its Status, in any format, or else its first words. */
STW_API void stw_word_refusal(const void *body, size_t size, char *message, size_t room);

#ifdef __cplusplus
}
#endif

#endif
