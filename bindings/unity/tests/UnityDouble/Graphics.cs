using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine.Rendering;
using N = System.Numerics;

namespace UnityEngine.Rendering
{
    public enum IndexFormat { UInt16, UInt32 }

    public enum ShadowCastingMode { Off, On, TwoSided, ShadowsOnly }

    public enum LightProbeUsage { Off, BlendProbes }

    public enum ReflectionProbeUsage { Off, BlendProbes }
}

namespace UnityEngine
{
    public enum MeshTopology { Triangles = 0, Quads = 2 }

    public struct BoneWeight
    {
        public float weight0 { get; set; }
        public float weight1 { get; set; }
        public float weight2 { get; set; }
        public float weight3 { get; set; }
        public int boneIndex0 { get; set; }
        public int boneIndex1 { get; set; }
        public int boneIndex2 { get; set; }
        public int boneIndex3 { get; set; }
    }

    /// <summary>It throws where Unity would log an error.</summary>
    public sealed class Mesh : Object
    {
        private readonly Dictionary<int, Vector4[]> uvSets = new Dictionary<int, Vector4[]>();
        private readonly Dictionary<int, int[]> submeshes = new Dictionary<int, int[]>();
        private readonly List<(string Name, float Weight, Vector3[] Moves)> shapes = new List<(string, float, Vector3[])>();
        private BoneWeight[] skin;

        public Mesh() => Clear(false);
        internal Mesh Copy()
        {
            var copy = new Mesh { vertices = vertices, normals = normals, subMeshCount = subMeshCount };
            foreach (var submesh in submeshes) copy.submeshes.Add(submesh.Key, submesh.Value);
            return copy;
        }

        public bool isReadable { get; internal set; } = true;
        public IndexFormat indexFormat { get; set; }
        public int subMeshCount { get; set; }
        public int vertexCount => vertices.Length;
        public int blendShapeCount => shapes.Count;
        public Vector3[] vertices { get; set; }
        public Vector3[] normals { get; set; }
        public Vector4[] tangents { get; set; }
        public Color[] colors { get; set; }
        public Matrix4x4[] bindposes { get; set; }
        public BoneWeight[] boneWeights { get => skin; set => skin = value.Length == 0 ? value : Each(value, 0, value.Length); }

        private T[] Each<T>(T[] values, int start, int length) =>
            Live(length) == vertexCount ? values.AsSpan(start, length).ToArray() : throw new ArgumentException("it is not as long as the vertices");

        public void Clear(bool keepVertexLayout)
        {
            (vertices, normals, tangents, colors, skin, subMeshCount) = (new Vector3[0], new Vector3[0], new Vector4[0], new Color[0], new BoneWeight[0], Live(1));
            uvSets.Clear();
            submeshes.Clear();
        }

        public void SetVertices(Vector3[] inVertices, int start, int length) => vertices = inVertices.AsSpan(start, length).ToArray();
        public void SetNormals(Vector3[] inNormals, int start, int length) => normals = Each(inNormals, start, length);
        public void SetTangents(Vector4[] inTangents, int start, int length) => tangents = Each(inTangents, start, length);
        public void SetColors(Color[] inColors, int start, int length) => colors = Each(inColors, start, length);
        public void SetUVs(int channel, Vector2[] uvs, int start, int length) => SetUVs(channel, Array.ConvertAll(uvs, uv => new Vector4(uv.x, uv.y, 0, 0)), start, length);
        public void SetUVs(int channel, Vector4[] uvs, int start, int length) => uvSets[channel] = Each(uvs, start, length);
        public int[] GetTriangles(int submesh) => submeshes[submesh];
        public MeshTopology GetTopology(int submesh) => MeshTopology.Triangles;
        public void RecalculateNormals() => normals = new Vector3[vertexCount];
        public void RecalculateBounds() => Live(0);
        public int GetBlendShapeFrameCount(int shapeIndex) => 1;
        public string GetBlendShapeName(int shapeIndex) => shapes[shapeIndex].Name;
        public float GetBlendShapeFrameWeight(int shapeIndex, int frameIndex) => shapes[shapeIndex].Weight;

        public void GetBlendShapeFrameVertices(int shapeIndex, int frameIndex, Vector3[] deltaVertices, Vector3[] deltaNormals, Vector3[] deltaTangents) =>
            shapes[shapeIndex].Moves.CopyTo(deltaVertices, 0);

