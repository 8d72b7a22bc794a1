using System;
using System.Collections.Generic;
using Meshblade.Core;
using UnityEngine;

namespace Meshblade
{
    /// <summary>A cut that was asked for: with a shape, or with a tracker's strikes.</summary>
    internal struct Order
    {
        public Shape Shape;
        public Tracker Tracker;
        public int Layers;
        /// <summary>The one object to cut, or 0.</summary>
        public ulong Only;
        /// <summary>What is inside the shape is taken away.</summary>
        public bool IsCarve;
        /// <summary>For shards that stand.</summary>
        public Predicate<Bounds> IsAnchor;
    }

    /// <summary>Follows renderers and runs cuts, at the end of each frame. It outlives every scene.</summary>
    [DefaultExecutionOrder(10000)]
    internal sealed class Driver : MonoBehaviour
    {
        private static Driver instance;
        private readonly Queue<Order> waiting = new Queue<Order>();
        private Registry registry;
        private Spawner spawner;
        private CutJob later, now;
        private bool releasesMemory, isForPlay;

        public static Driver Instance
        {
            get
            {
                if (instance != null && instance.isForPlay == Application.isPlaying) return instance;
                // A reload of scripts forgets the static field, and keeps the object.
                foreach (var found in Resources.FindObjectsOfTypeAll<Driver>())
                {
                    if (found.isForPlay == Application.isPlaying) return instance = found;
                    DestroyImmediate(found.gameObject);
                }
                instance = new GameObject("meshblade").AddComponent<Driver>();
                if (instance.isForPlay = Application.isPlaying) DontDestroyOnLoad(instance.gameObject);
                else instance.gameObject.hideFlags = HideFlags.HideAndDontSave;
                return instance;
            }
        }

        public Registry Registry => registry ??= new Registry();

        public Spawner Spawner => spawner ??= new Spawner(Registry);

        public bool IsCutting => waiting.Count > 0 || later?.IsBusy == true;

        public void Enqueue(in Order order) => waiting.Enqueue(order);

        public void SliceLater(Tracker tracker, int layers)
        {
            foreach (var other in waiting)
                if (other.Tracker == tracker) return;
            if (tracker.Strikes > 0) Enqueue(new Order { Tracker = tracker, Layers = layers });
        }

        public void ReleaseMemory() => releasesMemory = true;

        public void SliceNow(Tracked target, in Shape shape, List<GameObject> pieces)
        {
            Registry.FollowNow(target);
            if (target.Object == 0) return;
            now ??= new CutJob();
            now.Start(Registry, new Order { Shape = shape, Layers = -1, Only = target.Object }, MeshbladeScene.Instance, false);
            if (now.TryFinish()) Spawner.Commit(now, MeshbladeScene.Instance, pieces);
        }

        private void LateUpdate()
        {
            var settings = MeshbladeScene.Instance;
            Registry.FollowAll(settings.cutOnlyVisible ? new Sight() : null);
            spawner?.Holds.DropWhatIsGone();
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
            var order = waiting.Dequeue();
            if (order.Layers == 0 || order.Tracker?.IsClosed == true || (order.Only != 0 && !Registry.ByObject.ContainsKey(order.Only))) return;
            later.Start(Registry, order, settings, true);
        }

        private void OnDestroy()
        {
            registry?.Dispose();
            later?.Cutter.Dispose();
            now?.Cutter.Dispose();
        }
    }
}
