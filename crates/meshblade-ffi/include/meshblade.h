// meshblade: pick triangle meshes with no colliders, and cut them into closed, textured pieces.
// Generated from the Rust source; `MESHBLADE_ACCEPT=1 cargo test -p meshblade-ffi` writes it again.
//
// Status.   Every call that can fail returns MESHBLADE_OK or an error, and meshblade_last_error() says why.
// Handles.  0 is none. A handle that was released, or is of another kind, is an error and never another object.
// Structs.  One that starts with `size` may grow: zero it, and set `size` to its sizeof, for output too. Zero is
//           every field's default. The other structs never change.
// Pointers. Each is null or points to as much as its count or `size` says. None is kept after the call.
// Buffers.  Ask for sizes first. One that is too short is MESHBLADE_SHORT_BUFFER, and is never overrun.
// Matrices. 16 numbers, column after column, with the translation in the last. Null is the identity.
// Winding.  A triangle a, b, c faces along (b - a) x (c - a), in a right-handed engine and in Unity alike.
// Threads.  Any call may be made from any thread. Meshes never change. Picks of a scene run side by side, and other
//           calls on one scene, cutter or tracker take turns. meshblade_cutter_run() holds only its cutter.

#ifndef MESHBLADE_H
#define MESHBLADE_H

#include <stddef.h>
#include <stdint.h>

// Grows by one whenever functions or fields are added. Nothing is ever removed or changed.
#define MESHBLADE_ABI_VERSION 3

// Why an object was not cut, or a piece was dropped or retired: the limit of that name.
#define MESHBLADE_REASON_TIMES_CUT 1

#define MESHBLADE_REASON_VERTICES 2

#define MESHBLADE_REASON_VOLUME 3

#define MESHBLADE_REASON_UNSEEN 4

#define MESHBLADE_REASON_PIECES 5

#define MESHBLADE_REASON_TRIANGLES 6

// The object was removed, cut or given another mesh while the job ran.
#define MESHBLADE_REASON_STALE 7

// Memory ran out, and the object is as it was.
#define MESHBLADE_REASON_MEMORY 8

// The object was cut, and has left the scene.
#define MESHBLADE_EVENT_CUT 0

// It was left whole.
#define MESHBLADE_EVENT_SKIPPED 1

// It was an older piece, and a budget removed it.
#define MESHBLADE_EVENT_RETIRED 2

#define MESHBLADE_OUTLINE_OUTER 0

// A hole in the last outer outline before it.
#define MESHBLADE_OUTLINE_HOLE 1

#define MESHBLADE_OUTLINE_OPEN 2

// The depths that a projection gives to its near and far planes: OpenGL and Unity, Direct3D and Vulkan, or reversed.
#define MESHBLADE_DEPTH_MINUS_ONE_TO_ONE 0

#define MESHBLADE_DEPTH_ZERO_TO_ONE 1

#define MESHBLADE_DEPTH_ONE_TO_ZERO 2

// Up to 128 planes of four numbers: the front is where a x + b y + c z > d.
#define MESHBLADE_PLANES 0

// Three or four corners of a flat convex polygon, which severs only what it touches.
#define MESHBLADE_BLADE 1

// The two pixels of a stroke, and a camera.
#define MESHBLADE_SWIPE 2

// The options' `tool`, placed by a matrix or at a point. Its outside is the front, so keeping that leaves a hole.
#define MESHBLADE_TOOL 3

// A kerf, which is a width or 0; and then a blade's base and tip at each moment. It cuts just where it passes.
#define MESHBLADE_STROKE 4

// The same for a kerf, pixels and a camera.
#define MESHBLADE_PATH 5

// The Voronoi cells of up to 10,000 points.
#define MESHBLADE_SEEDS 6

// Cells that are drawn for whatever they shatter. Of these thirteen numbers, any after the first may be left out or 0:
// a count and a random seed; an impact's point and radius; the direction of radial cracks; a grain and its stretch.
#define MESHBLADE_CELLS 7

// Makes each part that would fall apart a piece of its own. Blades and swipes always do.
#define MESHBLADE_ISLANDS 1

// Leaves the pieces open.
#define MESHBLADE_NO_CAP 2

// A blade severs only what it passed right through.
#define MESHBLADE_THROUGH_ONLY 4

// These three put `cap_submesh`, `cap_color` and `cap_uv_rect` to use.
#define MESHBLADE_SET_CAP_SUBMESH 8

#define MESHBLADE_SET_CAP_COLOR 16

#define MESHBLADE_SET_CAP_UV_RECT 32

// In a scene, only the largest piece of a skinned mesh goes on animating, and no limit takes it. The others are rigid.
#define MESHBLADE_DROPS_LIMBS 65536

#define MESHBLADE_BOTH 0

