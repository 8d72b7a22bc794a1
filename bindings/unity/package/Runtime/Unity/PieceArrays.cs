using System;
using Meshblade.Core;
using UnityEngine;
using UnityEngine.Rendering;

namespace Meshblade
{
    /// <summary>One piece's arrays. A worker thread fills them, the main thread uploads them, and they are reused.</summary>
    internal sealed class PieceArrays
    {
        /// <summary>A convex MeshCollider takes 255 triangles.</summary>
        private const int HullPoints = 129;

        private readonly Vector3[] hull = new Vector3[HullPoints];
        private readonly int[] hullIndices = new int[6 * HullPoints];
        private readonly Vector2[][] uvs = new Vector2[MeshSource.UvSets][];
        private readonly Vector4[][] wideUvs = new Vector4[MeshSource.UvSets][];
        private readonly VertexStream[] streams = new VertexStream[4 + MeshSource.UvSets];
        private Vector3[] positions, normals;
        private Vector4[] tangents;
        private Color[] colors;
        private int[] indices, ends;
        private BoneWeight[] skin;
        private Vector3[][] blendShapes;
        private (int Vertices, int Indices, int Submeshes) sizes;
        private (int Points, int Indices) hullSizes;
        /// <summary>In place of the one hull, where more were asked for.</summary>
        private (Vector3[] Points, int[] Indices)[] compound;
        private MeshSource source;

        /// <summary>The point of the mesh's space that is the piece's origin.</summary>
        public Vector3 Pivot { get; private set; }
        /// <summary>It keeps its skin and blend shapes.</summary>
        public bool IsAnimated { get; private set; }
        /// <summary>For a limb that comes loose.</summary>
        public NativeMesh Baked { get; private set; }

        public int HullCount => compound?.Length ?? 1;

        public bool HasTriangles(int submesh) => Range(submesh).Length > 0;

        private (int Start, int Length) Range(int submesh) => submesh >= sizes.Submeshes ? default : submesh == 0 ? (0, ends[0]) : (ends[submesh - 1], ends[submesh] - ends[submesh - 1]);

        private static T[] Room<T>(ref T[] array, int count) => array != null && array.Length >= count ? array : array = new T[count + count / 2];

        public void Fill(MeshRef piece, System.Numerics.Vector3 center, MeshSource from, bool isAnimated, bool bakes, int colliders)
        {
            (source, IsAnimated, Baked, compound) = (from, isAnimated, bakes ? piece.Baked() : null, null);
            var mesh = Baked != null ? Baked.Ref : piece;
            (Pivot, sizes) = (IsAnimated ? default : center.ToUnity(), mesh.Sizes());
            var (count, used) = (sizes.Vertices, 0);
            streams[used++] = VertexStream.Of(Channel.Position, Room(ref positions, count));
            streams[used++] = VertexStream.Of(Channel.Normal, Room(ref normals, count));
            if (source.HasTangents) streams[used++] = VertexStream.Of(Channel.Tangent, Room(ref tangents, count));
            if (source.HasColors) streams[used++] = VertexStream.Of(Channel.Color, Room(ref colors, count));
            for (var set = 0; set < MeshSource.UvSets; set++)
            {
                if (source.UvWidths[set] == 2) streams[used++] = VertexStream.Of(Channel.Uv, Room(ref uvs[set], count), set);
                if (source.UvWidths[set] == 4) streams[used++] = VertexStream.Of(Channel.Custom, Room(ref wideUvs[set], count), set);
            }
            mesh.Export(streams.AsSpan(0, used), Room(ref indices, sizes.Indices), Room(ref ends, sizes.Submeshes), Pivot.ToCore());
            if (IsAnimated)
            {
                FillRig(mesh, count);
                return;
            }
            if (colliders > 1) FillCompound(mesh, colliders);
            hullSizes = compound == null ? mesh.Hull<Vector3>(hull, hullIndices) : default;
            for (var k = 0; k < hullSizes.Points; k++) hull[k] -= Pivot;
        }

        /// <summary>The scale of a piece that has this rotation, and the matrix from the library's mesh to its own space.
        /// A Transform with no parent cannot shear, so any shear goes into the arrays.</summary>
        public (Vector3 Scale, Matrix4x4 Local) Fit(Matrix4x4 toWorld, Quaternion rotation)
        {
            var m = Matrix4x4.Rotate(Quaternion.Inverse(rotation)) * toWorld;
            (m.m03, m.m13, m.m23) = (0, 0, 0);
            var (scale, shear) = (new Vector3(m.m00, m.m11, m.m22), new Vector3(m.m01, m.m02, m.m12).sqrMagnitude + new Vector3(m.m10, m.m20, m.m21).sqrMagnitude);
            if (shear <= 1e-9f * scale.sqrMagnitude) return (scale, Matrix4x4.Translate(-Pivot));
            // A mirror stays in the scale, where Unity minds the winding.
            scale = new Vector3(m.determinant < 0 ? -1 : 1, 1, 1);
            Deform(m = Matrix4x4.Scale(scale) * m);
            return (scale, m * Matrix4x4.Translate(-Pivot));
        }

