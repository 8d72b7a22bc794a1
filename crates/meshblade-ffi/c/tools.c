// Models, tools, strokes, shatters, structures, searches and saves. It is C99 and C++11, and is run under valgrind from
// the project's root.
#include <math.h>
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
#define MOST 30000

static double given[MOST];
static float floats[MOST], uvs[MOST];
static uint32_t indices[MOST], hash = 2166136261u;
static uint8_t bytes[1 << 20];

// Reads one named line of a case into `given`, from a place on, and returns its count of numbers.
static size_t read_line(const char *file, const char *name, size_t first) {
    char path[99], word[99];
    size_t count = 0;
    snprintf(path, sizeof path, "crates/meshblade-testkit/%s.txt", file);
    FILE *text = fopen(path, "r");
    CHECK(text);
    while (fscanf(text, "%98s", word) == 1 && strcmp(word, name) != 0) CHECK(fscanf(text, "%*[^\n]") == 0);
    while (fscanf(text, "%98s", word) == 1 && strchr("-0123456789", word[0])) given[first + count++] = atof(word);
    fclose(text);
    return count;
}

static void add_words(const void *words, size_t count) {
    for (size_t at = 0; at < count; at++) {
        uint32_t word;
        memcpy(&word, (const char *)words + 4 * at, 4);
        hash = (hash ^ word) * 16777619u;
    }
}

static void add_number(double number) {
    float narrow = (float)number;
    add_words(&narrow, 1);
}

static MeshbladeStream stream_of(uint32_t attribute, uint32_t width, float *values) {
    MeshbladeStream stream = {attribute, 0, MESHBLADE_FLOAT32, width, values, 0, MOST * sizeof(float)};
    return stream;
}

static MeshbladeMesh mesh_of(size_t vertex_count, size_t index_count) {
    MeshbladeStream streams[2] = {stream_of(MESHBLADE_POSITION, 3, floats), stream_of(MESHBLADE_UV, 2, uvs)};
    MeshbladeMeshSource source = {sizeof source, 4, indices, index_count, vertex_count, streams, 2, NULL, 0, 0};
    MeshbladeMesh mesh;
    OK(meshblade_mesh_create(&source, &mesh));
    return mesh;
}

static MeshbladeShape shape_of(uint32_t kind, const double *numbers, size_t count) {
    MeshbladeShape shape = {sizeof shape, kind, numbers, count, NULL};
    return shape;
}

static MeshbladeNode node_at(int32_t parent, const double place[3]) {
    MeshbladeNode node = {parent, 0, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, place[0], place[1], place[2], 1}};
    return node;
}

static MeshbladeMesh two_knots(void) {
    size_t vertex_count = read_line("portable", "positions", 0) / 3, index_count, joint_count;
    for (size_t at = 0; at < 3 * vertex_count; at++) floats[at] = (float)given[at];
    for (size_t at = read_line("portable", "uvs", 0); at-- > 0;) uvs[at] = (float)given[at];
    for (size_t at = index_count = read_line("portable", "indices", 0); at-- > 0;) indices[at] = (uint32_t)given[at];
    MeshbladeMesh knot = mesh_of(vertex_count, index_count), model;
    const double origin[3] = {0, 0, 0};
    read_line("portable-tools", "shift", 0);
    MeshbladeNode nodes[2] = {node_at(-1, origin), node_at(0, given)};
    MeshbladePart parts[2] = {{knot, 0, NULL, 0}, {knot, 1, NULL, 0}};
    OK(meshblade_model_create(nodes, 2, parts, 2, NULL, 0, &joint_count, &model));
    CHECK(joint_count == 0 && !meshblade_release(knot));
    return model;
}