#define MESHBLADE_FRONT 1

#define MESHBLADE_BACK 2

// Which gaps in an open mesh's outline are closed, so that it gets a cap. Short ones add up to a quarter of it.
#define MESHBLADE_BRIDGE_SHORT 0

#define MESHBLADE_BRIDGE_NEVER 1

#define MESHBLADE_BRIDGE_ALWAYS 2

#define MESHBLADE_BRIDGE_UP_TO 3

#define MESHBLADE_POSITION 0

#define MESHBLADE_NORMAL 1

// Three numbers, and the sign of the bitangent.
#define MESHBLADE_TANGENT 2

#define MESHBLADE_UV 3

// Three or four numbers.
#define MESHBLADE_COLOR 4

// One to sixteen numbers, which are interpolated linearly.
#define MESHBLADE_CUSTOM 5

// One to sixteen joint numbers, and as many weights.
#define MESHBLADE_JOINTS 6

#define MESHBLADE_WEIGHTS 7

// How a morph target changes the position, the normal and the tangent: three numbers each.
#define MESHBLADE_MORPH_POSITION 8

#define MESHBLADE_MORPH_NORMAL 9

#define MESHBLADE_MORPH_TANGENT 10

// Formats, in the order of Unity's VertexAttributeFormat.
#define MESHBLADE_FLOAT32 0

#define MESHBLADE_FLOAT16 1

#define MESHBLADE_UNORM8 2

#define MESHBLADE_SNORM8 3

#define MESHBLADE_UNORM16 4

#define MESHBLADE_SNORM16 5

#define MESHBLADE_UINT8 6

#define MESHBLADE_SINT8 7

#define MESHBLADE_UINT16 8

#define MESHBLADE_SINT16 9

#define MESHBLADE_UINT32 10

#define MESHBLADE_SINT32 11

// A radius.
#define MESHBLADE_BALL 0

// Three sides.
#define MESHBLADE_CUBOID 1

// These three have a radius and a length, and lie along y. A cone's tip is at the top.
#define MESHBLADE_CYLINDER 2

#define MESHBLADE_CONE 3

#define MESHBLADE_CAPSULE 4

typedef int32_t MeshbladeStatus;

// Scratch memory, a planned cut, and the result of the last one. Reuse it, and a cut allocates nothing.
typedef uint64_t MeshbladeCutter;

// Triangles that are ready to be picked and cut. It never changes.
typedef uint64_t MeshbladeMesh;

// Pixels are continuous, and count from the top-left corner.
typedef struct MeshbladeCamera {
  uint32_t size;
  uint32_t depth;
  // From the world to the camera.
  double view[16];
  double projection[16];
  double width;
  double height;
  // How deep its rays and swipes reach. 0 is the projection's far plane.
  double reach;
} MeshbladeCamera;

typedef struct MeshbladeShape {
  uint32_t size;
  uint32_t kind;
  const double *numbers;
  size_t number_count;
  const struct MeshbladeCamera *camera;
} MeshbladeShape;

// Names an object in its scene, until it is removed or cut. It needs no release.
typedef uint64_t MeshbladeObject;

// A solid to carve with. It never changes.
typedef uint64_t MeshbladeTool;

// Distances are in the shape's space. A null pointer to it is all defaults.
typedef struct MeshbladeOptions {
  uint32_t size;
  uint32_t flags;
  // Builds only the pieces on this side.
  uint32_t keep;
  uint32_t bridge;
  // In a scene, cuts only objects on one of these layers. 0 is all.
  uint32_t layers;
  uint32_t cap_submesh;
  // In a scene, cuts only this object.
  MeshbladeObject only;
  // For MESHBLADE_BRIDGE_UP_TO.
  double bridge_length;
  // Merges what the cut would leave closer together than this.
  double weld;
  // Separate shells that come this near stay in one island.
  double contact;
  // Repeats for each unit of the mesh's space. 0 is 1.
  double cap_uv_scale;
  // u0, v0, u1, v1: each cap is fitted into it.
  float cap_uv_rect[4];
  float cap_color[4];
  // Unless it is 0, a cap's u is its depth below the uncut surface, as a share of this distance.
  double cap_depth;
  // For a shape of kind MESHBLADE_TOOL.
  MeshbladeTool tool;
} MeshbladeOptions;

// Objects with transforms, to be picked and cut together.
typedef uint64_t MeshbladeScene;

// Follows one sword or finger.
typedef uint64_t MeshbladeTracker;

typedef struct MeshbladeSizes {
  uint32_t size;
  uint32_t vertex_count;
  uint32_t index_count;
  uint32_t submesh_count;
} MeshbladeSizes;

