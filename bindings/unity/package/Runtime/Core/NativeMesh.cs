using System;
using System.Numerics;
using System.Runtime.InteropServices;
using Meshblade.Interop;

namespace Meshblade.Core
{
    /// <summary>Owns a mesh that is ready to be picked and cut. Its methods are on <see cref="Ref"/>.</summary>
    public sealed unsafe class NativeMesh : Handle
    {
        internal NativeMesh(ulong id) : base(id) { }

        /// <summary>Only positions are required. With no indices, every three vertices are a triangle.
        /// <paramref name="submeshEnds"/> is where each submesh's indices end. <paramref name="mendSeams"/> also welds
        /// the vertices of an open mesh that differ only by rounding.</summary>
        public static NativeMesh Build(int vertexCount, ReadOnlySpan<VertexStream> streams, ReadOnlySpan<int> indices, ReadOnlySpan<int> submeshEnds = default, bool mendSeams = false)
        {
            using var pinned = new VertexStream.Pinned(streams);
            fixed (int* corners = &MemoryMarshal.GetReference(indices), ends = &MemoryMarshal.GetReference(submeshEnds))
            {
                var source = Call.Sized<MeshbladeMeshSource>();
                (source.vertex_count, source.stream_count, source.mend_seams) = ((nuint)vertexCount, pinned.Count, mendSeams ? 1u : 0u);
                (source.index_size, source.index_count, source.submesh_count) = (indices.IsEmpty ? 0u : 4u, (nuint)indices.Length, (nuint)submeshEnds.Length);
                source.streams = pinned.Streams;
                source.indices = corners;
                source.submesh_ends = (uint*)ends;
                ulong id;
                Call.Check(Native.meshblade_mesh_create(&source, &id));
                return new NativeMesh(id);
            }
        }

        public MeshRef Ref => new MeshRef(Id, this);

        public static implicit operator MeshRef(NativeMesh mesh) => mesh.Ref;
    }