        public void AddBlendShapeFrame(string shapeName, float frameWeight, Vector3[] deltaVertices, Vector3[] deltaNormals, Vector3[] deltaTangents) =>
            shapes.Add((shapes.Exists(shape => shape.Name == shapeName) ? throw new ArgumentException("a blend shape has that name") : shapeName, frameWeight, Each(deltaVertices, 0, deltaVertices.Length)));

        public void GetUVs(int channel, List<Vector4> uvs)
        {
            uvs.Clear();
            if (uvSets.TryGetValue(channel, out var stored)) uvs.AddRange(stored);
        }

        public void SetTriangles(int[] triangles, int trianglesStart, int trianglesLength, int submesh, bool calculateBounds = true, int baseVertex = 0)
        {
            var (indices, most) = (triangles.AsSpan(trianglesStart, trianglesLength).ToArray(), indexFormat == IndexFormat.UInt16 ? ushort.MaxValue : int.MaxValue);
            if (submesh >= subMeshCount || indices.Any(index => index >= vertexCount || index > most)) throw new ArgumentException("an index or the submesh is out of range");
            submeshes[submesh] = indices;
        }

        /// <summary>A unit cube with faces of n by n squares, wound clockwise from outside in a left-handed world.</summary>
        internal static Mesh Box(int n)
        {
            var (points, normals, indices) = (new List<Vector3>(), new List<Vector3>(), new List<int>());
            var axes = new[] { N.Vector3.UnitX, N.Vector3.UnitY, N.Vector3.UnitZ };
            for (var face = 0; face < 6; face++)
            {
                var (u, v) = face < 3 ? (axes[(face + 1) % 3], axes[(face + 2) % 3]) : (axes[(face + 2) % 3], axes[(face + 1) % 3]);
                for (var at = 0; at < (n + 1) * (n + 1); at++)
                {
                    var (i, j, k) = (at % (n + 1), at / (n + 1), points.Count);
                    points.Add(Vector3.Of(u * ((float)i / n - 0.5f) + v * ((float)j / n - 0.5f) + N.Vector3.Cross(u, v) / 2));
                    normals.Add(Vector3.Of(N.Vector3.Cross(u, v)));
                    if (i < n && j < n) indices.AddRange(new[] { k, k + 1, k + n + 2, k, k + n + 2, k + n + 1 });
                }
            }
            var mesh = new Mesh { name = "Box", vertices = points.ToArray(), normals = normals.ToArray(), indexFormat = IndexFormat.UInt32 };
            mesh.SetTriangles(indices.ToArray(), 0, indices.Count, 0);
            return mesh;
        }
    }

    public class Material : Object
    {
        public Material(Material source) => color = source?.Live(source).color ?? default;
        public Color color { get; set; }
    }

    public sealed class MaterialPropertyBlock
    {
        internal Color? Tint;
        public bool isEmpty => Tint == null;
    }

    public struct LOD
    {
        public Renderer[] renderers;
    }

    /// <summary>As in Unity, the renderers of all its levels stay enabled.</summary>
    public class LODGroup : Component
    {
        internal LOD[] Levels = Array.Empty<LOD>();
        internal int Forced = -1;
        public LOD[] GetLODs() => Levels;
        public void ForceLOD(int index) => Forced = index;
    }

    public enum AnimatorCullingMode { AlwaysAnimate, CullUpdateTransforms }

    public class Animator : Behaviour
    {
        public AnimatorCullingMode cullingMode { get; set; } = AnimatorCullingMode.CullUpdateTransforms;
    }

    public sealed class Animation : Behaviour { }

    /// <summary>It is here so that a type of the package with its name would be ambiguous, as in Unity.</summary>
    public sealed class Projector : Behaviour { }

    public sealed class GeometryUtility
    {
        /// <summary>The four sides alone.</summary>
        public static Plane[] CalculateFrustumPlanes(Camera camera) =>
            Array.ConvertAll(new[] { new Vector3(1.299f, 0, 1), new Vector3(-1.299f, 0, 1), new Vector3(0, 1.732f, 1), new Vector3(0, -1.732f, 1) },
                normal => new Plane(camera.transform.localToWorldMatrix.MultiplyVector(normal), camera.transform.position));

        public static bool TestPlanesAABB(Plane[] planes, Bounds bounds) =>
            planes.All(plane => N.Vector3.Dot(plane.normal.Numeric, bounds.center.Numeric) + N.Vector3.Dot(N.Vector3.Abs(plane.normal.Numeric), bounds.size.Numeric / 2) + plane.distance >= 0);
    }

