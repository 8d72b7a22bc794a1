using Meshblade.Core;
using UnityEngine;
using UnityEngine.Events;

namespace Meshblade
{
    /// <summary>The limits and options of all cuts. Add one to a scene to set them; with none, there are defaults.</summary>
    [DisallowMultipleComponent]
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
        [Min(0), Tooltip("Slivers thinner than this are merged.")] public float weld;
        [Tooltip("The speed at which pieces part.")] public float pushSpeed = 0.5f;
        public UnityEvent<SliceResult> onSliced = new UnityEvent<SliceResult>();

        private static MeshbladeScene chosen, defaults;

        /// <summary>The one that was enabled last, or the defaults.</summary>
        public static MeshbladeScene Instance => chosen != null ? chosen : defaults != null ? defaults : defaults = Driver.Instance.gameObject.AddComponent<MeshbladeScene>();

        /// <summary>Whether a cut is waiting or under way.</summary>
        public bool IsCutting => Driver.Instance.IsCutting;

        /// <summary>Cuts every Sliceable that a shape in the world reaches, off the main thread and in the order asked.</summary>
        public void SliceLater(in Shape shape, int layers = -1) => Driver.Instance.SliceLater(shape, layers);

        /// <summary>Reads a mesh again, after a script has edited it.</summary>
        public void Refresh(Mesh mesh) => Driver.Instance.Registry.Forget(mesh);

        /// <summary>Frees what is kept to make later cuts quick, as between levels. It happens at the end of a frame, once no cut is under way.</summary>
        public void ReleaseMemory() => Driver.Instance.ReleaseMemory();

        internal CutOptions Apply(NativeScene scene, int layers, ulong only)
        {
            scene.SetLimits(new Limits { MaxPieces = maxPieces, MaxTriangles = maxTriangles, MaxTimesCut = maxTimesCut, MaxVertices = maxVertices, MinVolume = minVolume });
            var fitted = capUvScale == 0 ? new System.Numerics.Vector4(0, 0, 1, 1) : (System.Numerics.Vector4?)null;
            return new CutOptions { Islands = islands, Weld = weld, CapUvScale = capUvScale, CapUvRect = fitted, Layers = (uint)layers, Only = only };
        }

        private void OnEnable() => chosen = this;

        private void OnDisable() => chosen = chosen == this ? null : chosen;
    }
}