// One attribute of every vertex, to be read or written. Streams may be interleaved, and need no alignment.
typedef struct MeshbladeStream {
  uint32_t attribute;
  // Which UV set, colour set, custom channel or morph target.
  uint32_t index;
  uint32_t format;
  // Numbers for each vertex.
  uint32_t width;
  void *data;
  // Bytes from one vertex to the next; 0 if there is no gap.
  size_t stride;
  // Bytes from `data` to the end of its buffer.
  size_t length;
} MeshbladeStream;

// The buffers that an export fills. Any may be left out.
typedef struct MeshbladeExport {
  uint32_t size;
  // Bytes in an index: 2, for up to 65,535 vertices, or 4. 0 writes none.
  uint32_t index_size;
  void *indices;
  size_t index_capacity;
  // Each has the width that the mesh was built with. Bytes between its vertices are left alone.
  const struct MeshbladeStream *streams;
  size_t stream_count;
  // Where each submesh's indices end.
  uint32_t *submesh_ends;
  size_t submesh_capacity;
  // Positions are written relative to this point, such as the centre of mass.
  double pivot[3];
} MeshbladeExport;

// The arrays of a mesh. Only positions are required.
typedef struct MeshbladeMeshSource {
  uint32_t size;
  // Bytes in an index: 2 or 4, or 0 for every three vertices in turn.
  uint32_t index_size;
  const void *indices;
  size_t index_count;
  size_t vertex_count;
  const struct MeshbladeStream *streams;
  size_t stream_count;
  // Where each submesh's indices end. With none there is one submesh.
  const uint32_t *submesh_ends;
  size_t submesh_count;
  // 1 also welds the vertices of an open mesh that differ only by rounding, as along a generated sphere's seam.
  size_t mend_seams;
} MeshbladeMeshSource;

// Joints and morph weights, or replaced positions. With none of them it is the rest pose.
typedef struct MeshbladePose {
  uint32_t size;
  // A matrix for each joint, from the mesh's rest space to its posed space.
  const float *joints;
  size_t joint_count;
  const float *morph_weights;
  size_t morph_count;
  // Three numbers for each vertex that an uncut mesh was built from, as for cloth.
  const float *positions;
  size_t position_count;
} MeshbladePose;

typedef struct MeshbladeMeshInfo {
  uint32_t size;
  uint32_t triangle_count;
  // Some may be empty in a piece.
  uint32_t submesh_count;
  // Where caps go by default: after the source mesh's last submesh, however often it is cut.
  uint32_t cap_submesh;
  uint32_t times_cut;
  uint32_t is_closed;
  double min[3];
  double max[3];
} MeshbladeMeshInfo;

typedef struct MeshbladeNode {
  // An earlier node, or -1.
  int32_t parent;
  // 1 if it moves and is in no skin, as a turret does.
  uint32_t is_animated;
  // It places the node in its parent, or else in the model's space.
  double matrix[16];
} MeshbladeNode;

// A joint's matrix in a pose is its node's in the model's space, times `inverse_bind`.
typedef struct MeshbladeRigJoint {
  uint64_t node;
  double inverse_bind[16];
} MeshbladeRigJoint;

typedef struct MeshbladePart {
  // It must be uncut.
  MeshbladeMesh mesh;
  // For a rigid part, the node in whose space it is.
  uint64_t node;
  // For a skinned one, its joints.
  const struct MeshbladeRigJoint *joints;
  size_t joint_count;
} MeshbladePart;

// At density 1.
typedef struct MeshbladeMass {
  // Negative for a mesh that is inside out, and an estimate for an open one.
  double volume;
  double center[3];
  // The principal moments of inertia, and the rotation (x, y, z, w) that takes the x, y and z axes to their axes.
  double moments[3];
  double rotation[4];
} MeshbladeMass;

// The rigid body that was cut, in the world.
typedef struct MeshbladeParentBody {
  uint32_t size;
  // It must be 0.
  uint32_t reserved;
  // It is shared by volume, among all the pieces, dropped ones too, and `other_volume`. With 0, `density` is used.
  double mass;
  // Of any meshes that the body has beside the one that was cut.
  double other_volume;
  double density;
  // A point of the body, the velocity of that point, and the body's spin in radians for each unit of time.
  double center[3];
  double linear[3];
  double angular[3];
  // The speed at which pieces part.
  double push_speed;
} MeshbladeParentBody;

// What a physics engine needs to set a piece going, in the world.
typedef struct MeshbladePieceBody {
  uint32_t size;
  uint32_t reserved;
  double mass;
  // As in MeshbladeMass, at the body's density.
  double moments[3];
  double rotation[4];
  // Its centre of mass, the velocity of that point, and its spin.
  double center[3];
  double linear[3];
  double angular[3];
} MeshbladePieceBody;

// One of the hulls that cover a mesh.
typedef struct MeshbladeCollider {
  uint32_t point_count;
  uint32_t index_count;
  // Three numbers for each of up to 64 points.
  float points[192];
  uint32_t indices[384];
} MeshbladeCollider;

