// Calls get a little more address space each time until they succeed, and must say so until then. It needs glibc.
#include <malloc.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "meshblade.h"

#define CHECK(holds) \
    ((holds) ? (void)0 : (fprintf(stderr, "line %d: %s [%s]\n", __LINE__, #holds, meshblade_last_error()), exit(1)))
#define NEW(Type, name) \
    Type name;          \
    memset(&name, 0, sizeof name), name.size = sizeof name
#define STARVED(call)                                                                            \
    for (long refusals = 0;; refusals++) {                                                       \
        limit_to(address_space() + refusals * MEGABYTE);                                         \
        MeshbladeStatus status = (call);                                                         \
        limit_to(RLIM_INFINITY);                                                                 \
        if (status == MESHBLADE_OK && refusals > 0) break;                                       \
        CHECK(status == MESHBLADE_OUT_OF_MEMORY && strstr(meshblade_last_error(), "of memory")); \
    }

enum { SIDES = 10000, MEGABYTE = 1 << 20 };

static rlim_t address_space(void) {
    unsigned long pages;
    FILE *sizes = fopen("/proc/self/statm", "r");
    CHECK(sizes && fscanf(sizes, "%lu", &pages) == 1 && !fclose(sizes));
    return pages * sysconf(_SC_PAGESIZE);
}

static void limit_to(rlim_t bytes) {
    struct rlimit limit;
    CHECK(!getrlimit(RLIMIT_AS, &limit));
    limit.rlim_cur = bytes < limit.rlim_max ? bytes : limit.rlim_max;
    CHECK(!setrlimit(RLIMIT_AS, &limit));
}

// Two cones that share a rim, as separate triangles.
static float corners[SIDES][2][3][3];

static void make_spindle(void) {
    for (int side = 0; side < SIDES; side++) {
        for (int half = 0; half < 2; half++) {
            for (int end = 0; end < 2; end++) {
                double angle = 6.283185307 * ((side + (end ^ half)) % SIDES) / SIDES;
                corners[side][half][end][0] = (float)cos(angle), corners[side][half][end][1] = (float)sin(angle);
            }
            corners[side][half][2][2] = half ? -1 : 1;
        }
    }
}

int main(void) {
    // Large blocks go back at once, so that the address space says what is in use.
    mallopt(M_MMAP_THRESHOLD, 128 << 10);
    make_spindle();
    MeshbladeStream positions = {MESHBLADE_POSITION, 0, MESHBLADE_FLOAT32, 3, corners, 0, sizeof corners};
    const double plane[4] = {0, 0, 1, 0.5};
    NEW(MeshbladeMeshSource, source);
    NEW(MeshbladeShape, shape);
    NEW(MeshbladeSummary, summary);
    NEW(MeshbladeEvent, event);
    source.vertex_count = 6 * SIDES, source.streams = &positions, source.stream_count = 1;
    shape.kind = MESHBLADE_PLANES, shape.numbers = plane, shape.number_count = 4;

    MeshbladeMesh mesh;
    MeshbladeCutter cutter;
    CHECK(!meshblade_cutter_create(&cutter));
    STARVED(meshblade_mesh_create(&source, &mesh));
    rlim_t before = address_space();
    STARVED(meshblade_mesh_cut(mesh, NULL, &shape, NULL, cutter));
    CHECK(!meshblade_cutter_summary(cutter, &summary) && summary.piece_count == 2 && summary.capped == 1);

    rlim_t held = address_space();
    CHECK(!meshblade_cutter_release_memory(cutter));
    CHECK(held > before + 8 * MEGABYTE && address_space() < before + (held - before) / 4);

    MeshbladeScene scene;
    MeshbladeObject object;
    CHECK(!meshblade_scene_create(&scene) && !meshblade_scene_insert(scene, mesh, NULL, &object));
    limit_to(address_space() + MEGABYTE);
    CHECK(!meshblade_scene_plan(scene, &shape, NULL, cutter) && !meshblade_scene_commit(scene, cutter));
    limit_to(RLIM_INFINITY);
    CHECK(!meshblade_cutter_event(cutter, 0, &event));
    CHECK(event.object == object && event.kind == MESHBLADE_EVENT_SKIPPED && event.reason == MESHBLADE_REASON_MEMORY);
    CHECK(!meshblade_scene_plan(scene, &shape, NULL, cutter) && !meshblade_scene_commit(scene, cutter));
    CHECK(!meshblade_cutter_summary(cutter, &summary) && summary.piece_count == 2);
    puts("passed");
    return 0;
}