// Hashes the pieces and bonds of a cut, and gives the first piece in the mesh's place, saved and restored.
static void cut_and_hash(MeshbladeMesh *mesh, MeshbladeShape shape, MeshbladeTool tool, MeshbladeCutter cutter) {
    NEW(MeshbladeOptions, options);
    NEW(MeshbladeSummary, summary);
    NEW(MeshbladePiece, piece);
    NEW(MeshbladeBond, bond);
    NEW(MeshbladeSaved, saved);
    options.tool = tool;
    OK(meshblade_mesh_cut(*mesh, NULL, &shape, &options, cutter));
    OK(meshblade_cutter_summary(cutter, &summary));
    for (size_t at = 0; at < summary.piece_count; at++) {
        NEW(MeshbladeSizes, sizes);
        MeshbladeStream positions = stream_of(MESHBLADE_POSITION, 3, floats);
        MeshbladeExport buffers = {sizeof buffers, 4, indices, MOST, &positions, 1, NULL, 0, {0, 0, 0}};
        CHECK(!meshblade_cutter_piece(cutter, at, &piece) && !meshblade_mesh_sizes(piece.mesh, &sizes));
        OK(meshblade_mesh_export(piece.mesh, &buffers));
        add_words(floats, 3 * sizes.vertex_count), add_words(indices, sizes.index_count);
    }
    for (size_t at = 0; at < summary.bond_count; at++) OK(meshblade_cutter_bond(cutter, at, &bond)), add_number(bond.area);
    size_t length;
    CHECK(!meshblade_cutter_piece(cutter, 0, &piece) && !meshblade_release(*mesh));
    saved.meshes = &piece.mesh, saved.mesh_count = 1;
    OK(meshblade_save(&saved, bytes, sizeof bytes, &length));
    saved.meshes = mesh, saved.mesh_count = 0;
    FAILS(meshblade_restore(bytes, length, &saved), MESHBLADE_SHORT_BUFFER, "meshes");
    FAILS(meshblade_restore(bytes, length - 1, &saved), MESHBLADE_INVALID, "cut short");
    OK(meshblade_restore(bytes, length, &saved));
}

static void gives_the_hash_that_rust_gives(MeshbladeCutter cutter) {
    static MeshbladeCollider colliders[16];
    MeshbladeMesh mesh = two_knots();
    MeshbladeTool ball;
    MeshbladeScene scene;
    MeshbladeObject object;
    size_t count;
    read_line("portable-tools", "ball", 0);
    OK(meshblade_tool_ready_made(MESHBLADE_BALL, given, 1, &ball));
    cut_and_hash(&mesh, shape_of(MESHBLADE_TOOL, given + 1, 3), ball, cutter);
    given[0] = 0;
    cut_and_hash(&mesh, shape_of(MESHBLADE_STROKE, given, 1 + read_line("portable-tools", "stroke", 1)), 0, cutter);
    cut_and_hash(&mesh, shape_of(MESHBLADE_CELLS, given, read_line("portable-tools", "cells", 0)), 0, cutter);
    read_line("portable-tools", "colliders", 0);
    OK(meshblade_mesh_colliders(mesh, (size_t)given[0], colliders, &count));
    for (size_t at = 0; at < count; at++) add_words(colliders[at].points, 3 * colliders[at].point_count);
    CHECK(!meshblade_scene_create(&scene) && !meshblade_scene_insert(scene, mesh, NULL, &object));
    count = read_line("portable-tools", "points", 0);
    for (size_t at = 0; at < count; at += 3) {
        double distance;
        OK(meshblade_scene_signed_distance(scene, 0, given + at, &distance)), add_number(distance);
    }
    read_line("portable-tools", "hash", 0);
    CHECK(hash == given[0] && !meshblade_release(mesh) && !meshblade_release(ball) && !meshblade_release(scene));
}

static MeshbladeMesh unit_cube(void) {
    const uint32_t corners[36] = {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                                  2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};
    for (int at = 0; at < 24; at++) floats[at] = (float)(at / 3 >> at % 3 & 1);
    memcpy(indices, corners, sizeof corners);
    return mesh_of(8, 36);
}

