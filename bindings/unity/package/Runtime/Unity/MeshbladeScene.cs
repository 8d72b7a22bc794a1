using Meshblade.Core;
using UnityEngine;
using UnityEngine.Events;

namespace Meshblade
{
    /// <summary>The limits and options of all cuts. Add one to a scene to set them; with none, there are defaults.</summary>
    // It is enabled before other scripts wake, so that what they set through Instance reaches it.
    [DisallowMultipleComponent, DefaultExecutionOrder(-10000)]
    public sealed class MeshbladeScene : MonoBehaviour
    {
        [Header("Limits (0 is none)")]
        [Min(0), Tooltip("The smallest and unseen pieces are removed to keep to this.")] public int maxPieces = 300;
        [Min(0), Tooltip("The same, for the triangles of all pieces.")] public int maxTriangles;
        [Min(0), Tooltip("What has been cut this often is not cut again.")] public int maxTimesCut;
        [Min(0), Tooltip("What has more vertices is not cut.")] public int maxVertices;
        [Min(0), Tooltip("A smaller piece is dropped.")] public float minVolume = 1e-7f;
        [Tooltip("What no camera sees is not cut.")] public bool cutOnlyVisible;

        [Header("Cuts")]
        [Tooltip("Parts that come loose are separate pieces. Swipes and blades always do this.")] public bool islands = true;
        [Min(0), Tooltip("Repeats of the cap's texture in each unit. 0 fits it to each cut face.")] public float capUvScale;
        [Min(0), Tooltip("Unless it is 0, the cap's texture is a ramp from the surface to this depth, as for rind and flesh.")] public float capDepth;
        [Min(0), Tooltip("Slivers thinner than this are merged.")] public float weld;
        [Tooltip("The speed at which pieces part.")] public float pushSpeed = 0.5f;
        public UnityEvent<SliceResult> onSliced = new UnityEvent<SliceResult>();

        private static MeshbladeScene chosen;

        /// <summary>The one that was enabled last, or the defaults.</summary>
        public static MeshbladeScene Instance => chosen != null ? chosen : Driver.Instance.TryGetComponent(out MeshbladeScene defaults) ? defaults : Driver.Instance.gameObject.AddComponent<MeshbladeScene>();

        /// <summary>Whether a cut is waiting or under way.</summary>
        public bool IsCutting => Driver.Instance.IsCutting;

        /// <summary>Cuts every Sliceable that a shape in the world reaches, off the main thread and in the order asked.</summary>
        public void SliceLater(in Shape shape, int layers = -1) => Driver.Instance.Enqueue(new Order { Shape = shape, Layers = layers });

        /// <summary>The same, and takes away what is inside a placed <see cref="Tool"/>. What had no moving body stays where it is.</summary>
        public void CarveLater(in Shape tool, int layers = -1) => Driver.Instance.Enqueue(new Order { Shape = tool, Layers = layers, IsCarve = true });

        /// <summary>Harms the bonds of shards that stand, by an amount at a point and less to nothing at the radius. A bond
        /// breaks at 1. It returns a body for each group that has come loose: a shard's own, or that of the shards' new parent.</summary>
        public Rigidbody[] Damage(Vector3 point, float radius, float amount = 1) => Driver.Instance.Spawner.Holds.Damage(point, radius, amount);

        /// <summary>All that cuts have made of the level: pieces, wounds and structures.</summary>
        public byte[] Save() => Saving.Save(Driver.Instance.Registry, Driver.Instance.Spawner);

        /// <summary>Does to a level that was just loaded what had been done to it when it was saved.</summary>
        public void Restore(byte[] bytes) => Saving.Restore(Driver.Instance.Registry, Driver.Instance.Spawner, bytes);

        /// <summary>Reads a mesh again, after a script has edited it.</summary>
        public void Refresh(Mesh mesh) => Driver.Instance.Registry.Forget(mesh);

        /// <summary>Frees what is kept to make later cuts quick, as between levels. It happens at the end of a frame, once no cut is under way.</summary>
        public void ReleaseMemory() => Driver.Instance.ReleaseMemory();

        /// <summary>Shards that are to stand are outside the budget.</summary>
        internal void SetLimits(NativeScene scene, in Order order)
        {
            var limits = new Limits { MaxTimesCut = maxTimesCut, MaxVertices = maxVertices, MinVolume = minVolume };
            if (order.IsAnchor == null) (limits.MaxPieces, limits.MaxTriangles) = (maxPieces, maxTriangles);
            scene.SetLimits(limits);
        }

        internal CutOptions OptionsFor(in Order order)
        {
            var options = new CutOptions { Islands = islands, Weld = weld, CapUvScale = capUvScale, CapDepth = capDepth, Layers = (uint)order.Layers, Only = order.Only };
            if (capUvScale == 0 && capDepth == 0) options.CapUvRect = new System.Numerics.Vector4(0, 0, 1, 1);
            if (order.IsCarve) options.Keep = Side.Front;
            return options;
        }

        /// <summary>The defaults are enabled too, and again after a reload of scripts.</summary>
        private void OnEnable() => chosen = TryGetComponent(out Driver _) ? chosen : this;

        private void OnDisable() => chosen = chosen == this ? null : chosen;
    }
}
