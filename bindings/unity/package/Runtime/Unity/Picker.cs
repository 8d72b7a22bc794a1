// Unity 6.6 deprecates the sort mode, which 2022 requires.
#pragma warning disable CS0618
using Meshblade.Core;
using UnityEngine;
using UnityEngine.Events;

namespace Meshblade
{
    /// <summary>Where a ray met a renderer, in the world.</summary>
    public readonly struct PickHit
    {
        public readonly Renderer renderer;
        public readonly Vector3 point, normal;
        public readonly Vector2 textureCoord;
        public readonly float distance;
        /// <summary>In the uncut mesh. -1 on a cut face.</summary>
        public readonly int triangleIndex;

        internal PickHit(Renderer renderer, in Hit hit)
        {
            (this.renderer, point, normal) = (renderer, hit.Point.ToUnity(), hit.Normal.ToUnity());
            (textureCoord, distance, triangleIndex) = (new Vector2(hit.Uv.X, hit.Uv.Y), (float)hit.Distance, hit.Triangle);
        }
    }

    /// <summary>On a camera: finds the mesh under the mouse or finger as it was last drawn, with no colliders.</summary>
    [RequireComponent(typeof(Camera))]
    public sealed class Picker : MonoBehaviour
    {
        public LayerMask layers = -1;
        [Min(0), Tooltip("In pixels, for fingers.")] public float radius;
        public bool hitBackFaces;
        [Min(0), Tooltip("Seconds between searches for new renderers. With 0 it searches once.")] public float searchEvery = 1;
        public UnityEvent<PickHit> onClick = new UnityEvent<PickHit>();

        private readonly PointerState pointer = new PointerState();
        private float nextSearch;
        private Vector2? pressedAt;
        private bool isStroke;

        /// <summary>What the pointer is over.</summary>
        public PickHit? Hovered { get; private set; }

        /// <summary>Makes a new renderer pickable at once.</summary>
        public static void Add(Renderer renderer) => Driver.Instance.Registry.Follow(Driver.Instance.Registry.Track(renderer), MeshbladeScene.Instance.cutOnlyVisible ? new Sight() : null);

        /// <summary>The nearest front face along a ray, of the renderers that are Sliceable, added, or found by a Picker.</summary>
        public static bool Raycast(Ray ray, out PickHit hit, float maxDistance = float.PositiveInfinity, int layers = -1) =>
            Find(new Query(ray.origin.ToCore(), ray.direction.ToCore(), maxDistance) { Faces = Side.Front }, maxDistance > 0 ? layers : 0, out hit);

        /// <summary>For nearest points, insides, sweeps, overlaps and selections, among the same renderers.</summary>
        public static Search Search(int layers = -1) => Driver.Instance.Registry.Scene.Search(layers != 0 ? (uint)layers : throw new System.ArgumentException("a search needs at least one layer", nameof(layers)));

        /// <summary>A search's hit, with its renderer.</summary>
        public static PickHit Resolve(in Hit hit) => new PickHit(Driver.Instance.Registry.ByObject[hit.Object].RendererOf(hit.Part), hit);

        /// <summary>The triangles that a decal box reaches of the object that was hit, as it is posed, in the space of the
        /// hit's renderer; or null if there are none. The mesh is yours to destroy.</summary>
        public static Mesh Decal(in PickHit hit, in DecalBox decalBox)
        {
            var registry = Driver.Instance.Registry;
            var struck = registry.Track(hit.renderer);
            var tracked = struck.PartOf ?? struck;
            using var decal = tracked.Object != 0 ? Search().Decal(tracked.Object, decalBox) : null;
            if (decal == null) return null;
            using var baked = decal.Ref.Baked();
            var (sizes, toRenderer) = (baked.Ref.Sizes(), hit.renderer.transform.worldToLocalMatrix * tracked.MeshToWorld);
            var (points, uvs, indices) = (new Vector3[sizes.Vertices], new Vector2[sizes.Vertices], new int[sizes.Indices]);
            baked.Ref.Export(new[] { VertexStream.Of(Channel.Position, points), VertexStream.Of(Channel.Uv, uvs) }, indices);
            var mesh = new Mesh { name = "Decal", indexFormat = UnityEngine.Rendering.IndexFormat.UInt32, vertices = System.Array.ConvertAll(points, toRenderer.MultiplyPoint3x4) };
            mesh.SetUVs(0, System.Array.ConvertAll(uvs, uv => new Vector2(uv.x, 1 - uv.y)), 0, uvs.Length);
            mesh.SetTriangles(indices, 0, indices.Length, 0);
            mesh.RecalculateNormals();
            return mesh;
        }

        /// <summary>What is at a position on the screen.</summary>
        public bool Pick(Vector2 screen, out PickHit hit)
        {
            var view = GetComponent<Camera>();
            hit = default;
            if (!view.pixelRect.Contains(screen)) return false;
            var query = view.ToView().Ray(view.ToPixel(screen), radius);
            query.Faces = hitBackFaces ? Side.Both : Side.Front;
            return Find(query, layers & view.cullingMask, out hit);
        }

        private static bool Find(Query query, int layers, out PickHit hit)
        {
            var registry = Driver.Instance.Registry;
            (query.Layers, hit) = ((uint)layers, default);
            while (layers != 0 && registry.Scene.Pick(query, out var found))
            {
                var tracked = registry.ByObject[found.Object];
                if (tracked.RendererOf(found.Part) == null)
                {
                    registry.Reload(tracked);
                    continue;
                }
                hit = Resolve(found);
                return true;
            }
            return false;
        }

        private static System.Numerics.Vector2 ToCore(Vector2 screen) => new System.Numerics.Vector2(screen.x, screen.y);

        private void Update()
        {
            if (Time.unscaledTime >= nextSearch)
            {
                nextSearch = searchEvery > 0 ? Time.unscaledTime + searchEvery : float.PositiveInfinity;
                foreach (var renderer in FindObjectsByType<Renderer>(FindObjectsSortMode.None))
                    if (Sight.DrawsAMesh(renderer) && (layers >> renderer.gameObject.layer & 1) != 0) Add(renderer);
            }
            var (position, isDown) = pointer.Read();
            isStroke = pressedAt is Vector2 pressed && (isStroke || Tracker.IsStroke(ToCore(pressed), ToCore(position)));
            var isClick = !isDown && pressedAt.HasValue && !isStroke;
            pressedAt = isDown ? pressedAt ?? position : (Vector2?)null;
            Hovered = Pick(position, out var hit) ? hit : (PickHit?)null;
            if (isClick && Hovered.HasValue) onClick.Invoke(hit);
        }
    }
}