static void searches(MeshbladeScene scene, MeshbladeObject object) {
    const double middle[3] = {0.5, 0.5, 0.5}, above[3] = {0.5, 3, 0.5}, down[3] = {0, -1, 0};
    const double ball[7] = {0.5, 3, 0.5, 0.5, 3, 0.5, 0.5}, lid[6] = {0.2, 0.9, 0.2, 0.8, 1.1, 0.8};
    const double decal_box[12] = {0.5, 1, 0.5, 0, -1, 0, 0, 0, 1, 0.5, 0.5, 0.5}, pixels[4] = {0, 0, 8, 8};
    MeshbladeCamera camera = {sizeof camera, 0, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -5, 1},
                              {0.5, 0, 0, 0, 0, 0.5, 0, 0, 0, 0, -0.1, 0, 0, 0, 0, 1}, 8, 8, 0};
    NEW(MeshbladeHit, hit);
    NEW(MeshbladeMeshInfo, info);
    MeshbladeMesh decal;
    uint32_t is_inside;
    size_t count;
    CHECK(!meshblade_scene_nearest(scene, 0, above, INFINITY, &hit) && hit.t == 2 && hit.object == object);
    CHECK(!meshblade_scene_nearest(scene, 2, above, INFINITY, &hit) && !hit.is_hit);
    CHECK(!meshblade_scene_is_inside(scene, 0, middle, &is_inside) && is_inside);
    CHECK(!meshblade_scene_sweep(scene, 0, ball, down, 9, &hit) && hit.t == 1.5 && hit.normal[1] == 1);
    CHECK(!meshblade_scene_overlapping(scene, 0, lid, 6, NULL, 0, &count) && count == 2);
    FAILS(meshblade_scene_overlapping(scene, 0, lid, 5, NULL, 0, &count), MESHBLADE_INVALID, "no volume");
    CHECK(!meshblade_scene_select(scene, 0, &camera, pixels, 2, 0, NULL, 0, &count) && count >= 4);
    CHECK(!meshblade_scene_objects_touching(scene, 0, object, NULL, 0, &count) && count == 0);
    CHECK(!meshblade_scene_decal(scene, object, decal_box, 0, &decal) && !meshblade_mesh_info(decal, &info));
    CHECK(info.max[0] == 0.75 && info.min[1] == 1 && !meshblade_release(decal));

    NEW(MeshbladeRay, ray);
    memcpy(ray.origin, above, sizeof above), memcpy(ray.direction, down, sizeof down);
    MeshbladeRay rays[2] = {ray, ray};
    MeshbladeHit hits[2] = {hit, hit};
    rays[0].origin[0] = 7;
    CHECK(!meshblade_scene_pick_batch(scene, rays, 2, hits) && !hits[0].is_hit && hits[1].t == 2);
}

static void a_saved_pillar_falls_when_its_foot_is_shot_away(MeshbladeScene scene, MeshbladeCutter cutter) {
    const double seeds[9] = {0.5, 0.1, 0.5, 0.5, 0.5, 0.5, 0.5, 0.9, 0.5}, foot[3] = {0.5, 0.3, 0.5};
    MeshbladeShape shape = shape_of(MESHBLADE_SEEDS, seeds, 9);
    MeshbladeStructure pillar, restored;
    MeshbladeMass mass;
    NEW(MeshbladePiece, top);
    NEW(MeshbladeSaved, saved);
    size_t count, length, shards[3];
    double matrix[16];
    CHECK(!meshblade_scene_plan(scene, &shape, NULL, cutter) && !meshblade_scene_commit(scene, cutter));
    CHECK(!meshblade_cutter_piece(cutter, 2, &top) && top.cell == 2 && top.joint == -1);
    CHECK(!meshblade_structure_create(cutter, &pillar) && !meshblade_structure_anchor(pillar, 0));
    CHECK(!meshblade_structure_damage(pillar, foot, 0.1, 0.6, &count) && count == 0);
    saved.scene = scene, saved.structures = &pillar, saved.structure_count = 1;
    OK(meshblade_save(&saved, bytes, sizeof bytes, &length));
    saved.structures = &restored;
    OK(meshblade_restore(bytes, length, &saved));
    CHECK(!meshblade_scene_objects(saved.scene, NULL, 0, &count) && count == 3);
    CHECK(!meshblade_scene_transform(saved.scene, top.object, matrix) && matrix[0] == 1);
    CHECK(!meshblade_structure_damage(restored, foot, 0.1, 0.6, &count) && count == 1);
    CHECK(!meshblade_structure_group(restored, 0, shards, 3, &count, &mass) && count == 2 && shards[1] == 2);
    NEAR(mass.volume, 0.7);
    CHECK(!meshblade_structure_remove(pillar, 1, &count) && count == 1);
    FAILS(meshblade_structure_anchor(pillar, 2), MESHBLADE_INVALID, "not in the structure");
    CHECK(!meshblade_release(pillar) && !meshblade_release(restored) && !meshblade_release(saved.scene));
}