// The points `origin + t * direction`.
typedef struct MeshbladeRay {
  uint32_t size;
  // MESHBLADE_BOTH, MESHBLADE_FRONT or MESHBLADE_BACK.
  uint32_t faces;
  double origin[3];
  double direction[3];
  double min_t;
  // 0 is no end.
  double max_t;
  // A thick ray reaches `radius + growth * t` to each side.
  double radius;
  double growth;
  // In a scene, hits only objects on one of these layers. 0 is all.
  uint32_t layers;
  // It must be 0.
  uint32_t reserved;
} MeshbladeRay;

// In the ray's space. A miss is all zeros.
typedef struct MeshbladeHit {
  uint32_t size;
  uint32_t is_hit;
  // Its number in the source mesh, for a piece too. -1 on a cap.
  int32_t triangle;
  uint32_t submesh;
  MeshbladeObject object;
  double t;
  double point[3];
  // For shading: interpolated and posed.
  double normal[3];
  double face_normal[3];
  double barycentric[2];
  // UV set 0.
  float uv[2];
  // The part of a model.
  uint64_t part;
  // For a sweep that starts in the surface, how deep.
  double depth;
} MeshbladeHit;

typedef struct MeshbladeSummary {
  uint32_t size;
  uint32_t piece_count;
  uint32_t event_count;
  uint32_t outline_count;
  // Outlines that were capped, closed across gaps, and left open.
  uint32_t capped;
  uint32_t bridged;
  uint32_t open;
  // Cap triangles that fold, since their outline crosses itself. The piece is closed all the same.
  uint32_t forced_ears;
  // After a shatter, the pairs of pieces that share faces.
  uint32_t bond_count;
} MeshbladeSummary;

// A piece keeps its place in the list through the commit.
typedef struct MeshbladePiece {
  uint32_t size;
  // Once committed, why it did not enter the scene, or 0.
  uint32_t reason;
  // The cutter's own handle, in the parent's space. To keep the piece, use meshblade_mesh_retain().
  MeshbladeMesh mesh;
  MeshbladeObject parent;
  // Once committed, its object, or 0.
  MeshbladeObject object;
  // A bit for each plane that it is in front of.
  uint64_t fronts[2];
  // The unit direction away from the cut, in the shape's space. Zero if it has both faces of the cut.
  double push[3];
  // In the shape's space; but for a piece of a scene that is not in it, in the mesh's.
  struct MeshbladeMass mass;
  // In a scene, 1 for one piece of each object: the one that goes on animating when the others come loose.
  uint64_t is_stump;
  // For a shard, the place of its seed. Otherwise -1.
  int32_t cell;
  // Once committed, for a limb that came off by MESHBLADE_DROPS_LIMBS, the joint that carried most of it. Otherwise -1.
  int32_t joint;
} MeshbladePiece;

typedef struct MeshbladeEvent {
  uint32_t size;
  uint16_t kind;
  uint16_t reason;
  MeshbladeObject object;
} MeshbladeEvent;

// One curve where the cut met the surface.
typedef struct MeshbladeOutline {
  uint32_t size;
  uint32_t kind;
  uint32_t is_bridged;
  // The place of its plane in the shape.
  uint32_t plane;
  MeshbladeObject object;
  uint64_t point_count;
} MeshbladeOutline;

// Shards that hold to one another until their bonds break.
typedef uint64_t MeshbladeStructure;

// What is saved together. Any of it may be left out.
typedef struct MeshbladeSaved {
  uint32_t size;
  uint32_t reserved;
  MeshbladeScene scene;
  MeshbladeMesh *meshes;
  size_t mesh_count;
  MeshbladeStructure *structures;
  size_t structure_count;
  // Bytes of your own.
  uint8_t *extra;
  size_t extra_length;
} MeshbladeSaved;

// What stops fragments from multiplying. 0 is no limit.
typedef struct MeshbladeLimits {
  uint32_t size;
  // What has been cut this often is not cut again.
  uint32_t max_times_cut;
  // What has more vertices is not cut.
  uint64_t max_vertices;
  // What this camera cannot see is not cut, and is retired first.
  const struct MeshbladeCamera *visible_from;
  // The least important pieces are retired to keep to these two. Objects that you inserted never are.
  uint64_t max_pieces;
  uint64_t max_triangles;
  // A piece with less volume in the world is dropped.
  double min_volume;
} MeshbladeLimits;

// The faces that two shards share, in the shape's space.
typedef struct MeshbladeBond {
  uint32_t size;
  uint32_t reserved;
  // Their places among the cutter's pieces.
  uint32_t pieces[2];
  double area;
  double centroid[3];
  // From the first to the second.
  double normal[3];
} MeshbladeBond;

