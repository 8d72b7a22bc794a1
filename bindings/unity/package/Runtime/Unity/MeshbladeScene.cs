using System.Collections.Generic;
using Meshblade.Core;
using UnityEngine;
using UnityEngine.Events;

namespace Meshblade
{
    /// <summary>The limits and options of all cuts. One is made when it is needed; add one to a scene to set them.</summary>
    [DefaultExecutionOrder(10000), DisallowMultipleComponent]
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

        private static MeshbladeScene instance;
        private readonly Queue<(Shape Shape, Tracker Tracker, int Layers)> waiting = new Queue<(Shape, Tracker, int)>();
        private Registry registry;
        private Spawner spawner;
        private CutJob later, now;

        public static MeshbladeScene Instance
        {
            get
            {
                if (instance == null) instance = FindAnyObjectByType<MeshbladeScene>();
                if (instance == null) instance = new GameObject("meshblade").AddComponent<MeshbladeScene>();
                return instance;
            }
        }

        internal Registry Registry => registry ??= new Registry();

        internal Spawner Spawner => spawner ??= new Spawner(Registry);

        /// <summary>Whether a cut is waiting or under way.</summary>
        public bool IsCutting => waiting.Count > 0 || later?.IsBusy == true;

        /// <summary>Cuts every Sliceable that a shape in the world reaches, off the main thread and in the order asked.</summary>
        public void SliceLater(in Shape shape, int layers = -1) => waiting.Enqueue((shape, null, layers));

        /// <summary>Reads a mesh again, after a script has edited it.</summary>
        public void Refresh(Mesh mesh) => Registry.Forget(mesh);

        internal void SliceLater(Tracker tracker, int layers)
        {
            foreach (var other in waiting)
                if (other.Tracker == tracker) return;
            if (tracker.Strikes > 0) waiting.Enqueue((default, tracker, layers));
        }

        internal void SliceNow(Tracked target, in Shape shape, List<GameObject> pieces)
        {
            Registry.Follow(target, false);
            if (target.Object == 0) return;
            now ??= new CutJob();
            Registry.Scene.Plan(shape, Prepare(-1, target.Object), now.Cutter);
            now.Start(Registry, false);
            if (now.TryFinish()) Spawner.Commit(now, this, pieces);
        }

        private CutOptions Prepare(int layers, ulong only)
        {
            Registry.Scene.SetLimits(new Limits { MaxPieces = maxPieces, MaxTriangles = maxTriangles, MaxTimesCut = maxTimesCut, MaxVertices = maxVertices, MinVolume = minVolume });
            var fitted = capUvScale == 0 ? new System.Numerics.Vector4(0, 0, 1, 1) : (System.Numerics.Vector4?)null;
            return new CutOptions { Islands = islands, Weld = weld, CapUvScale = capUvScale, CapUvRect = fitted, Layers = (uint)layers, Only = only };
        }

        private void LateUpdate()
        {
            Registry.FollowAll(cutOnlyVisible);
            later ??= new CutJob();
            if (later.TryFinish()) Spawner.Commit(later, this);
            if (later.IsBusy || waiting.Count == 0) return;
            var (shape, tracker, layers) = waiting.Dequeue();
            if (layers == 0 || tracker?.IsClosed == true) return;
            if (tracker != null) Registry.Scene.Plan(tracker, Prepare(layers, 0), later.Cutter);
            else Registry.Scene.Plan(shape, Prepare(layers, 0), later.Cutter);
            later.Start(Registry, true);
        }

        private void OnDestroy()
        {
            registry?.Dispose();
            later?.Cutter.Dispose();
            now?.Cutter.Dispose();
        }
    }
}