static void a_limb_comes_off_a_model_with_an_inside(MeshbladeMesh cube, MeshbladeCutter cutter) {
    const double origin[3] = {0, 0, 0}, beside[3] = {0.9, 0, 0}, plane[4] = {1, 0, 0, 1.5};
    const uint32_t second = 1;
    MeshbladeNode nodes[2] = {node_at(-1, origin), node_at(0, beside)};
    MeshbladePart parts[2] = {{cube, 0, NULL, 0}, {cube, 1, NULL, 0}};
    MeshbladeShape shape = shape_of(MESHBLADE_PLANES, plane, 4);
    MeshbladeRigJoint joints[2];
    MeshbladeMesh model, filled;
    MeshbladeScene scene;
    MeshbladeObject object;
    NEW(MeshbladeOptions, options);
    NEW(MeshbladePiece, limb);
    NEW(MeshbladeHit, hit);
    size_t count;
    nodes[1].is_animated = 1, options.flags = MESHBLADE_DROPS_LIMBS;
    CHECK(!meshblade_model_create(nodes, 2, parts, 2, joints, 2, &count, &model) && count == 1 && joints[0].node == 1);
    CHECK(!meshblade_mesh_with_insides(model, &second, 1, &filled) && !meshblade_scene_create(&scene));
    CHECK(!meshblade_scene_insert(scene, filled, NULL, &object) && !meshblade_scene_plan(scene, &shape, &options, cutter));
    CHECK(!meshblade_scene_commit(scene, cutter) && !meshblade_cutter_piece(cutter, 0, &limb));
    CHECK(!limb.is_stump && limb.joint == 0);
    const double near_cap[3] = {1.51, 0.5, 0.5};
    CHECK(!meshblade_scene_nearest(scene, 0, near_cap, 1, &hit) && hit.submesh == 3 && hit.part == 1);
    shape.kind = MESHBLADE_TOOL, shape.number_count = 3, options.tool = cube;
    FAILS(meshblade_scene_plan(scene, &shape, &options, cutter), MESHBLADE_STALE_HANDLE, "live tool");
    CHECK(!meshblade_release(model) && !meshblade_release(filled) && !meshblade_release(scene));
}

int main(void) {
    MeshbladeCutter cutter;
    MeshbladeScene scene;
    MeshbladeObject object;
    OK(meshblade_cutter_create(&cutter));
    gives_the_hash_that_rust_gives(cutter);
    MeshbladeMesh cube = unit_cube();
    CHECK(!meshblade_scene_create(&scene) && !meshblade_scene_insert(scene, cube, NULL, &object));
    searches(scene, object);
    a_saved_pillar_falls_when_its_foot_is_shot_away(scene, cutter);
    a_limb_comes_off_a_model_with_an_inside(cube, cutter);
    CHECK(!meshblade_release(cube) && !meshblade_release(scene) && !meshblade_release(cutter));
    puts("passed");
    return 0;
}
