using System;
using System.Collections.Generic;
using Meshblade.Core;
using UnityEngine;
using UnityEngine.Events;

namespace Meshblade
{
    /// <summary>Lets this object be cut: its renderer, or on the root of a model all that is drawn below it. Pieces get
    /// one too, with the same settings.</summary>
    [DisallowMultipleComponent]
    public sealed class Sliceable : MonoBehaviour
    {
        [Tooltip("Cuts the renderers below as well, as one model. With no renderer here, it always does.")] public bool whole;
        [Tooltip("The material of cut faces. With none, it is the object's first, or in a whole model each part's own.")] public Material capMaterial;
        [Tooltip("Other materials for the cut faces of some surfaces, as for a bone in flesh. They are read in its first frame.")] public Inside[] insides = Array.Empty<Inside>();
        [Range(1, 32), Tooltip("The most convex colliders of a piece. With more than one, a cup stays hollow.")] public int colliders = 1;
        [Min(0), Tooltip("Mass for each cubic unit, where there is no Rigidbody to share.")] public float density = 1000;
        [Min(0), Tooltip("A budget removes the pieces with the least volume times this.")] public float importance = 1;
        [Tooltip("Otherwise it is only deactivated when it is cut.")] public bool destroyOriginal = true;
        [Min(0), Tooltip("Seconds until a loose piece is removed. 0 is never.")] public float pieceLifetime;
        [Tooltip("Pieces share this very event, so its listeners should outlive the object.")]
        public UnityEvent<SliceResult> onSliced = new UnityEvent<SliceResult>();

        /// <summary>What draws a whole model that has lost a limb.</summary>
        [SerializeField, HideInInspector] internal SkinnedMeshRenderer body;
        /// <summary>Instantiate copies this, and not the fields below, so a copy can tell that its meshes are another's.
        /// A reload of scripts keeps them all.</summary>
        [SerializeField, HideInInspector] internal bool ownsMeshes;
        internal Mesh OwnMesh, OwnHull;
        internal List<Mesh> FurtherHulls = new List<Mesh>();
        internal List<Material> OwnMaterials = new List<Material>();
        /// <summary>What names it in a save.</summary>
        internal string Key;
        [NonSerialized] private Driver scene;
        private Tracked tracked;

        /// <summary>It was made by a cut, and will be reused.</summary>
        public bool IsPiece => OwnHull != null;

        /// <summary>Cuts it now with a shape in the world, and returns its pieces: none for a miss.</summary>
        public GameObject[] Slice(in Shape shape)
        {
            var pieces = new List<GameObject>();
            var target = Join();
            scene.SliceNow(target, shape, pieces);
            return pieces.ToArray();
        }

        /// <summary>Breaks it by cells or a <see cref="Pattern"/>, off the main thread, unless something cuts it first.
        /// With <paramref name="isAnchor"/>, which is asked of each shard's bounds, the shards stand with no bodies until
        /// <see cref="MeshbladeScene.Damage"/> parts them from every anchor.</summary>
        public void ShatterLater(in Shape cells, Predicate<Bounds> isAnchor = null)
        {
            var target = Join();
            scene.Registry.FollowNow(target);
            if (target.Object != 0) scene.Enqueue(new Order { Shape = cells, Layers = -1, Only = target.Object, IsAnchor = isAnchor });
        }

        /// <summary>Removes it. A piece goes back to the pool.</summary>
        public void Despawn()
        {
            var target = Join();
            scene.Spawner.Retire(target);
        }

        internal void StartLifetime()
        {
            if (pieceLifetime > 0) Invoke(nameof(Despawn), pieceLifetime);
        }

        internal void Inherit(Sliceable parent)
        {
            (capMaterial, insides, colliders, density, importance) = (parent.capMaterial, parent.insides, parent.colliders, parent.density, parent.importance);
            (onSliced, enabled, pieceLifetime) = (parent.onSliced, true, parent.pieceLifetime);
            gameObject.layer = parent.gameObject.layer;
            if (!CompareTag(parent.tag)) tag = parent.tag;
            name = parent.name;
        }

        /// <summary>Finds what it stands for now, which a script may have changed.</summary>
        internal Tracked Join()
        {
            scene = Driver.Instance;
            Key ??= Origin.KeyOf(transform);
            var renderer = body != null ? body : !whole && TryGetComponent(out Renderer attached) && Sight.DrawsAMesh(attached) ? attached : null;
            var found = renderer != null ? scene.Registry.Track(renderer) : scene.Registry.TrackWhole(this);
            if (tracked != null && tracked != found)
            {
                if (tracked.Whole != null) scene.Registry.Dissolve(tracked);
                else tracked.Sliceable = null;
            }
            // What was only picked was read with no insides.
            if (found.Sliceable != this && found.Origin == null) scene.Registry.Reload(found);
            (found.Sliceable, found.PartOf) = (this, null);
            return tracked = found;
        }

        private void Awake()
        {
            if (!ownsMeshes || OwnMesh != null) return;
            if ((body != null ? body : GetComponent<SkinnedMeshRenderer>()) is var skinned && skinned != null) skinned.sharedMesh = OwnMesh = Instantiate(skinned.sharedMesh);
            else if (TryGetComponent(out MeshFilter filter) && GetComponents<MeshCollider>() is { Length: > 0 } hulls)
            {
                (filter.sharedMesh, hulls[0].sharedMesh) = (OwnMesh, OwnHull) = (Instantiate(filter.sharedMesh), Instantiate(hulls[0].sharedMesh));
                for (var k = 1; k < hulls.Length; k++) FurtherHulls.Add(hulls[k].sharedMesh = Instantiate(hulls[k].sharedMesh));
            }
        }

        /// <summary>An original that was cut and only deactivated comes back whole, as from a pool of the game's own.</summary>
        private void OnEnable()
        {
            if (Join().Object == 0 && !IsPiece) scene.Registry.Reload(tracked);
        }

        private void Start()
        {
            if (Join().Whole != null && !Array.Exists(GetComponentsInChildren<Renderer>(true), Sight.DrawsAMesh))
                Debug.LogWarning($"\"{name}\" is Sliceable, but has no MeshRenderer or SkinnedMeshRenderer on it or below it", this);
        }

        /// <summary>This may be all that is destroyed, and then the object still draws its meshes.</summary>
        private void OnDestroy()
        {
            void Leave(UnityEngine.Object asset)
            {
                if (scene != null && asset != null) scene.Registry.Adopt(gameObject, asset);
                else Lifetime.End(asset);
            }
            Leave(OwnMesh);
            Leave(OwnHull);
            FurtherHulls.ForEach(Leave);
            OwnMaterials.ForEach(Leave);
        }
    }

    public static class SliceExtensions
    {
        /// <summary>Cuts an object or a whole model now with a plane in the world, and returns the pieces that replace it: none for a miss.</summary>
        public static GameObject[] Slice(this GameObject target, Plane plane, Material capMaterial = null)
        {
            if (!Array.Exists(target.GetComponentsInChildren<Renderer>(true), Sight.DrawsAMesh))
                throw new ArgumentException($"\"{target.name}\" has no MeshRenderer or SkinnedMeshRenderer on it or below it", nameof(target));
            if (!target.TryGetComponent(out Sliceable sliceable)) sliceable = target.AddComponent<Sliceable>();
            if (capMaterial != null) sliceable.capMaterial = capMaterial;
            return sliceable.Slice(plane.ToShape());
        }
    }
}
