using System;
using System.Collections.Generic;
using System.Linq;
using Meshblade.Core;
using UnityEngine;

namespace Meshblade
{
    /// <summary>A Unity mesh or a whole model as the library holds it, and what its pieces must have.</summary>
    internal sealed class MeshSource
    {
        public const int UvSets = 8;

        /// <summary>Null for a model.</summary>
        public readonly Mesh Original;
        /// <summary>What the original's vertices were multiplied by.</summary>
        public readonly float Unit;
        /// <summary>The count of its submeshes before any cut.</summary>
        public readonly int CapSubmesh;
        public readonly NativeMesh Native;
        public readonly bool HasTangents, HasColors;
        /// <summary>Numbers in each UV set. The library's UVs have two, so a wider set is a custom channel.</summary>
        public readonly int[] UvWidths = new int[UvSets];
        /// <summary>Empty with no skin.</summary>
        public readonly Matrix4x4[] BindPoses = Array.Empty<Matrix4x4>();
        public readonly int JointsPerVertex = 4;
        public readonly (string Name, float FullWeight)[] BlendShapes;
        /// <summary>The renderers that use it.</summary>
        public int Users;

        public bool IsModel => Original is null;

        public MeshSource(NativeMesh model, List<MeshSource> parts, Matrix4x4[] bindPoses)
        {
            (Native, BindPoses, CapSubmesh) = (model, bindPoses, model.Ref.CapSubmesh);
            if (!parts.Exists(part => part.BindPoses.Length > 0)) JointsPerVertex = 1;
            (HasTangents, HasColors) = (parts.Exists(part => part.HasTangents), parts.Exists(part => part.HasColors));
            for (var set = 0; set < UvSets; set++) UvWidths[set] = parts.Exists(part => part.UvWidths[set] == 2) ? 2 : parts.Max(part => part.UvWidths[set]);
            // Unity wants the names of one mesh's blend shapes to differ.
            BlendShapes = parts.SelectMany((part, k) => part.BlendShapes.Select(shape => ($"{k}.{shape.Name}", shape.FullWeight))).ToArray();
        }

        public MeshSource(Mesh mesh, float unit)
        {
            if (!mesh.isReadable) throw new ArgumentException($"its mesh \"{mesh.name}\" cannot be read; turn on Read/Write in the model's import settings");
            (Original, Unit, CapSubmesh) = (mesh, unit, mesh.subMeshCount);
            var (count, normals, tangents, colors) = (mesh.vertexCount, mesh.normals, mesh.tangents, mesh.colors);
            var streams = new List<VertexStream> { VertexStream.Of(Channel.Position, unit == 1 ? mesh.vertices : Array.ConvertAll(mesh.vertices, vertex => vertex * unit)), VertexStream.Of(Channel.Normal, normals.Length > 0 ? normals : new Vector3[count]) };
            if (HasTangents = tangents.Length > 0) streams.Add(VertexStream.Of(Channel.Tangent, tangents));
            if (HasColors = colors.Length > 0) streams.Add(VertexStream.Of(Channel.Color, colors));
            ReadUvs(mesh, streams);
            var skin = mesh.boneWeights;
            if (skin.Length > 0)
            {
                BindPoses = mesh.bindposes;
                streams.Add(VertexStream.Of(Channel.Joints, Array.ConvertAll(skin, vertex => new Vector4(vertex.boneIndex0, vertex.boneIndex1, vertex.boneIndex2, vertex.boneIndex3))));
                streams.Add(VertexStream.Of(Channel.Weights, Array.ConvertAll(skin, vertex => new Vector4(vertex.weight0, vertex.weight1, vertex.weight2, vertex.weight3))));
            }
            BlendShapes = new (string, float)[mesh.blendShapeCount];
            for (var shape = 0; shape < BlendShapes.Length; shape++)
            {
                var (last, moves, turns) = (mesh.GetBlendShapeFrameCount(shape) - 1, new Vector3[count], new Vector3[count]);
                mesh.GetBlendShapeFrameVertices(shape, last, moves, turns, null);
                BlendShapes[shape] = (mesh.GetBlendShapeName(shape), mesh.GetBlendShapeFrameWeight(shape, last));
                streams.Add(VertexStream.Of(Channel.MorphPosition, moves, shape));
                streams.Add(VertexStream.Of(Channel.MorphNormal, turns, shape));
            }
            var (indices, ends) = (new List<int>(), new int[mesh.subMeshCount]);
            for (var submesh = 0; submesh < ends.Length; submesh++)
            {
                if (mesh.GetTopology(submesh) != MeshTopology.Triangles) throw new ArgumentException($"its mesh \"{mesh.name}\" is not made of triangles; turn off Keep Quads in the model's import settings");
                indices.AddRange(mesh.GetTriangles(submesh));
                ends[submesh] = indices.Count;
            }
            Native = NativeMesh.Build(count, streams.ToArray(), indices.ToArray(), ends, true);
        }

        private void ReadUvs(Mesh mesh, List<VertexStream> streams)
        {
            var values = new List<Vector4>();
            for (var set = 0; set < UvSets; set++)
            {
                mesh.GetUVs(set, values);
                // Caps need the first set, whatever the mesh has.
                if (values.Count == 0 && set > 0) continue;
                UvWidths[set] = values.Exists(uv => uv.z != 0 || uv.w != 0) ? 4 : 2;
                var all = values.Count > 0 ? values.ToArray() : new Vector4[mesh.vertexCount];
                streams.Add(VertexStream.Within(UvWidths[set] == 2 ? Channel.Uv : Channel.Custom, all, Format.Float32, UvWidths[set], 0, 16, set));
            }
        }
    }
}