    public sealed class MeshFilter : Component
    {
        public Mesh sharedMesh { get; set; }
    }

    public class Renderer : Component
    {
        internal Material[] Materials = { };
        public bool enabled { get; set; } = true;
        public bool isVisible { get; internal set; } = true;
        public bool isPartOfStaticBatch { get; internal set; }
        public ShadowCastingMode shadowCastingMode { get; set; }
        public Material sharedMaterial { get => Materials[0]; set => Materials[0] = value; }
        public Material[] sharedMaterials { get => Materials.ToArray(); set => Materials = Live(value).ToArray(); }
        public bool forceRenderingOff { get; set; }
        public bool receiveShadows { get; set; } = true;
        public uint renderingLayerMask { get; set; } = 1;
        public int rendererPriority { get; set; }
        public int sortingLayerID { get; set; }
        public int sortingOrder { get; set; }
        public LightProbeUsage lightProbeUsage { get; set; }
        public ReflectionProbeUsage reflectionProbeUsage { get; set; }
        public Transform probeAnchor { get; set; }
        internal Color? Tint;
        public void GetPropertyBlock(MaterialPropertyBlock properties) => properties.Tint = Tint;
        public void SetPropertyBlock(MaterialPropertyBlock properties) => Tint = properties?.Tint;

        /// <summary>As before 2022.3.5, it takes the list's whole backing array.</summary>
        public void SetSharedMaterials(List<Material> materials) => Materials = Live(materials).Concat(new Material[materials.Capacity - materials.Count]).ToArray();

        /// <summary>Its vertices in the world, as they are drawn.</summary>
        internal virtual Vector3[] Points => Array.ConvertAll(GetComponent<MeshFilter>().sharedMesh.vertices, transform.localToWorldMatrix.MultiplyPoint3x4);

        public void GetSharedMaterials(List<Material> m)
        {
            m.Clear();
            m.AddRange(Live(Materials));
        }

        public Bounds bounds
        {
            get
            {
                var points = Points.Select(point => point.Numeric);
                return new Bounds { Low = points.Aggregate(N.Vector3.Min), High = points.Aggregate(N.Vector3.Max) };
            }
        }
    }

    public class MeshRenderer : Renderer { }

    public class SkinnedMeshRenderer : Renderer
    {
        internal float BlendWeight;
        public Mesh sharedMesh { get; set; }
        public Transform[] bones { get; set; } = { };
        public Transform rootBone { get; set; }
        public bool updateWhenOffscreen { get; set; }
        public float GetBlendShapeWeight(int index) => BlendWeight;
        public void SetBlendShapeWeight(int index, float value) => BlendWeight = value;

        /// <summary>Blend shapes are left out.</summary>
        internal override Vector3[] Points => sharedMesh.vertices.Select((vertex, k) =>
        {
            if (sharedMesh.boneWeights.Length == 0) return (rootBone != null ? rootBone : transform).TransformPoint(vertex);
            Vector3 By(int bone, float weight) => weight == 0 ? default : (bones[bone].localToWorldMatrix * sharedMesh.bindposes[bone]).MultiplyPoint3x4(vertex) * weight;
            var skin = sharedMesh.boneWeights[k];
            return By(skin.boneIndex0, skin.weight0) + By(skin.boneIndex1, skin.weight1) + By(skin.boneIndex2, skin.weight2) + By(skin.boneIndex3, skin.weight3);
        }).ToArray();
    }

    /// <summary>It looks along its +z, and its matrices follow OpenGL, as Unity's do.</summary>
    public sealed class Camera : Behaviour
    {
        public static Camera[] allCameras => FindObjectsByType<Camera>(FindObjectsSortMode.None);
        public static Camera main => allCameras.FirstOrDefault();
        public int cullingMask { get; set; } = -1;
        public Rect pixelRect { get; set; } = new Rect { width = 800, height = 600 };
        public Matrix4x4 worldToCameraMatrix => Matrix4x4.Of(N.Matrix4x4.CreateScale(1, 1, -1)) * transform.worldToLocalMatrix;
        public Matrix4x4 projectionMatrix => new Matrix4x4 { m00 = 1.299f, m11 = 1.732f, m22 = -1.0006f, m23 = -0.6002f, m32 = -1 };
    }
}
