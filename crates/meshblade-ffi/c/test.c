// Every call, and every kind of misuse. It is C99 and C++11, and is run under valgrind.
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "meshblade.h"

#define CHECK(holds) \
    ((holds) ? (void)0 : (fprintf(stderr, "line %d: %s [%s]\n", __LINE__, #holds, meshblade_last_error()), exit(1)))
#define OK(call) CHECK((call) == MESHBLADE_OK)
#define FAILS(call, status, text) CHECK((call) == (status) && strstr(meshblade_last_error(), text))
#define NEAR(a, b) CHECK(fabs((a) - (b)) < 1e-4)
#define NEW(Type, name) \
    Type name;          \
    memset(&name, 0, sizeof name), name.size = sizeof name

typedef struct {
    float position[3];
    uint16_t uv[2];
    uint8_t color[4], joint, weight, unused[2];
} Vertex;

static const uint16_t HALF_ONE = 0x3c00;
static const uint16_t CUBE[36] = {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                                  2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};
static const uint32_t SUBMESH_ENDS[2] = {12, 36};

static void describe(Vertex *vertices, size_t count, MeshbladeStream streams[5]) {
    const uint32_t kinds[5][4] = {{MESHBLADE_POSITION, MESHBLADE_FLOAT32, 3, offsetof(Vertex, position)},
                                  {MESHBLADE_UV, MESHBLADE_FLOAT16, 2, offsetof(Vertex, uv)},
                                  {MESHBLADE_COLOR, MESHBLADE_UNORM8, 4, offsetof(Vertex, color)},
                                  {MESHBLADE_JOINTS, MESHBLADE_UINT8, 1, offsetof(Vertex, joint)},
                                  {MESHBLADE_WEIGHTS, MESHBLADE_UNORM8, 1, offsetof(Vertex, weight)}};
    for (int k = 0; k < 5; k++) {
        MeshbladeStream stream = {kinds[k][0], 0, kinds[k][1], kinds[k][2], (char *)vertices + kinds[k][3],
                                  sizeof(Vertex), count * sizeof(Vertex) - kinds[k][3]};
        streams[k] = stream;
    }
}

static Vertex corners[8];
static MeshbladeStream corner_streams[5];

// A unit cube whose u and red are its x.
static MeshbladeMeshSource cube_source(void) {
    for (int at = 0; at < 8; at++) {
        for (int k = 0; k < 3; k++) corners[at].position[k] = (float)(at >> k & 1);
        corners[at].uv[0] = (at & 1) * HALF_ONE, corners[at].color[0] = (at & 1) * 200;
        corners[at].joint = 1, corners[at].weight = 255;
    }
    describe(corners, 8, corner_streams);
    MeshbladeMeshSource source = {sizeof source, 2, CUBE, 36, 8, corner_streams, 5, SUBMESH_ENDS, 2, 1};
    return source;
}

static MeshbladeShape shape_of(uint32_t kind, const double *numbers, size_t count) {
    MeshbladeShape shape = {sizeof shape, kind, numbers, count, NULL};
    return shape;
}

static MeshbladeRay down_from(double x, double y) {
    NEW(MeshbladeRay, ray);
    ray.origin[0] = x, ray.origin[1] = y, ray.origin[2] = 5, ray.direction[2] = -1;
    return ray;
}

static MeshbladeSummary summary_of(MeshbladeCutter cutter) {
    NEW(MeshbladeSummary, summary);
    OK(meshblade_cutter_summary(cutter, &summary));
    return summary;
}

static MeshbladePiece piece_of(MeshbladeCutter cutter, size_t index) {
    NEW(MeshbladePiece, piece);
    OK(meshblade_cutter_piece(cutter, index, &piece));
    return piece;
}

static const double QUARTER[4] = {1, 0, 0, 0.25};

static void cuts_and_exports(MeshbladeMesh cube, MeshbladeCutter cutter) {
    MeshbladeShape shape = shape_of(MESHBLADE_PLANES, QUARTER, 4);
    NEW(MeshbladeOptions, options);
    options.flags = MESHBLADE_SET_CAP_COLOR, options.cap_color[1] = 1;
    OK(meshblade_mesh_cut(cube, NULL, &shape, &options, cutter));
    MeshbladePiece back = piece_of(cutter, 1);
    CHECK(summary_of(cutter).piece_count == 2 && piece_of(cutter, 0).fronts[0] == 1 && back.push[0] == -1);
    NEAR(back.mass.volume, 0.25);

    NEW(MeshbladeSizes, sizes);
    OK(meshblade_mesh_sizes(back.mesh, &sizes));
    Vertex *vertices = (Vertex *)calloc(sizes.vertex_count, sizeof(Vertex));
    uint16_t *indices = (uint16_t *)malloc(sizes.index_count * 2);
    uint32_t ends[3];
    MeshbladeStream streams[5];
    describe(vertices, sizes.vertex_count, streams);
    MeshbladeExport buffers = {sizeof buffers, 2, indices, sizes.index_count, streams, 5, ends, 3, {0, 0, 0}};
    OK(meshblade_mesh_export(back.mesh, &buffers));
    CHECK(ends[1] < ends[2] && ends[2] == sizes.index_count);
    for (uint32_t at = 0; at < sizes.index_count; at++) {
        Vertex vertex = vertices[indices[at]];
        CHECK(vertex.joint == 1 && vertex.weight == 255 && vertex.unused[0] == 0 &&
              vertex.color[1] == (at < ends[1] ? 0 : 255));
        CHECK(at >= ends[1] ||
              (vertex.color[0] == vertex.position[0] * 200 && vertex.uv[0] == (vertex.color[0] ? 0x3400 : 0)));
    }
    buffers.index_capacity--;
    FAILS(meshblade_mesh_export(back.mesh, &buffers), MESHBLADE_SHORT_BUFFER, "needs");
    buffers.index_capacity++, buffers.submesh_capacity--;
    FAILS(meshblade_mesh_export(back.mesh, &buffers), MESHBLADE_SHORT_BUFFER, "submesh_ends");
    streams[0].length -= sizeof(Vertex);
    FAILS(meshblade_mesh_export(back.mesh, &buffers), MESHBLADE_SHORT_BUFFER, "stream");
    streams[0].attribute = MESHBLADE_NORMAL;
    FAILS(meshblade_mesh_export(back.mesh, &buffers), MESHBLADE_INVALID, "no normal");
    free(vertices), free(indices);

    NEW(MeshbladeOutline, outline);
    float points[129][3];
    FAILS(meshblade_cutter_outline(cutter, 0, &outline, &points[0][0], 2), MESHBLADE_SHORT_BUFFER, "points");
    OK(meshblade_cutter_outline(cutter, 0, &outline, &points[0][0], outline.point_count));
    CHECK(outline.kind == MESHBLADE_OUTLINE_OUTER && outline.point_count >= 4 && points[3][0] == 0.25f);
    uint32_t faces[6 * 129];
    size_t point_count, index_count;
    OK(meshblade_mesh_hull(back.mesh, 129, &points[0][0], &point_count, faces, &index_count));
    CHECK(point_count >= 8 && index_count == 6 * point_count - 12);

    // A piece's handle goes with the next cut, unless it is retained.
    MeshbladeMesh kept;
    NEW(MeshbladeMeshInfo, info);
    OK(meshblade_mesh_retain(back.mesh, &kept));
    const double blade[9] = {-1, 0.5, -1, 4, 0.5, -1, -1, 0.5, 4};
    shape = shape_of(MESHBLADE_BLADE, blade, 9);
    OK(meshblade_mesh_cut(back.mesh, NULL, &shape, NULL, cutter));
    NEAR(piece_of(cutter, 0).mass.volume, 0.125);
    FAILS(meshblade_mesh_info(back.mesh, &info), MESHBLADE_STALE_HANDLE, "mesh");
    OK(meshblade_mesh_info(kept, &info));
    CHECK(info.is_closed && info.times_cut == 1 && info.cap_submesh == 2 && info.max[0] == 0.25);
    OK(meshblade_release(kept));
}

static void poses(MeshbladeMesh cube) {
    float joints[2][16] = {{0}, {2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 3, 0, 1}};
    MeshbladePose pose = {sizeof pose, &joints[0][0], 2, NULL, 0, NULL, 0};
    MeshbladeMesh posed, baked;
    MeshbladeRay ray = down_from(1.5, 3.5);
    MeshbladeMass mass;
    NEW(MeshbladeHit, hit);
    OK(meshblade_mesh_posed(cube, &pose, &posed));
    OK(meshblade_mesh_pick(posed, &ray, &hit));
    CHECK(hit.is_hit && hit.t == 4 && hit.uv[0] == 0.75f && hit.submesh == 0 && hit.normal[2] == 1);
    OK(meshblade_mesh_baked(posed, &baked));
    OK(meshblade_mesh_mass(baked, NULL, &mass));
    NEAR(mass.volume + mass.center[1], 5.5);
    double shares[2];
    size_t count;
    OK(meshblade_mesh_joint_shares(posed, shares, 2, &count));
    CHECK(count == 2 && shares[0] == 0 && shares[1] == 1);
    OK(meshblade_release(posed));
    OK(meshblade_release(baked));
    pose.joint_count = 1;
    FAILS(meshblade_mesh_posed(cube, &pose, &posed), MESHBLADE_INVALID, "joint");
}

static void *run_cutter(void *cutter) {
    OK(meshblade_cutter_run(*(MeshbladeCutter *)cutter));
    return NULL;
}

static void scenes(MeshbladeMesh cube, MeshbladeCutter cutter) {
    double place[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -3, 1};
    MeshbladeCamera camera = {sizeof camera, MESHBLADE_DEPTH_MINUS_ONE_TO_ONE,
                              {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -0.5, -0.5, -5, 1},
                              {2, 0, 0, 0, 0, 2, 0, 0, 0, 0, -1, -1, 0, 0, -0.2, 0}, 100, 100, 5.5};
    MeshbladeScene scene;
    MeshbladeObject front, back;
    OK(meshblade_scene_create(&scene));
    OK(meshblade_scene_insert(scene, cube, place, &back));
    OK(meshblade_scene_insert(scene, cube, NULL, &front));
    FAILS(meshblade_release(back), MESHBLADE_STALE_HANDLE, "live");
    NEW(MeshbladeRay, ray);
    MeshbladeHit hits[4];
    size_t count;
    hits[0].size = sizeof hits[0];
    OK(meshblade_camera_ray(&camera, 50, 50, 0, &ray));
    OK(meshblade_scene_pick(scene, &ray, hits));
    CHECK(hits[0].object == front && hits[0].point[2] == 1);
    ray = down_from(0.2, 0.3);
    FAILS(meshblade_scene_pick_all(scene, &ray, hits, 3, &count), MESHBLADE_SHORT_BUFFER, "needs 4");
    OK(meshblade_scene_pick_all(scene, &ray, hits, count, &count));
    CHECK(hits[3].object == back && hits[3].t == 8);

    // The object moves while another thread cuts it.
    const double stroke[4] = {50, 0, 50, 100};
    MeshbladeShape swipe = shape_of(MESHBLADE_SWIPE, stroke, 4);
    pthread_t worker;
    swipe.camera = &camera, place[13] = 7;
    OK(meshblade_scene_plan(scene, &swipe, NULL, cutter));
    CHECK(pthread_create(&worker, NULL, run_cutter, &cutter) == 0);
    OK(meshblade_scene_set_transform(scene, front, place));
    pthread_join(worker, NULL);
    CHECK(summary_of(cutter).piece_count == 2 && piece_of(cutter, 0).object == 0);
    OK(meshblade_scene_commit(scene, cutter));
    MeshbladePiece half = piece_of(cutter, 1);
    NEW(MeshbladeEvent, event);
    OK(meshblade_cutter_event(cutter, 0, &event));
    CHECK(event.kind == MESHBLADE_EVENT_CUT && event.object == front && half.parent == front);
    NEAR(half.mass.center[1], 7.5);
    FAILS(meshblade_scene_remove(scene, front), MESHBLADE_STALE_HANDLE, "removed or cut");
    FAILS(meshblade_scene_commit(scene, cutter), MESHBLADE_INVALID, "no cut planned");

    MeshbladeLimits limits = {sizeof limits, 0, 0, NULL, 2, 0, 0.3};
    MeshbladeTracker tracker;
    OK(meshblade_scene_set_limits(scene, &limits));
    OK(meshblade_scene_set_state(scene, half.object, 1, 1, INFINITY));
    OK(meshblade_tracker_create(1, &tracker));
    for (double y = 3; y > -3; y--) {
        const double edge[6] = {0.25, y, 0, 0.25, y, -5};
        OK(meshblade_tracker_sword(tracker, scene, edge, 0.02, &count));
    }
    OK(meshblade_tracker_lift(tracker, scene, &count));
    CHECK(count == 1);
    OK(meshblade_scene_plan_strikes(scene, tracker, NULL, cutter));
    OK(meshblade_scene_commit(scene, cutter));
    CHECK(piece_of(cutter, 0).reason + piece_of(cutter, 1).reason == MESHBLADE_REASON_VOLUME);
    OK(meshblade_cutter_event(cutter, 1, &event));
    CHECK(event.kind == MESHBLADE_EVENT_RETIRED && event.reason == MESHBLADE_REASON_PIECES);
    OK(meshblade_tracker_finger(tracker, scene, &camera, 1, 1, 0.02, &count));
    CHECK(count == 0);

    MeshbladeMesh mesh;
    NEW(MeshbladePose, rest);
    OK(meshblade_scene_set_mesh(scene, half.object, cube));
    OK(meshblade_scene_set_pose(scene, half.object, &rest));
    OK(meshblade_scene_mesh(scene, half.object, &mesh));
    OK(meshblade_scene_remove(scene, half.object));
    CHECK(!meshblade_release(mesh) && !meshblade_release(tracker) && !meshblade_release(scene));
    FAILS(meshblade_scene_pick(scene, &ray, hits), MESHBLADE_STALE_HANDLE, "scene");
    FAILS(meshblade_release(scene), MESHBLADE_STALE_HANDLE, "live");
}

static void pieces_take_over_from_their_parent(MeshbladeMesh cube, MeshbladeCutter cutter) {
    MeshbladeScene scene;
    MeshbladeObject whole, carrier;
    MeshbladeShape shape = shape_of(MESHBLADE_PLANES, QUARTER, 4);
    NEW(MeshbladeParentBody, parent);
    NEW(MeshbladePieceBody, body);
    parent.mass = 12, parent.other_volume = 2, parent.angular[2] = 2, parent.push_speed = 0.5;
    OK(meshblade_scene_create(&scene));
    OK(meshblade_scene_insert(scene, cube, NULL, &whole));
    OK(meshblade_scene_plan(scene, &shape, NULL, cutter));
    OK(meshblade_cutter_run(cutter));
    CHECK(piece_of(cutter, 0).is_stump == 1 && piece_of(cutter, 1).is_stump == 0);
    FAILS(meshblade_cutter_body(cutter, 0, &parent, &body), MESHBLADE_INVALID, "not in the scene");
    OK(meshblade_scene_commit(scene, cutter));
    OK(meshblade_cutter_body(cutter, 1, &parent, &body));
    NEAR(body.mass, 1), NEAR(body.linear[0], -1.5), NEAR(body.linear[1], 0.25), NEAR(body.angular[2], 2);

    const MeshbladeObject objects[3] = {whole, piece_of(cutter, 0).object, piece_of(cutter, 1).object};
    const double hat[3] = {0.2, 1.1, 0.5};
    OK(meshblade_scene_carrier(scene, objects, 3, hat, &carrier));
    CHECK(carrier == objects[2]);
    OK(meshblade_scene_carrier(scene, objects, 1, hat, &carrier));
    CHECK(carrier == 0);
    OK(meshblade_release(scene));

    OK(meshblade_mesh_cut(cube, NULL, &shape, NULL, cutter));
    OK(meshblade_cutter_body(cutter, 0, &parent, &body));
    NEAR(body.mass, 3);
    parent.mass = 0, parent.density = 8;
    OK(meshblade_cutter_body(cutter, 0, &parent, &body));
    NEAR(body.mass, 6);
    parent.density = -1;
    FAILS(meshblade_cutter_body(cutter, 0, &parent, &body), MESHBLADE_INVALID, "negative");

    // A caller that was built for the first version has a piece with no `is_stump`.
    NEW(MeshbladePiece, older);
    older.size = offsetof(MeshbladePiece, is_stump), older.is_stump = 7;
    OK(meshblade_cutter_piece(cutter, 0, &older));
    CHECK(older.fronts[0] == 1 && older.is_stump == 7);
}

static void a_polled_sword_swings_on_through_still_frames(MeshbladeMesh cube) {
    MeshbladeScene scene;
    MeshbladeObject object;
    MeshbladeTracker tracker;
    size_t count;
    OK(meshblade_scene_create(&scene));
    OK(meshblade_scene_insert(scene, cube, NULL, &object));
    OK(meshblade_tracker_create_polled(1, &tracker));
    const double heights[4] = {2, 0.5, 0.5, -1};
    for (int frame = 0; frame < 4; frame++) {
        const double edge[6] = {0.25, heights[frame], 2, 0.25, heights[frame], -2};
        OK(meshblade_tracker_sword(tracker, scene, edge, 0.01, &count));
        CHECK(count == (frame == 3 ? 1u : 0u));
    }
    CHECK(!meshblade_is_stroke(0, 0, 5, 5) && meshblade_is_stroke(0, 0, 6, 6));
    CHECK(!meshblade_release(tracker) && !meshblade_release(scene));
}

static void handles_name_nothing_else(MeshbladeMesh cube) {
    MeshbladeMesh first, second;
    MeshbladeScene scene;
    MeshbladeObject object;
    NEW(MeshbladeMeshInfo, info);
    OK(meshblade_mesh_retain(cube, &first));
    OK(meshblade_release(first));
    OK(meshblade_mesh_retain(cube, &second));
    FAILS(meshblade_mesh_info(first, &info), MESHBLADE_STALE_HANDLE, "mesh");
    FAILS(meshblade_release(first), MESHBLADE_STALE_HANDLE, "live");
    FAILS(meshblade_release(UINT64_MAX), MESHBLADE_STALE_HANDLE, "live");
    // The cube is the first of all handles, and this is the first of its scene's objects.
    OK(meshblade_scene_create(&scene));
    OK(meshblade_scene_insert(scene, cube, NULL, &object));
    FAILS(meshblade_mesh_info(object, &info), MESHBLADE_STALE_HANDLE, "mesh");
    FAILS(meshblade_scene_remove(scene, cube), MESHBLADE_STALE_HANDLE, "removed or cut");
    CHECK(!meshblade_release(second) && !meshblade_release(scene));
}

static void misuse(MeshbladeMesh cube, MeshbladeCutter cutter) {
    MeshbladeMesh mesh;
    MeshbladeMeshSource source = cube_source();
    MeshbladeRay ray = down_from(0.2, 0.3);
    NEW(MeshbladeHit, hit);
    FAILS(meshblade_mesh_create(NULL, &mesh), MESHBLADE_NULL_POINTER, "source");
    FAILS(meshblade_mesh_create(&source, NULL), MESHBLADE_NULL_POINTER, "out");
    FAILS(meshblade_mesh_pick(cube, &ray, NULL), MESHBLADE_NULL_POINTER, "hit");
    FAILS(meshblade_mesh_pick(0, &ray, &hit), MESHBLADE_STALE_HANDLE, "mesh");
    FAILS(meshblade_mesh_pick(cutter, &ray, &hit), MESHBLADE_STALE_HANDLE, "mesh");
    FAILS(meshblade_cutter_piece(cutter, 99, NULL), MESHBLADE_INVALID, "no piece 99");
    FAILS(meshblade_cutter_run(cutter), MESHBLADE_INVALID, "no planned cut");
    MeshbladeShape shape = shape_of(MESHBLADE_PLANES, QUARTER, 3);
    FAILS(meshblade_mesh_cut(cube, NULL, &shape, NULL, cutter), MESHBLADE_INVALID, "3 numbers");
    source.vertex_count = (size_t)-1;
    FAILS(meshblade_mesh_create(&source, &mesh), MESHBLADE_SHORT_BUFFER, "stream");
    source.vertex_count = 7;
    FAILS(meshblade_mesh_create(&source, &mesh), MESHBLADE_INVALID, "only 7 vertices");
    source.vertex_count = 8, corners[5].position[1] = NAN;
    FAILS(meshblade_mesh_create(&source, &mesh), MESHBLADE_INVALID, "position of vertex 5");
    corner_streams[1].format = 99;
    FAILS(meshblade_mesh_create(&source, &mesh), MESHBLADE_INVALID, "format");
    CHECK(mesh == 0);

    // A caller that was built for a later version is served while it leaves the new fields at zero.
    struct { MeshbladeRay known; double later; } newer = {ray, 0};
    struct { MeshbladeHit known; double later; } answer = {hit, 1};
    newer.known.size = sizeof newer, answer.known.size = sizeof answer;
    OK(meshblade_mesh_pick(cube, &newer.known, &answer.known));
    CHECK(answer.known.t == 4 && answer.known.size == sizeof answer && answer.later == 0);
    newer.later = 1;
    FAILS(meshblade_mesh_pick(cube, &newer.known, &hit), MESHBLADE_INVALID, "older library");
    ray.size = 0;
    FAILS(meshblade_mesh_pick(cube, &ray, &hit), MESHBLADE_INVALID, "sizeof");
}

int main(void) {
    MeshbladeMeshSource source = cube_source();
    MeshbladeMesh cube;
    MeshbladeCutter cutter;
    CHECK(meshblade_abi_version() == MESHBLADE_ABI_VERSION && *meshblade_last_error() == 0);
    OK(meshblade_mesh_create(&source, &cube));
    OK(meshblade_cutter_create(&cutter));
    cuts_and_exports(cube, cutter);
    poses(cube);
    scenes(cube, cutter);
    pieces_take_over_from_their_parent(cube, cutter);
    a_polled_sword_swings_on_through_still_frames(cube);
    handles_name_nothing_else(cube);
    misuse(cube, cutter);
    CHECK(!meshblade_release(cube) && !meshblade_release(cutter));
    puts("passed");
    return 0;
}
