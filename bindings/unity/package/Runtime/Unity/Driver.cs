using System.Collections.Generic;
using Meshblade.Core;
using UnityEngine;

namespace Meshblade
{
    /// <summary>Follows renderers and runs cuts, at the end of each frame. It outlives every scene.</summary>
    [DefaultExecutionOrder(10000)]
    internal sealed class Driver : MonoBehaviour
    {
        private static Driver instance;
        private readonly Queue<(Shape Shape, Tracker Tracker, int Layers)> waiting = new Queue<(Shape, Tracker, int)>();
        private Registry registry;
        private Spawner spawner;
        private CutJob later, now;
        private bool releasesMemory;

        public static Driver Instance
        {
            get
            {
                if (instance != null) return instance;
                instance = new GameObject("meshblade").AddComponent<Driver>();
                DontDestroyOnLoad(instance.gameObject);
                return instance;
            }
        }

        public Registry Registry => registry ??= new Registry();

        public Spawner Spawner => spawner ??= new Spawner(Registry);

        public bool IsCutting => waiting.Count > 0 || later?.IsBusy == true;

        public void SliceLater(in Shape shape, int layers) => waiting.Enqueue((shape, null, layers));

        public void SliceLater(Tracker tracker, int layers)
        {
            foreach (var other in waiting)
                if (other.Tracker == tracker) return;
            if (tracker.Strikes > 0) waiting.Enqueue((default, tracker, layers));
        }

        public void ReleaseMemory() => releasesMemory = true;

        public void SliceNow(Tracked target, in Shape shape, List<GameObject> pieces)
        {
            Registry.Follow(target, false);
            if (target.Object == 0) return;
            now ??= new CutJob();
            Registry.Scene.Plan(shape, MeshbladeScene.Instance.Apply(Registry.Scene, -1, target.Object), now.Cutter);
            now.Start(Registry, false);
            if (now.TryFinish()) Spawner.Commit(now, MeshbladeScene.Instance, pieces);
        }

        private void LateUpdate()
        {
            var settings = MeshbladeScene.Instance;
            Registry.FollowAll(settings.cutOnlyVisible);
            later ??= new CutJob();
            if (later.TryFinish()) Spawner.Commit(later, settings);
            if (releasesMemory && !IsCutting)
            {
                later.ReleaseMemory();
                now?.ReleaseMemory();
                spawner?.ReleaseMemory();
                releasesMemory = false;
            }
            if (later.IsBusy || waiting.Count == 0) return;
            var (shape, tracker, layers) = waiting.Dequeue();
            if (layers == 0 || tracker?.IsClosed == true) return;
            if (tracker != null) Registry.Scene.Plan(tracker, settings.Apply(Registry.Scene, layers, 0), later.Cutter);
            else Registry.Scene.Plan(shape, settings.Apply(Registry.Scene, layers, 0), later.Cutter);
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