    /// <summary>A mesh that something else owns: a <see cref="NativeMesh"/>, or a <see cref="Cutter"/> until its next cut.</summary>
    public readonly unsafe struct MeshRef
    {
        internal readonly ulong Id;
        private readonly Handle owner;

        internal MeshRef(ulong id, Handle owner) => (Id, this.owner) = (id, owner);

        internal void Check(int status) => Call.Check(status, owner);

        private MeshbladeMeshInfo Info
        {
            get
            {
                var info = Call.Sized<MeshbladeMeshInfo>();
                Check(Native.meshblade_mesh_info(Id, &info));
                return info;
            }
        }

        public int TriangleCount => (int)Info.triangle_count;
        public int TimesCut => (int)Info.times_cut;
        public bool IsClosed => Info.is_closed != 0;

        /// <summary>Where caps go: after the source mesh's last submesh, however often it is cut.</summary>
        public int CapSubmesh => (int)Info.cap_submesh;

        /// <summary>The same mesh, for you to keep. It copies nothing.</summary>
        public NativeMesh Retain()
        {
            ulong id;
            Check(Native.meshblade_mesh_retain(Id, &id));
            return new NativeMesh(id);
        }

        /// <summary>The same uncut mesh, in which the caps of <c>submeshes[i]</c> go to the submesh <c>CapSubmesh + 1 + i</c>.</summary>
        public NativeMesh WithInsides(params int[] submeshes)
        {
            ulong id;
            fixed (int* first = submeshes) Check(Native.meshblade_mesh_with_insides(Id, (uint*)first, (nuint)submeshes.Length, &id));
            return new NativeMesh(id);
        }

        /// <summary>A rigid mesh in the shape of this one's pose.</summary>
        public NativeMesh Baked()
        {
            ulong id;
            Check(Native.meshblade_mesh_baked(Id, &id));
            return new NativeMesh(id);
        }

        /// <summary>The same mesh in a pose. Each joint's matrix leads from the mesh's rest space to its posed space.</summary>
        public NativeMesh Posed(ReadOnlySpan<Matrix4x4> joints, ReadOnlySpan<float> morphWeights = default) => new NativeMesh(Pose(Id, 0, joints, morphWeights, owner));

        /// <summary>Poses a mesh and returns the new one, or poses an object of a scene.</summary>
        internal static ulong Pose(ulong id, ulong item, ReadOnlySpan<Matrix4x4> joints, ReadOnlySpan<float> morphWeights, Handle owner)
        {
            fixed (Matrix4x4* matrices = &MemoryMarshal.GetReference(joints))
            fixed (float* weights = &MemoryMarshal.GetReference(morphWeights))
            {
                var (pose, posed) = (Call.Sized<MeshbladePose>(), 0ul);
                (pose.joint_count, pose.morph_count) = ((nuint)joints.Length, (nuint)morphWeights.Length);
                pose.joints = (float*)matrices;
                pose.morph_weights = weights;
                Call.Check(owner is NativeScene ? Native.meshblade_scene_set_pose(id, item, &pose) : Native.meshblade_mesh_posed(id, &pose, &posed), owner);
                return posed;
            }
        }

        /// <summary>Each joint's share of the surface, by joint number.</summary>
        public double[] JointShares()
        {
            nuint count;
            Check(Native.meshblade_mesh_joint_shares(Id, null, 0, &count));
            var shares = new double[count];
            fixed (double* first = shares) Check(Native.meshblade_mesh_joint_shares(Id, first, count, &count));
            return shares;
        }

        /// <summary>The nearest hit, in the mesh's own space.</summary>
        public bool Pick(in Query query, out Hit hit)
        {
            var (ray, found) = (query.Native, Call.Sized<MeshbladeHit>());
            Check(Native.meshblade_mesh_pick(Id, &ray, &found));
            hit = new Hit(found);
            return found.is_hit != 0;
        }

        /// <summary>As posed, and as placed by a matrix with any scale.</summary>
        public MassProperties Mass(in Matrix4x4 toWorld)
        {
            MeshbladeMass mass;
            var matrix = stackalloc double[16];
            Check(Native.meshblade_mesh_mass(Id, Call.Put(toWorld, matrix), &mass));
            return new MassProperties(mass);
        }

        /// <summary>Its convex hull, with at most as many points as fit, and six times that room for indices.
        /// A point is three floats.</summary>
        public (int Points, int Indices) Hull<T>(Span<T> points, Span<int> indices) where T : unmanaged
        {
            if (sizeof(T) != 12 || indices.Length < 6L * points.Length) throw new ArgumentException("a hull needs points of three floats, and room for six indices for each");
            nuint pointCount, indexCount = 0;
            fixed (T* corners = &MemoryMarshal.GetReference(points))
            fixed (int* faces = &MemoryMarshal.GetReference(indices))
                Check(Native.meshblade_mesh_hull(Id, (nuint)points.Length, (float*)corners, &pointCount, (uint*)faces, &indexCount));
            return ((int)pointCount, (int)indexCount);
        }

        /// <summary>At most <paramref name="limit"/> convex hulls (1 to 256) that together cover it, as posed.</summary>
        public ConvexHull[] Colliders(int limit)
        {
            nuint count;
            fixed (MeshbladeCollider* found = new MeshbladeCollider[Math.Clamp(limit, 1, 256)])
            {
                Check(Native.meshblade_mesh_colliders(Id, (nuint)limit, found, &count));
                var hulls = new ConvexHull[count];
                for (var k = 0; k < hulls.Length; k++) hulls[k] = new ConvexHull(found + k);
                return hulls;
            }
        }

        /// <summary>The room that <see cref="Export"/> needs.</summary>
        public (int Vertices, int Indices, int Submeshes) Sizes()
        {
            var sizes = Call.Sized<MeshbladeSizes>();
            Check(Native.meshblade_mesh_sizes(Id, &sizes));
            return ((int)sizes.vertex_count, (int)sizes.index_count, (int)sizes.submesh_count);
        }

        /// <summary>Fills your arrays, with positions relative to a pivot. An empty span is left out.</summary>
        public void Export(ReadOnlySpan<VertexStream> streams, Span<int> indices, Span<int> submeshEnds = default, Vector3 pivot = default)
        {
            using var pinned = new VertexStream.Pinned(streams);
            fixed (int* corners = &MemoryMarshal.GetReference(indices), ends = &MemoryMarshal.GetReference(submeshEnds))
            {
                var to = Call.Sized<MeshbladeExport>();
                (to.index_size, to.index_capacity) = (indices.IsEmpty ? 0u : 4u, (nuint)indices.Length);
                (to.stream_count, to.submesh_capacity) = (pinned.Count, (nuint)submeshEnds.Length);
                to.streams = pinned.Streams;
                to.indices = corners;
                to.submesh_ends = submeshEnds.IsEmpty ? null : (uint*)ends;
                Call.Put(pivot, to.pivot);
                Check(Native.meshblade_mesh_export(Id, &to));
            }
        }
    }
}