#define MESHBLADE_OK 0

// A value makes no sense, or a call is out of order.
#define MESHBLADE_INVALID 1

#define MESHBLADE_NULL_POINTER 2

// A handle or an object is gone, or never was.
#define MESHBLADE_STALE_HANDLE 3

#define MESHBLADE_SHORT_BUFFER 4

// A fault in the library. Release the handles that the call was given.
#define MESHBLADE_INTERNAL 5

// Every mesh and scene is as it was, and every handle still works.
#define MESHBLADE_OUT_OF_MEMORY 6

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's MESHBLADE_ABI_VERSION. It serves any caller that was built with this one or a lower one.
uint32_t meshblade_abi_version(void);

// Keep one for each cut that may be under way at a time, and release it to free its memory.
MeshbladeStatus meshblade_cutter_create(MeshbladeCutter *out);

// Frees all that a cutter holds, as if it were new: its scratch memory, what it kept of released pieces, and its last
// result or planned cut. It also frees this thread's scratch memory for exports.
MeshbladeStatus meshblade_cutter_release_memory(MeshbladeCutter cutter);

// Cuts one mesh, which `matrix` places in the shape's space. The pieces are in the mesh's own. A miss gives none.
MeshbladeStatus meshblade_mesh_cut(MeshbladeMesh mesh,
                                   const double *matrix,
                                   const struct MeshbladeShape *shape,
                                   const struct MeshbladeOptions *options,
                                   MeshbladeCutter cutter);

// Finds the objects that a shape may reach, and gives the cutter that job in place of any that it had.
MeshbladeStatus meshblade_scene_plan(MeshbladeScene scene,
                                     const struct MeshbladeShape *shape,
                                     const struct MeshbladeOptions *options,
                                     MeshbladeCutter cutter);

// As meshblade_scene_plan(), for the strikes that a tracker has gathered. It then has none.
MeshbladeStatus meshblade_scene_plan_strikes(MeshbladeScene scene,
                                             MeshbladeTracker tracker,
                                             const struct MeshbladeOptions *options,
                                             MeshbladeCutter cutter);

// Does the planned cut, while the scene goes on. Its pieces can then be read and exported, before the commit.
MeshbladeStatus meshblade_cutter_run(MeshbladeCutter cutter);

// Replaces the objects that were cut with their pieces, and applies the limits. It runs the cut if nothing has yet.
// Pieces follow an object that has moved since the plan, and one that has gone is skipped.
MeshbladeStatus meshblade_scene_commit(MeshbladeScene scene, MeshbladeCutter cutter);

// The sizes that an export needs.
MeshbladeStatus meshblade_mesh_sizes(MeshbladeMesh mesh, struct MeshbladeSizes *sizes);

// Writes a mesh's arrays. A posed mesh gives its rest shape with its skin and morphs; bake it for the posed shape.
MeshbladeStatus meshblade_mesh_export(MeshbladeMesh mesh, const struct MeshbladeExport *buffers);

// Releases any handle. What uses it, such as a scene or another thread's call, goes on safely.
MeshbladeStatus meshblade_release(uint64_t handle);

// Checks and copies the arrays, and builds the tree. Release the mesh when you are done with it.
MeshbladeStatus meshblade_mesh_create(const struct MeshbladeMeshSource *source, MeshbladeMesh *out);

// Another handle to the same mesh, as for keeping a piece. It copies nothing.
MeshbladeStatus meshblade_mesh_retain(MeshbladeMesh mesh, MeshbladeMesh *out);

// The same mesh in a pose, which picks, cuts, mass and hulls follow. No vertex is skinned until a query reaches it.
MeshbladeStatus meshblade_mesh_posed(MeshbladeMesh mesh, const struct MeshbladePose *pose, MeshbladeMesh *out);

// A rigid mesh in the shape of this one's pose, with no skin and no morph targets.
MeshbladeStatus meshblade_mesh_baked(MeshbladeMesh mesh, MeshbladeMesh *out);

// Its counts, and the box around it.
MeshbladeStatus meshblade_mesh_info(MeshbladeMesh mesh, struct MeshbladeMeshInfo *info);

// Each joint's share of the surface, by joint number. `count` is always set, and `shares` may be null.
MeshbladeStatus meshblade_mesh_joint_shares(MeshbladeMesh mesh, double *shares, size_t capacity, size_t *count);

// One mesh of many parts, with all their submeshes and morph targets in order. Its pieces keep what floats, and their caps
// have the colours of their own shells.
//
// `joints` gets its skeleton, which has at most one for each node and each part's joint; `joint_count` is always set.
// One more joint follows those, for the parts that never move, and a pose need not give it.
MeshbladeStatus meshblade_model_create(const struct MeshbladeNode *nodes,
                                       size_t node_count,
                                       const struct MeshbladePart *parts,
                                       size_t part_count,
                                       struct MeshbladeRigJoint *joints,
                                       size_t capacity,
                                       size_t *joint_count,
                                       MeshbladeMesh *out);

