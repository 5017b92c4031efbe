/* The packed stream's schema, and old streams under a schema that has grown. */
#include <setjmp.h>
#include <stdarg.h>

#include "io/bytes/path.h"
#include "io/packed/columns.h"
#include "io/packed/unpack.h"

#include <cmocka.h>

#define FIXTURE "tests/fixtures/every-field.v1.pack"
#define NEXT_VERSION (STW_PACKED_VERSION + 1)
#define MOST_COLUMNS 64 /* the reader has a bit for each */

/* A shape as the next version might have it, with a new column of each type. */
typedef struct {
    stw_shape shape;
    stw_str scheduler;
    stw_time deadline;
    double price;
    int32_t gang, is_spot;
} grown_shape;

static const stw_packed_column gained[] = {
    OPTIONAL("scheduler", grown_shape, scheduler, STRINGS, .since = NEXT_VERSION),
    TIME("deadline", grown_shape, deadline, .since = NEXT_VERSION),
    PRICE("price", grown_shape, price, .since = NEXT_VERSION),
    COUNT("gangSize", grown_shape, gang, .since = NEXT_VERSION, .fallback = 7),
    BOOLEAN("isSpot", grown_shape, is_spot, .since = NEXT_VERSION),
};

static stw_schema grown_schema_of(size_t table)
{
    static stw_packed_column columns[MOST_COLUMNS];
    stw_schema schema = stw_schema_of(table);

    if (table != STW_TABLE_SHAPES)
        return schema;
    memcpy(columns, schema.columns, schema.column_count * sizeof *columns);
    memcpy(columns + schema.column_count, gained, sizeof gained);
    return (stw_schema){schema.name, sizeof(grown_shape), columns,
                        .column_count = schema.column_count + STW_COUNT_OF(gained)};
}

typedef struct {
    stw_packed_format format;
    char claimed_version; /* in place of the fixture's own, unless 0 */
    stw_arena arena;
    stw_state state;
    stw_unpacker *unpacker;
    stw_failure failure;
} reading;

static void unpack(void *context, int descriptor, const char *name)
{
    reading *it = context;
    stw_source source = {.arena = &it->arena, .name = name, .descriptor = descriptor};
    stw_window window = {.source = &source, .line = 1};
    stw_bytes buffer = {0};
    size_t changes = 0;

    stw_window_fill(&window, &buffer, 64);
    if (it->claimed_version)
        buffer.items[2 + strlen(STW_PACKED_NAME)] = it->claimed_version;
    it->unpacker = stw_unpacker_create(&it->format, &it->state, &changes, &window, 1);
    assert_true(stw_unpack(it->unpacker, &buffer));
}

static void read_fixture(void *context)
{
    stw_with_path(FIXTURE, unpack, context);
}

static void release(reading *it)
{
    stw_unpacker_destroy(it->unpacker);
    stw_state_release(&it->state);
    stw_arena_release(&it->arena);
}

static void version_1_reads_under_a_schema_that_has_gained_columns(void **unused)
{
    stw_interner *interner = stw_interner_create();
    reading today = {stw_newest_format, .state.interner = interner};
    reading later = {{NEXT_VERSION, grown_schema_of}, .state.interner = interner};

    (void)unused;
    assert_true(stw_try(&today.failure, read_fixture, &today));
    assert_true(stw_try(&later.failure, read_fixture, &later));
    assert_true(stw_state_count(&later.state, STW_PODS) > 1);
    for (stw_kind kind = 0; kind < STW_KIND_COUNT; kind++)
        assert_int_equal(stw_state_count(&later.state, kind), stw_state_count(&today.state, kind));
    STW_EACH_ROW (stw_pod, pod, &later.state, STW_PODS) {
        const stw_pod *twin = stw_state_find(&today.state, STW_PODS, pod->key);
        const grown_shape *shape = (const grown_shape *)pod->shape;

        assert_int_equal(stw_size(shape), sizeof *shape);
        assert_memory_equal(&shape->shape, twin->shape, sizeof(stw_shape));
        assert_null(shape->scheduler);
        assert_int_equal(shape->deadline, STW_NO_TIME);
        assert_true(shape->price == STW_NO_PRICE);
        assert_int_equal(shape->gang, 7);
        assert_int_equal(shape->is_spot, 0);
    }
    release(&today);
    release(&later);
    stw_interner_destroy(interner);
}

static void a_stream_must_have_every_column_of_its_own_version(void **unused)
{
    stw_interner *interner = stw_interner_create();
    reading later = {{NEXT_VERSION, grown_schema_of}, .claimed_version = NEXT_VERSION, .state.interner = interner};

    (void)unused;
    assert_false(stw_try(&later.failure, read_fixture, &later));
    assert_non_null(strstr(later.failure.message, "expected each of its columns"));
    release(&later);
    stw_interner_destroy(interner);
}

static void columns_cover_every_byte_of_their_rows(void **unused)
{
    (void)unused;
    for (size_t table = 0; table < STW_TABLE_COUNT; table++) {
        stw_schema schema = stw_schema_of(table);
        size_t covered = table == STW_TABLE_NODE_TEMPLATES ? sizeof(stw_str) : 0;

        assert_true(schema.column_count <= MOST_COLUMNS);
        for (size_t index = 0; index < schema.column_count; index++) {
            assert_int_equal(schema.columns[index].offset, covered);
            assert_true(schema.columns[index].since <= STW_PACKED_VERSION);
            covered += schema.columns[index].size;
        }
        assert_int_equal(covered, schema.row_size);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(version_1_reads_under_a_schema_that_has_gained_columns),
        cmocka_unit_test(a_stream_must_have_every_column_of_its_own_version),
        cmocka_unit_test(columns_cover_every_byte_of_their_rows),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
