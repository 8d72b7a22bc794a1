using System;
using System.Collections.Generic;
using Meshblade.Core;
using UnityEngine;

namespace Meshblade
{
    /// <summary>From a finished cut to GameObjects.</summary>
    internal sealed class Spawner
    {
        public readonly Holds Holds;
        /// <summary>The objects of each level that have been cut, by their keys.</summary>
        public readonly Dictionary<string, Origin> Origins = new Dictionary<string, Origin>();
        public readonly Looks Looks = new Looks();
        private readonly Registry registry;
        private readonly PiecePool pool = new PiecePool();
        /// <summary>Listeners may cut again, so these are taken for as long as they run.</summary>
        private readonly Stack<SliceResult> spareResults = new Stack<SliceResult>();
        private readonly List<SliceResult> unannounced = new List<SliceResult>();
        /// <summary>For the commit that is under way, by the objects that it cuts.</summary>
        private readonly Dictionary<ulong, SharedBody> bodies = new Dictionary<ulong, SharedBody>();

        public Spawner(Registry registry) => (this.registry, Holds) = (registry, new Holds(registry));

        /// <summary>Adds the new pieces to <paramref name="all"/>, if there is such a list.</summary>
        public void Commit(CutJob job, MeshbladeScene settings, List<GameObject> all = null)
        {
            ReadParents(job.Cutter, settings);
            settings.SetLimits(registry.Scene, job.Order);
            registry.Scene.Commit(job.Cutter);
            var (summary, first) = (job.Cutter.Summary, unannounced.Count);
            for (var k = 0; k < summary.Events; k++)
            {
                var change = job.Cutter.GetEvent(k);
                if (change.Reason == Reason.Memory) Debug.LogWarning("meshblade left an object whole, since memory ran out.", settings);
                if (change.Kind == EventKind.Skipped || !registry.ByObject.TryGetValue(change.Object, out var tracked)) continue;
                if (change.Kind == EventKind.Cut) unannounced.Add(Replace(tracked, job, summary, settings));
                else
                {
                    registry.Assign(tracked, 0, null, default);
                    Retire(tracked);
                }
            }
            for (var k = 0; k < summary.Pieces; k++) job.Arrays[k].Baked?.Dispose();
            // Only now has each shard that was cut an heir or none, so that it is known what falls.
            Holds.DropWhatIsGone();
            try
            {
                if (job.Order.IsAnchor != null && unannounced.Count > first) Holds.Raise(job.Cutter, job.Order.IsAnchor);
            }
            catch (Exception error) { Debug.LogException(error, settings); }
            for (var k = first; k < unannounced.Count; k++) all?.AddRange(unannounced[k].pieces);
            while (unannounced.Count > first) Announce(first, settings);
        }

        public void ReleaseMemory()
        {
            pool.DestroySpare();
            spareResults.Clear();
            Origin.ForgetUnloaded(Origins);
        }

        /// <summary>Takes something out of the game.</summary>
        public void Retire(Tracked tracked)
        {
            registry.Unload(tracked);
            Holds.Succeed(tracked, null);
            if (tracked.Sliceable != null) Remove(tracked.Sliceable);
        }

        /// <summary>Notes that something is cut, and takes its look for the pieces that follow.</summary>
        public void Open(Tracked parent)
        {
            Looks.Read(parent);
            if (parent.Origin != null) return;
            Origins[parent.Sliceable.Key] = parent.Origin = new Origin(parent.Sliceable.Key, parent.Sliceable.name, parent.Holder.gameObject.scene);
            for (var part = 0; part < (parent.Whole?.Parts.Count ?? 1); part++) Sight.KeepToFinestLevel(parent.RendererOf(part));
        }

        /// <summary>An active piece, with no mass or motion yet, which <paramref name="toWorld"/> places.</summary>
        public Tracked Spawn(Tracked parent, ulong item, PieceArrays arrays, Matrix4x4 toWorld, Quaternion rotation, bool hasBody)
        {
            var (sliceable, position) = (pool.Take(hasBody), toWorld.MultiplyPoint3x4(arrays.Pivot));
            var (tracked, (scale, local)) = (registry.Track(sliceable.GetComponent<MeshRenderer>()), arrays.Fit(toWorld, rotation));
            sliceable.Inherit(parent.Sliceable);
            (tracked.Slots, tracked.Origin) = (Looks.Paint(tracked, arrays, sliceable.OwnMaterials), parent.Origin);
            arrays.Upload(sliceable.OwnMesh, tracked.Slots);
            (tracked.Filter.sharedMesh, tracked.Sliceable, tracked.PartOf) = (sliceable.OwnMesh, sliceable, null);
            registry.Assign(tracked, item, parent.Source, local);
            PiecePool.Place(sliceable, arrays, parent.Holder.gameObject.scene, position, rotation, scale);
            return tracked;
        }

