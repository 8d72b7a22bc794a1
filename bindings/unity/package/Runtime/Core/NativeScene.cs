using System;
using System.Collections.Generic;
using System.Numerics;
using System.Runtime.InteropServices;
using Meshblade.Interop;

namespace Meshblade.Core
{
    /// <summary>What stops fragments from multiplying. 0 is no limit.</summary>
    public struct Limits
    {
        public int MaxTimesCut, MaxVertices, MaxPieces, MaxTriangles;
        public float MinVolume;
        /// <summary>What this camera cannot see is not cut, and is retired first.</summary>
        public View? VisibleFrom;
    }

    /// <summary>Objects to pick and cut. Each is named by a number, until it is removed or cut.</summary>
    public sealed unsafe class NativeScene : Handle
    {
        public NativeScene() : base(Create()) { }

        internal NativeScene(ulong id) : base(id) { }

        private static ulong Create()
        {
            ulong id;
            Call.Check(Native.meshblade_scene_create(&id));
            return id;
        }

        /// <summary>The scene shares the mesh, so you may dispose of yours.</summary>
        public ulong Insert(MeshRef mesh, in Matrix4x4 toWorld)
        {
            ulong item;
            var matrix = stackalloc double[16];
            mesh.Check(Native.meshblade_scene_insert(Id, mesh.Id, Call.Put(toWorld, matrix), &item));
            return item;
        }

        /// <summary>The same, for a piece that was cut elsewhere or saved by itself. The budget counts it.</summary>
        public ulong InsertPiece(MeshRef mesh, in Matrix4x4 toWorld)
        {
            ulong item;
            var matrix = stackalloc double[16];
            mesh.Check(Native.meshblade_scene_insert_piece(Id, mesh.Id, Call.Put(toWorld, matrix), &item));
            return item;
        }

        public ulong[] Objects()
        {
            nuint count;
            Check(Native.meshblade_scene_objects(Id, null, 0, &count));
            var items = new ulong[count];
            fixed (ulong* first = items) Check(Native.meshblade_scene_objects(Id, first, count, &count));
            return items;
        }

        public Matrix4x4 GetTransform(ulong item)
        {
            var matrix = stackalloc double[16];
            Check(Native.meshblade_scene_transform(Id, item, matrix));
            return Call.Matrix(matrix);
        }

        /// <summary>For questions about the objects on one of these layers. 0 is all.</summary>
        public Search Search(uint layers = 0) => new Search(this, layers);

        public void Remove(ulong item) => Check(Native.meshblade_scene_remove(Id, item));

        /// <summary>False for a matrix that flattens space, as a scale of zero does. The object then stays.</summary>
        public bool SetTransform(ulong item, in Matrix4x4 toWorld)
        {
            var matrix = stackalloc double[16];
            var status = Native.meshblade_scene_set_transform(Id, item, Call.Put(toWorld, matrix));
            Check(status == (int)Status.Invalid ? 0 : status);
            return status == 0;
        }

        public void SetPose(ulong item, ReadOnlySpan<Matrix4x4> joints, ReadOnlySpan<float> morphWeights = default) => MeshRef.Pose(Id, item, joints, morphWeights, this);

        public void SetMesh(ulong item, MeshRef mesh) => mesh.Check(Native.meshblade_scene_set_mesh(Id, item, mesh.Id));

        /// <summary>What is not visible is never cut. A budget retires the pieces with the least volume times importance.</summary>
        public void SetState(ulong item, uint layers, bool isVisible, float importance = 1) => Check(Native.meshblade_scene_set_state(Id, item, layers, isVisible ? 1u : 0u, importance));

        /// <summary>As posed.</summary>
        public NativeMesh GetMesh(ulong item)
        {
            ulong id;
            Check(Native.meshblade_scene_mesh(Id, item, &id));
            return new NativeMesh(id);
        }

        /// <summary>Of some objects, such as the pieces of one cut, the one that should carry a child whose middle is at a
        /// point: the one that it is inside, or else the one whose surface is nearest. 0 if none is in the scene.</summary>
        public ulong Carrier(ReadOnlySpan<ulong> items, Vector3 point)
        {
            ulong carrier;
            var numbers = stackalloc double[3] { point.X, point.Y, point.Z };
            fixed (ulong* first = &MemoryMarshal.GetReference(items))
                Check(Native.meshblade_scene_carrier(Id, first, (nuint)items.Length, numbers, &carrier));
            return carrier;
        }

        public void SetLimits(in Limits limits)
        {
            var (native, camera) = (Call.Sized<MeshbladeLimits>(), limits.VisibleFrom.GetValueOrDefault().Native);
            (native.max_times_cut, native.max_vertices, native.max_pieces) = ((uint)limits.MaxTimesCut, (uint)limits.MaxVertices, (uint)limits.MaxPieces);
            (native.max_triangles, native.min_volume) = ((ulong)limits.MaxTriangles, limits.MinVolume);
            native.visible_from = limits.VisibleFrom.HasValue ? &camera : null;
            Check(Native.meshblade_scene_set_limits(Id, &native));
        }

        /// <summary>The nearest hit, in the world.</summary>
        public bool Pick(in Query query, out Hit hit)
        {
            var (ray, found) = (query.Native, Call.Sized<MeshbladeHit>());
            Check(Native.meshblade_scene_pick(Id, &ray, &found));
            hit = new Hit(found);
            return found.is_hit != 0;
        }

        /// <summary>The nearest hit of each of many rays, or null. It is quicker than one by one.</summary>
        public Hit?[] PickBatch(Query[] queries)
        {
            var found = Array.ConvertAll(queries, _ => Call.Sized<MeshbladeHit>());
            fixed (MeshbladeRay* rays = Array.ConvertAll(queries, query => query.Native))
            fixed (MeshbladeHit* first = found)
                Check(Native.meshblade_scene_pick_batch(Id, rays, (nuint)queries.Length, first));
            return Array.ConvertAll(found, hit => hit.is_hit != 0 ? new Hit(hit) : (Hit?)null);
        }

        /// <summary>Replaces the contents of a list with every hit, nearest first.</summary>
        public void PickAll(in Query query, List<Hit> hits)
        {
            var (ray, count) = (query.Native, (nuint)0);
            Check(Native.meshblade_scene_pick_all(Id, &ray, null, 0, &count));
            Span<MeshbladeHit> found = count < 64 ? stackalloc MeshbladeHit[64] : new MeshbladeHit[count];
            found[0] = Call.Sized<MeshbladeHit>();
            fixed (MeshbladeHit* first = &found[0]) Check(Native.meshblade_scene_pick_all(Id, &ray, first, (nuint)found.Length, &count));
            hits.Clear();
            for (var k = 0; k < (int)count; k++) hits.Add(new Hit(found[k]));
        }

        /// <summary>Gives the cutter the objects that a shape may reach, for <see cref="Cutter.Run"/> and <see cref="Commit"/>.</summary>
        public void Plan(in Shape shape, in CutOptions options, Cutter cutter) => Check(Shape.Apply(shape, Id, null, options, cutter));

        /// <summary>The same, for the strikes that a tracker has gathered.</summary>
        public void Plan(Tracker tracker, in CutOptions options, Cutter cutter)
        {
            var settings = options.ToNative();
            Check(Native.meshblade_scene_plan_strikes(Id, tracker.Id, &settings, cutter.Id));
            tracker.Strikes = 0;
        }

        /// <summary>Replaces the objects that were cut with their pieces. It runs the cut if nothing has yet.</summary>
        public void Commit(Cutter cutter) => Check(Native.meshblade_scene_commit(Id, cutter.Id));
    }
}
