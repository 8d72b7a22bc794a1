using System;
using System.Collections.Generic;
using Meshblade.Core;
using UnityEngine;
using UnityEngine.Events;

namespace Meshblade
{
    /// <summary>Lets this object's MeshRenderer or SkinnedMeshRenderer be cut. Pieces get one too, with the same settings.</summary>
    [DisallowMultipleComponent]
    public sealed class Sliceable : MonoBehaviour
    {
        [Tooltip("The material of cut faces. With none, it is the object's first.")] public Material capMaterial;
        [Min(0), Tooltip("Mass for each cubic unit, where there is no Rigidbody to share.")] public float density = 1000;
        [Min(0), Tooltip("A budget removes the pieces with the least volume times this.")] public float importance = 1;
        [Tooltip("Otherwise it is only deactivated when it is cut.")] public bool destroyOriginal = true;
        [Min(0), Tooltip("Seconds until a loose piece is removed. 0 is never.")] public float pieceLifetime;
        [Tooltip("Pieces share this very event, so its listeners should outlive the object.")]
        public UnityEvent<SliceResult> onSliced = new UnityEvent<SliceResult>();

        /// <summary>Instantiate copies this, and not the fields below, so a copy can tell that its meshes are another's.</summary>
        [SerializeField, HideInInspector] internal bool ownsMeshes;
        [NonSerialized] internal Mesh OwnMesh, OwnHull;
        [NonSerialized] private Driver scene;
        private Tracked tracked;

        /// <summary>It is a loose piece, which will be reused.</summary>
        public bool IsPiece => OwnHull != null;

        /// <summary>Cuts it now with a shape in the world, and returns its pieces: none for a miss.</summary>
        public GameObject[] Slice(in Shape shape)
        {
            var pieces = new List<GameObject>();
            if (Join()) scene.SliceNow(tracked, shape, pieces);
            return pieces.ToArray();
        }

        /// <summary>Removes it. A piece goes back to the pool.</summary>
        public void Despawn()
        {
            if (Join()) scene.Registry.Unload(tracked);
            Driver.Instance.Spawner.Remove(this);
        }

        internal void Inherit(Sliceable parent)
        {
            (capMaterial, density, importance, onSliced, enabled) = (parent.capMaterial, parent.density, parent.importance, parent.onSliced, true);
            pieceLifetime = parent.pieceLifetime;
            if (pieceLifetime > 0) Invoke(nameof(Despawn), pieceLifetime);
            gameObject.layer = parent.gameObject.layer;
            if (!CompareTag(parent.tag)) tag = parent.tag;
            name = parent.name;
        }

        private bool Join()
        {
            if (scene != null && tracked.Renderer != null) return true;
            if (!TryGetComponent(out Renderer renderer)) return false;
            scene = Driver.Instance;
            tracked = scene.Registry.Track(renderer);
            tracked.Sliceable = this;
            return true;
        }

        private void Awake()
        {
            if (!ownsMeshes || OwnMesh != null) return;
            if (TryGetComponent(out SkinnedMeshRenderer skinned)) skinned.sharedMesh = OwnMesh = Instantiate(skinned.sharedMesh);
            else if (TryGetComponent(out MeshFilter filter) && TryGetComponent(out MeshCollider hull))
                (filter.sharedMesh, hull.sharedMesh) = (OwnMesh, OwnHull) = (Instantiate(filter.sharedMesh), Instantiate(hull.sharedMesh));
        }

        private void OnEnable() => Join();

        private void Start()
        {
            if (!Join()) Debug.LogWarning($"\"{name}\" is Sliceable, but has no MeshRenderer or SkinnedMeshRenderer of its own", this);
        }

        private void OnDestroy()
        {
            if (OwnMesh != null) Destroy(OwnMesh);
            if (OwnHull != null) Destroy(OwnHull);
        }
    }

    public static class SliceExtensions
    {
        /// <summary>Cuts an object now with a plane in the world, and returns the pieces that replace it: none for a miss.</summary>
        public static GameObject[] Slice(this GameObject target, Plane plane, Material capMaterial = null)
        {
            if (!target.TryGetComponent(out Renderer _)) throw new ArgumentException($"\"{target.name}\" has no MeshRenderer or SkinnedMeshRenderer of its own", nameof(target));
            if (!target.TryGetComponent(out Sliceable sliceable)) sliceable = target.AddComponent<Sliceable>();
            if (capMaterial != null) sliceable.capMaterial = capMaterial;
            return sliceable.Slice(plane.ToShape());
        }
    }
}