        private void Deform(Matrix4x4 linear)
        {
            var forNormals = linear.inverse.transpose;
            for (var k = 0; k < sizes.Vertices; k++)
            {
                (positions[k], normals[k]) = (linear.MultiplyVector(positions[k]), forNormals.MultiplyVector(normals[k]).normalized);
                if (source.HasTangents && linear.MultiplyVector(tangents[k]).normalized is var along) tangents[k] = new Vector4(along.x, along.y, along.z, tangents[k].w);
            }
            for (var k = 0; k < hullSizes.Points; k++) hull[k] = linear.MultiplyVector(hull[k]);
            for (var k = 0; k < compound?.Length; k++)
                for (var at = 0; at < compound[k].Points.Length; at++) compound[k].Points[at] = linear.MultiplyVector(compound[k].Points[at]);
        }

        private void FillCompound(MeshRef mesh, int most) =>
            compound = Array.ConvertAll(mesh.Colliders(Math.Min(most, 256)), part => (Array.ConvertAll(part.Points, point => point.ToUnity() - Pivot), part.Indices));

        /// <summary>Unity takes these only as arrays of the exact length.</summary>
        private void FillRig(MeshRef mesh, int count)
        {
            skin = new BoneWeight[source.BindPoses.Length > 0 ? count : 0];
            var (joints, weights) = (new Vector4[skin.Length], new Vector4[skin.Length]);
            VertexStream Stream(Channel channel, Vector4[] values) => VertexStream.Within(channel, values, Format.Float32, source.JointsPerVertex, 0, 16);
            if (skin.Length > 0) mesh.Export(new[] { Stream(Channel.Joints, joints), Stream(Channel.Weights, weights) }, default);
            for (var k = 0; k < skin.Length; k++)
            {
                var (j, w) = (joints[k], weights[k]);
                skin[k] = new BoneWeight { boneIndex0 = (int)j.x, boneIndex1 = (int)j.y, boneIndex2 = (int)j.z, boneIndex3 = (int)j.w, weight0 = w.x, weight1 = w.y, weight2 = w.z, weight3 = w.w };
            }
            blendShapes = new Vector3[2 * source.BlendShapes.Length][];
            var deltas = new VertexStream[blendShapes.Length];
            for (var k = 0; k < deltas.Length; k++) deltas[k] = VertexStream.Of(k % 2 == 0 ? Channel.MorphPosition : Channel.MorphNormal, blendShapes[k] = new Vector3[count], k / 2);
            mesh.Export(deltas, default);
        }

        /// <summary><paramref name="slots"/> has the library's submesh for each of the mesh's.</summary>
        public void Upload(Mesh mesh, int[] slots)
        {
            var count = sizes.Vertices;
            mesh.Clear(false);
            mesh.indexFormat = count > ushort.MaxValue ? IndexFormat.UInt32 : IndexFormat.UInt16;
            mesh.SetVertices(positions, 0, count);
            mesh.SetNormals(normals, 0, count);
            if (source.HasTangents) mesh.SetTangents(tangents, 0, count);
            if (source.HasColors) mesh.SetColors(colors, 0, count);
            for (var set = 0; set < MeshSource.UvSets; set++)
            {
                if (source.UvWidths[set] == 2) mesh.SetUVs(set, uvs[set], 0, count);
                if (source.UvWidths[set] == 4) mesh.SetUVs(set, wideUvs[set], 0, count);
            }
            mesh.subMeshCount = slots.Length;
            for (var slot = 0; slot < slots.Length; slot++) mesh.SetTriangles(indices, Range(slots[slot]).Start, Range(slots[slot]).Length, slot, false);
            mesh.RecalculateBounds();
            if (!IsAnimated) return;
            (mesh.boneWeights, mesh.bindposes) = (skin, source.BindPoses);
            for (var k = 0; k < source.BlendShapes.Length; k++) mesh.AddBlendShapeFrame(source.BlendShapes[k].Name, source.BlendShapes[k].FullWeight, blendShapes[2 * k], blendShapes[2 * k + 1], null);
        }

        /// <summary>Beyond the last hull, it leaves the mesh empty.</summary>
        public void UploadHull(int index, Mesh mesh)
        {
            mesh.Clear(false);
            if (index >= HullCount) return;
            var (points, corners) = compound?[index] ?? (hull, hullIndices);
            mesh.SetVertices(points, 0, compound != null ? points.Length : hullSizes.Points);
            mesh.SetTriangles(corners, 0, compound != null ? corners.Length : hullSizes.Indices, 0);
        }
    }
}