// The same uncut mesh, in which the caps of `submeshes[i]` go to the submesh `cap_submesh + 1 + i`.
MeshbladeStatus meshblade_mesh_with_insides(MeshbladeMesh mesh,
                                            const uint32_t *submeshes,
                                            size_t count,
                                            MeshbladeMesh *out);

// Its mass as posed, and as placed by a matrix with any scale.
MeshbladeStatus meshblade_mesh_mass(MeshbladeMesh mesh, const double *matrix, struct MeshbladeMass *mass);

// One piece's share of its parent's mass and motion. A scene's piece has one once it is committed to the scene.
MeshbladeStatus meshblade_cutter_body(MeshbladeCutter cutter,
                                      size_t index,
                                      const struct MeshbladeParentBody *parent,
                                      struct MeshbladePieceBody *body);

// Its convex hull, with at most `limit` points (4 to 4,096; Unity takes 129). `points` has room for 3 * limit
// numbers, and `indices`, which may be null, for 6 * limit. The counts are of points and of indices.
MeshbladeStatus meshblade_mesh_hull(MeshbladeMesh mesh,
                                    size_t limit,
                                    float *points,
                                    size_t *point_count,
                                    uint32_t *indices,
                                    size_t *index_count);

// At most `limit` convex hulls (1 to 256) that together cover it, as posed. `colliders` has room for that many.
MeshbladeStatus meshblade_mesh_colliders(MeshbladeMesh mesh,
                                         size_t limit,
                                         struct MeshbladeCollider *colliders,
                                         size_t *count);

// The ray through a pixel, as thick as a circle of `radius` pixels, and with a unit direction.
MeshbladeStatus meshblade_camera_ray(const struct MeshbladeCamera *camera,
                                     double x,
                                     double y,
                                     double radius,
                                     struct MeshbladeRay *ray);

// The nearest hit, in the mesh's own space. A miss is no error.
MeshbladeStatus meshblade_mesh_pick(MeshbladeMesh mesh, const struct MeshbladeRay *ray, struct MeshbladeHit *hit);

// The nearest hit, in the world. A miss is no error.
MeshbladeStatus meshblade_scene_pick(MeshbladeScene scene, const struct MeshbladeRay *ray, struct MeshbladeHit *hit);

// Every hit, nearest first. `count` is always set. `hits` may be null; otherwise set the `size` of the first.
MeshbladeStatus meshblade_scene_pick_all(MeshbladeScene scene,
                                         const struct MeshbladeRay *ray,
                                         struct MeshbladeHit *hits,
                                         size_t capacity,
                                         size_t *count);

// The nearest hit of each of many rays, which is quicker than one by one. Set the `size` of every ray, and of the first hit.
MeshbladeStatus meshblade_scene_pick_batch(MeshbladeScene scene,
                                           const struct MeshbladeRay *rays,
                                           size_t count,
                                           struct MeshbladeHit *hits);

// How much the last cut gave, and what was wrong with its meshes. A scene's events and outlines come with the commit.
MeshbladeStatus meshblade_cutter_summary(MeshbladeCutter cutter, struct MeshbladeSummary *summary);

// One of the last cut's pieces. Those of one object are next to one another, front ones first.
MeshbladeStatus meshblade_cutter_piece(MeshbladeCutter cutter, size_t index, struct MeshbladePiece *piece);

// One thing that the last commit did to an object.
MeshbladeStatus meshblade_cutter_event(MeshbladeCutter cutter, size_t index, struct MeshbladeEvent *out);

// One of the last cut's outlines. `points` is null, or has room for `capacity` points of three numbers. They are in
// the mesh's space, with material on the left when seen from the plane's front.
MeshbladeStatus meshblade_cutter_outline(MeshbladeCutter cutter,
                                         size_t index,
                                         struct MeshbladeOutline *outline,
                                         float *points,
                                         size_t capacity);

// What the meshes share is stored once. `length` is always set, and `bytes` may be null.
MeshbladeStatus meshblade_save(const struct MeshbladeSaved *things, uint8_t *bytes, size_t capacity, size_t *length);

// The counts in `things` say what room there is, and are then set to what was saved. If there is too little, it gives
// MESHBLADE_SHORT_BUFFER and makes no handle. Otherwise each handle is yours to release.
MeshbladeStatus meshblade_restore(const uint8_t *bytes, size_t length, struct MeshbladeSaved *things);

// An empty scene with no limits. Release it when you are done with it.
MeshbladeStatus meshblade_scene_create(MeshbladeScene *out);