        /// <summary>The largest piece stays where its Animator moves it: on its renderer, or in a whole model on a new one.</summary>
        public void KeepAnimating(Tracked parent, ulong item, PieceArrays arrays)
        {
            var (sliceable, stump, local) = (parent.Sliceable, parent, parent.Local);
            if (parent.Whole != null)
            {
                stump = registry.Track(sliceable.body = parent.Whole.ReplaceWithBody(local));
                (stump.Sliceable, stump.BodyOf, stump.Origin, local) = (sliceable, parent.Whole, parent.Origin, Matrix4x4.identity);
            }
            var mesh = new Mesh { name = parent.Drawn != null ? parent.Drawn.name : sliceable.name };
            arrays.Upload(mesh, stump.Slots = Looks.Paint(stump, arrays, null));
            Lifetime.End(sliceable.OwnMesh);
            (stump.Skinned.sharedMesh, sliceable.OwnMesh, sliceable.ownsMeshes) = (mesh, mesh, true);
            registry.Assign(stump, item, parent.Source, local);
            if (stump == parent) return;
            registry.Assign(parent, 0, null, default);
            sliceable.Join();
        }

        /// <summary>Bodies are measured before the commit, which takes all that it cuts out of the scene at once.</summary>
        private void ReadParents(Cutter cutter, MeshbladeScene settings)
        {
            bodies.Clear();
            for (int k = 0, count = cutter.Summary.Pieces; k < count; k++)
            {
                var id = cutter.GetPiece(k).Parent;
                if (bodies.ContainsKey(id) || !registry.ByObject.TryGetValue(id, out var parent)) continue;
                // What has left the game meanwhile loses its object, and so is skipped.
                if (parent.Sliceable == null || !parent.Sliceable.gameObject.activeInHierarchy)
                {
                    registry.Reload(parent);
                    continue;
                }
                var body = new SharedBody(registry, parent, settings.pushSpeed);
                body.MeasureOthers(registry);
                bodies.Add(id, body);
            }
        }

        private void Announce(int index, MeshbladeScene settings)
        {
            var result = unannounced[index];
            unannounced.RemoveAt(index);
            try
            {
                result.Original.onSliced.Invoke(result);
                settings.onSliced.Invoke(result);
            }
            catch (Exception error) { Debug.LogException(error, result.Original); }
            if (result.Original != null && !result.pieces.Contains(result.Original.gameObject)) Remove(result.Original);
            spareResults.Push(result);
        }

        private void Remove(Sliceable sliceable)
        {
            if (sliceable.IsPiece)
            {
                pool.Give(sliceable);
                return;
            }
            // Destruction waits for the end of the frame, and the collider must not meet the pieces before it.
            sliceable.gameObject.SetActive(false);
            if (sliceable.destroyOriginal) Lifetime.End(sliceable.gameObject);
        }

        private SliceResult Replace(Tracked parent, CutJob job, in Summary summary, MeshbladeScene settings)
        {
            var result = spareResults.Count > 0 ? spareResults.Pop() : new SliceResult();
            var (id, stump, lostMass) = (parent.Object, -1, 0f);
            // What a tool swallows has no pieces, and so was not measured.
            if (!bodies.Remove(id, out var body)) body = new SharedBody(registry, parent, settings.pushSpeed);
            var (toWorld, heir) = (parent.MeshToWorld, (Tracked)null);
            var (allStand, wasHeld, staysPut) = (job.Order.IsAnchor != null, Holds.IsHeld(parent), job.Order.IsCarve && !body.IsMoving);
            result.Begin(parent.Sliceable, job.Cutter, id, toWorld);
            Open(parent);
            for (var k = 0; k < summary.Pieces; k++)
            {
                var (piece, arrays) = (job.Cutter.GetPiece(k), job.Arrays[k]);
                if (piece.Parent != id || piece.Object == 0) continue;
                if (arrays.IsAnimated)
                {
                    stump = k;
                    continue;
                }
                if (arrays.Baked != null) registry.Scene.SetMesh(piece.Object, arrays.Baked);
                var isHeir = piece.IsStump && !allStand && (wasHeld || staysPut);
                var (falls, share) = (!allStand && !isHeir, job.Cutter.GetBody(k, body.Described));
                var spawned = Spawn(parent, piece.Object, arrays, toWorld, parent.Frame.rotation, falls);
                if (falls) Bodies.Launch(spawned.Holder.GetComponent<Rigidbody>(), body.Body, share);
                else if (body.Body != null) spawned.Sliceable.density = Bodies.DensityOf(share.Mass, piece.Mass);
                if (isHeir) heir = spawned;
                result.pieces.Add(spawned.Holder.gameObject);
                lostMass += share.Mass;
            }
            body.Lose(lostMass, stump >= 0);
            if (stump >= 0)
            {
                result.pieces.Insert(0, parent.Sliceable.gameObject);
                KeepAnimating(parent, job.Cutter.GetPiece(stump).Object, job.Arrays[stump]);
                return result;
            }
            registry.Assign(parent, 0, null, default);
            Children.HandOver(registry, parent, result.pieces);
            if (heir == null) return result;
            if (wasHeld) Holds.Succeed(parent, heir);
            else Holds.Hold(heir);
            if (staysPut) PiecePool.CollideExactly(heir.Sliceable);
            return result;
        }
    }
}
