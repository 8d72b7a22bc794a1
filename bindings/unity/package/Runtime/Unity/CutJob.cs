using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Threading;
using Meshblade.Core;
using UnityEngine;

namespace Meshblade
{
    /// <summary>The part of a cut that calls nothing in Unity's engine, and so can run on any thread.</summary>
    internal sealed class CutJob
    {
        private static readonly WaitCallback RunOne = job => ((CutJob)job).Run();

        public readonly Cutter Cutter = new Cutter();
        /// <summary>One for each of the cutter's pieces. Those beyond are spare.</summary>
        public readonly List<PieceArrays> Arrays = new List<PieceArrays>();
        private readonly Dictionary<ulong, (MeshSource Source, bool IsPosed, bool IsLiving, int Colliders)> parents = new Dictionary<ulong, (MeshSource, bool, bool, int)>();
        private volatile bool isDone;
        private Exception failure;

        public bool IsBusy { get; private set; }

        public Order Order { get; private set; }

        public void Start(Registry registry, in Order order, MeshbladeScene settings, bool onWorker)
        {
            settings.SetLimits(registry.Scene, Order = order);
            if (order.Tracker != null) registry.Scene.Plan(order.Tracker, settings.OptionsFor(order), Cutter);
            else registry.Scene.Plan(order.Shape, settings.OptionsFor(order), Cutter);
            parents.Clear();
            foreach (var tracked in registry.ByObject.Values)
                if (tracked.Sliceable != null) parents.Add(tracked.Object, (tracked.Source, tracked.IsPosed, tracked.IsLiving, tracked.Sliceable.colliders));
            (IsBusy, isDone, failure) = (true, false, null);
            if (onWorker && Application.platform != RuntimePlatform.WebGLPlayer) ThreadPool.UnsafeQueueUserWorkItem(RunOne, this);
            else Run();
        }

        /// <summary>True once for each cut, when it is done.</summary>
        public bool TryFinish()
        {
            if (!IsBusy || !isDone) return false;
            IsBusy = false;
            if (failure != null) ExceptionDispatchInfo.Capture(failure).Throw();
            return true;
        }

        public void ReleaseMemory()
        {
            Cutter.ReleaseMemory();
            Arrays.Clear();
        }

        private void Run()
        {
            try
            {
                Cutter.Run();
                var count = Cutter.Summary.Pieces;
                while (Arrays.Count < count) Arrays.Add(new PieceArrays());
                for (var k = 0; k < count; k++)
                {
                    var piece = Cutter.GetPiece(k);
                    if (!parents.TryGetValue(piece.Parent, out var parent)) continue;
                    var isAnimated = parent.IsLiving && piece.IsStump;
                    Arrays[k].Fill(piece.Mesh, piece.Mass.Center, parent.Source, isAnimated, parent.IsPosed && !isAnimated, parent.Colliders);
                }
            }
            catch (Exception error) { failure = error; }
            isDone = true;
        }
    }
}