// Adds an object that is visible and on layer mask 1. The scene shares the mesh, so you may release yours.
MeshbladeStatus meshblade_scene_insert(MeshbladeScene scene,
                                       MeshbladeMesh mesh,
                                       const double *matrix,
                                       MeshbladeObject *out);

// The same, for a piece that was cut elsewhere or saved by itself. The budget counts it.
MeshbladeStatus meshblade_scene_insert_piece(MeshbladeScene scene,
                                             MeshbladeMesh mesh,
                                             const double *matrix,
                                             MeshbladeObject *out);

// Every object, as after a restore. `count` is always set, and `objects` may be null.
MeshbladeStatus meshblade_scene_objects(MeshbladeScene scene, MeshbladeObject *objects, size_t capacity, size_t *count);

// The sixteen numbers that place an object's mesh.
MeshbladeStatus meshblade_scene_transform(MeshbladeScene scene, MeshbladeObject object, double *matrix);

// Removes an object.
MeshbladeStatus meshblade_scene_remove(MeshbladeScene scene, MeshbladeObject object);

// Moves an object. A piece's mesh is in its parent's space, so the matrix places that space.
MeshbladeStatus meshblade_scene_set_transform(MeshbladeScene scene, MeshbladeObject object, const double *matrix);

// Poses an object. It costs one box for each joint.
MeshbladeStatus meshblade_scene_set_pose(MeshbladeScene scene,
                                         MeshbladeObject object,
                                         const struct MeshbladePose *pose);

// Gives an object another mesh, such as its own once baked.
MeshbladeStatus meshblade_scene_set_mesh(MeshbladeScene scene, MeshbladeObject object, MeshbladeMesh mesh);

// Sets what an object's pieces inherit. What is not visible is never cut, and is retired first. A budget retires the
// pieces with the least volume times importance, which starts at 1; infinity keeps a piece for good.
MeshbladeStatus meshblade_scene_set_state(MeshbladeScene scene,
                                          MeshbladeObject object,
                                          uint32_t layers,
                                          uint32_t is_visible,
                                          float importance);

// A new handle to an object's mesh, as posed.
MeshbladeStatus meshblade_scene_mesh(MeshbladeScene scene, MeshbladeObject object, MeshbladeMesh *out);

// Of some objects, such as the pieces of one cut, the one that should carry a child whose middle is at `point`, three
// numbers in the world: the one that it is inside, or else the one whose surface is nearest. 0 if none is in the scene.
MeshbladeStatus meshblade_scene_carrier(MeshbladeScene scene,
                                        const MeshbladeObject *objects,
                                        size_t object_count,
                                        const double *point,
                                        MeshbladeObject *out);

// They apply from the next cut.
MeshbladeStatus meshblade_scene_set_limits(MeshbladeScene scene, const struct MeshbladeLimits *limits);

// The nearest point of any surface on one of `layers`, or with 0 on any, as in all these searches. Its `t` is its distance,
// which is at most `within`.
MeshbladeStatus meshblade_scene_nearest(MeshbladeScene scene,
                                        uint32_t layers,
                                        const double *point,
                                        double within,
                                        struct MeshbladeHit *hit);

// 1 or 0, by winding number, so open and overlapping art has an answer.
MeshbladeStatus meshblade_scene_is_inside(MeshbladeScene scene, uint32_t layers, const double *point, uint32_t *out);

// The distance to the nearest surface, which is negative inside.
MeshbladeStatus meshblade_scene_signed_distance(MeshbladeScene scene,
                                                uint32_t layers,
                                                const double *point,
                                                double *out);

// Where a capsule first touches on its way. It is seven numbers: two ends, which for a ball are equal, and a radius.
// The hit's `t` is the distance that was gone, and its `normal` the one to slide by.
MeshbladeStatus meshblade_scene_sweep(MeshbladeScene scene,
                                      uint32_t layers,
                                      const double *body,
                                      const double *direction,
                                      double distance,
                                      struct MeshbladeHit *hit);

// A hit for each triangle in a volume: a capsule's seven numbers, or a box's least and greatest corners and then its matrix if
// it has one. The hits are given as by meshblade_scene_pick_all().
MeshbladeStatus meshblade_scene_overlapping(MeshbladeScene scene,
                                            uint32_t layers,
                                            const double *region,
                                            size_t number_count,
                                            struct MeshbladeHit *hits,
                                            size_t capacity,
                                            size_t *count);

// The same for each triangle that is drawn within a loop of pixels, or within the box between two.
MeshbladeStatus meshblade_scene_select(MeshbladeScene scene,
                                       uint32_t layers,
                                       const struct MeshbladeCamera *camera,
                                       const double *pixels,
                                       size_t pixel_count,
                                       uint32_t visible_only,
                                       struct MeshbladeHit *hits,
                                       size_t capacity,
                                       size_t *count);

