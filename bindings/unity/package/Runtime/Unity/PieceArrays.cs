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
        private MeshSource source;

        /// <summary>The point of the mesh's space that is the piece's origin.</summary>
        public Vector3 Pivot { get; private set; }
        /// <summary>It keeps its skin and blend shapes.</summary>
        public bool IsAnimated { get; private set; }
        /// <summary>For a limb that comes loose.</summary>
        public NativeMesh Baked { get; private set; }

        private static T[] Room<T>(ref T[] array, int count) => array != null && array.Length >= count ? array : array = new T[count + count / 2];

        public void Fill(in Piece piece, MeshSource from, bool isPosed)
        {
            (source, IsAnimated) = (from, isPosed && piece.IsStump);
            Baked = isPosed && !piece.IsStump ? piece.Mesh.Baked() : null;
            var mesh = Baked != null ? Baked.Ref : piece.Mesh;
            (Pivot, sizes) = (IsAnimated ? default : piece.Mass.Center.ToUnity(), mesh.Sizes());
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
            hullSizes = mesh.Hull<Vector3>(hull, hullIndices);
            for (var k = 0; k < hullSizes.Points; k++) hull[k] -= Pivot;
        }

        /// <summary>Unity takes these only as arrays of the exact length.</summary>
        private void FillRig(MeshRef mesh, int count)
        {
            skin = new BoneWeight[source.BindPoses.Length > 0 ? count : 0];
            var (joints, weights) = (new Vector4[skin.Length], new Vector4[skin.Length]);
            if (skin.Length > 0) mesh.Export(new[] { VertexStream.Of(Channel.Joints, joints), VertexStream.Of(Channel.Weights, weights) }, default);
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

        public void Upload(Mesh mesh)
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
            mesh.subMeshCount = sizes.Submeshes;
            for (int submesh = 0, start = 0; submesh < sizes.Submeshes; start = ends[submesh++]) mesh.SetTriangles(indices, start, ends[submesh] - start, submesh, false);
            mesh.RecalculateBounds();
            if (!IsAnimated) return;
            (mesh.boneWeights, mesh.bindposes) = (skin, source.BindPoses);
            for (var k = 0; k < source.BlendShapes.Length; k++) mesh.AddBlendShapeFrame(source.BlendShapes[k].Name, source.BlendShapes[k].FullWeight, blendShapes[2 * k], blendShapes[2 * k + 1], null);
        }

        public void UploadHull(Mesh mesh)
        {
            mesh.Clear(false);
            mesh.SetVertices(hull, 0, hullSizes.Points);
            mesh.SetTriangles(hullIndices, 0, hullSizes.Indices, 0);
        }
    }
}
