// Picks a cube, cuts it, and exports the pieces.
#include <stdio.h>
#include <stdlib.h>

#include "meshblade.h"

#define TRY(call) \
    if ((call) != MESHBLADE_OK) return fprintf(stderr, "%s\n", meshblade_last_error()), 1

int main(void) {
    float corners[8][3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}, {0, 0, 1}, {1, 0, 1}, {0, 1, 1}, {1, 1, 1}};
    uint16_t indices[36] = {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                            2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};
    MeshbladeStream positions = {.attribute = MESHBLADE_POSITION, .width = 3, .data = corners, .length = sizeof corners};
    MeshbladeMeshSource source = {.size = sizeof source, .index_size = 2, .indices = indices, .index_count = 36,
                                  .vertex_count = 8, .streams = &positions, .stream_count = 1};
    MeshbladeMesh cube;
    TRY(meshblade_mesh_create(&source, &cube));

    MeshbladeRay ray = {.size = sizeof ray, .origin = {0.2, 0.3, 5}, .direction = {0, 0, -1}};
    MeshbladeHit hit = {.size = sizeof hit};
    TRY(meshblade_mesh_pick(cube, &ray, &hit));
    printf("triangle %d at %g\n", hit.triangle, hit.t);

    double plane[4] = {1, 0, 0, 0.25};
    MeshbladeShape shape = {.size = sizeof shape, .kind = MESHBLADE_PLANES, .numbers = plane, .number_count = 4};
    MeshbladeSummary summary = {.size = sizeof summary};
    MeshbladeCutter cutter;
    TRY(meshblade_cutter_create(&cutter));
    TRY(meshblade_mesh_cut(cube, NULL, &shape, NULL, cutter));
    TRY(meshblade_cutter_summary(cutter, &summary));

    for (size_t at = 0; at < summary.piece_count; at++) {
        MeshbladePiece piece = {.size = sizeof piece};
        MeshbladeSizes sizes = {.size = sizeof sizes};
        TRY(meshblade_cutter_piece(cutter, at, &piece));
        TRY(meshblade_mesh_sizes(piece.mesh, &sizes));
        positions.length = sizes.vertex_count * 3 * sizeof(float);
        positions.data = malloc(positions.length);
        MeshbladeExport buffers = {.size = sizeof buffers, .index_size = 4, .indices = malloc(sizes.index_count * 4),
                                   .index_capacity = sizes.index_count, .streams = &positions, .stream_count = 1};
        TRY(meshblade_mesh_export(piece.mesh, &buffers));
        printf("volume %g, %u triangles\n", piece.mass.volume, sizes.index_count / 3);
        free(positions.data);
        free(buffers.indices);
    }
    TRY(meshblade_release(cutter));
    TRY(meshblade_release(cube));
    return 0;
}