// The others whose surfaces cross or touch an object's. `count` is always set, and `objects` may be null.
MeshbladeStatus meshblade_scene_objects_touching(MeshbladeScene scene,
                                                 uint32_t layers,
                                                 MeshbladeObject object,
                                                 MeshbladeObject *objects,
                                                 size_t capacity,
                                                 size_t *count);

// An object's triangles under a box that throws a picture, as a mesh in the object's own space and pose; or 0 if there are none.
// Its UV set 0 is the picture's, with v = 0 at the top. The decal box is four vectors: its centre, direction and up; and its
// width, height and depth. Faces that turn away by over `widest_angle` radians get nothing, and 0 is a right angle.
MeshbladeStatus meshblade_scene_decal(MeshbladeScene scene,
                                      MeshbladeObject object,
                                      const double *decal_box,
                                      double widest_angle,
                                      MeshbladeMesh *out);

// Why this thread's last failed call failed, in UTF-8. Never null, and valid until this thread's next failure.
const char *meshblade_last_error(void);

// One of the last cut's bonds. A scene's come with the commit.
MeshbladeStatus meshblade_cutter_bond(MeshbladeCutter cutter, size_t index, struct MeshbladeBond *bond);

// From a cutter's last shatter, once it is committed. A shard is named by its place among the cutter's pieces.
MeshbladeStatus meshblade_structure_create(MeshbladeCutter cutter, MeshbladeStructure *out);

// Pins a shard, so that it never comes loose and holds up all that is bonded to it.
MeshbladeStatus meshblade_structure_anchor(MeshbladeStructure structure, size_t shard);

// Bonds take `amount` at a point, and less to nothing at the radius; they break at 1. The groups of shards that no anchor
// holds any more leave the structure.
MeshbladeStatus meshblade_structure_damage(MeshbladeStructure structure,
                                           const double *point,
                                           double radius,
                                           double amount,
                                           size_t *group_count);

// Takes a shard out, an anchor too, and with it the groups that it alone held.
MeshbladeStatus meshblade_structure_remove(MeshbladeStructure structure, size_t shard, size_t *group_count);

// One of the groups that the last damage or removal loosened. `count` is always set, and `shards` and `mass` may be null.
MeshbladeStatus meshblade_structure_group(MeshbladeStructure structure,
                                          size_t index,
                                          size_t *shards,
                                          size_t capacity,
                                          size_t *count,
                                          struct MeshbladeMass *mass);

// From any closed mesh, concave too. Make it once, place it for each cut, and release it when you are done with it.
MeshbladeStatus meshblade_tool_create(MeshbladeMesh mesh, MeshbladeTool *out);

// A ready-made tool of these sizes, about the origin.
MeshbladeStatus meshblade_tool_ready_made(uint32_t kind, const double *sizes, size_t size_count, MeshbladeTool *out);

// Turns motion into one strike for each object and swing. Below `min_speed`, in world units a second for a sword and
// pixels for a finger, it cuts nothing. Each call below gives the count that waits for meshblade_scene_plan_strikes().
MeshbladeStatus meshblade_tracker_create(double min_speed, MeshbladeTracker *out);

// A tracker for input that is read in each frame, whether or not it has changed. A click cuts nothing, and a swing
// goes on through up to 0.06 seconds with no motion, since mice and physics report less often than a screen draws.
MeshbladeStatus meshblade_tracker_create_polled(double min_speed, MeshbladeTracker *out);

// A polled tracker that gives the stroke that was really drawn, `kerf` wide, and not the flat blade that fits it.
MeshbladeStatus meshblade_tracker_create_curved(double min_speed, double kerf, MeshbladeTracker *out);

// 1 if a pointer that was pressed on one pixel, and is now on another, has gone too far to be a click. Otherwise 0.
uint32_t meshblade_is_stroke(double pressed_x, double pressed_y, double x, double y);

// The sword's edge, this many seconds after the last call: six numbers, its base and then its tip.
MeshbladeStatus meshblade_tracker_sword(MeshbladeTracker tracker,
                                        MeshbladeScene scene,
                                        const double *edge,
                                        double seconds,
                                        size_t *strike_count);

// The pixel that the finger is down on, this many seconds after the last call.
MeshbladeStatus meshblade_tracker_finger(MeshbladeTracker tracker,
                                         MeshbladeScene scene,
                                         const struct MeshbladeCamera *camera,
                                         double x,
                                         double y,
                                         double seconds,
                                         size_t *strike_count);

// Ends the swing, as when the finger lifts or the sword is moved by a teleport.
MeshbladeStatus meshblade_tracker_lift(MeshbladeTracker tracker, MeshbladeScene scene, size_t *strike_count);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* MESHBLADE_H */
